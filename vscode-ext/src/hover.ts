import { type Hover, MarkdownString } from "vscode";

/** VS Code draws tables with no borders and no gaps, so their columns run together. */
export function spaceOutTables(hover: Hover): Hover {
  for (const content of hover.contents) {
    if (content instanceof MarkdownString) {
      content.value = content.value.replace(/^\| (?!:-).*/gm, (row) => row.replaceAll(" | ", " | &emsp;"));
    }
  }
  return hover;
}
