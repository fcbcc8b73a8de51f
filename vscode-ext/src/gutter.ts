import { Disposable, Range, type TextEditor, Uri, window } from "vscode";
import { type Mark, marks, type Verdicts } from "./verdicts";

/** Shapes differ as well as colours, and the colours read on light and on dark. */
const drawings: Record<Mark, string> = {
  proved: `<circle cx="8" cy="8" r="6" fill="#2da44e"/><path d="M5.2 8.2l2 2 3.6-4.2" stroke="#fff"/>`,
  failed: `<circle cx="8" cy="8" r="6" fill="#e5484d"/><path d="M5.8 5.8l4.4 4.4m0-4.4l-4.4 4.4" stroke="#fff"/>`,
  undecided: `<circle cx="8" cy="8" r="6" fill="#e0a816"/><path d="M6.3 6.5a1.7 1.7 0 1 1 2.5 1.5q-.8.4-.8.9M8 11.3v.1" stroke="#222"/>`,
  accepted: `<circle cx="8" cy="8" r="5.2" stroke="#8b949e"/><path d="M6.2 6.2l3.6 3.6m0-3.6l-3.6 3.6" stroke="#8b949e"/>`,
  unchecked: `<circle cx="8" cy="8" r="5.2" stroke="#8b949e"/><path d="M4.4 11.6l7.2-7.2" stroke="#8b949e"/>`,
  pending: `<circle cx="8" cy="8" r="5.2" stroke="#8b949e" stroke-dasharray="1.4 2.68"/>`,
};

function icon(mark: Mark): Uri {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" id="${mark}" viewBox="0 0 16 16" fill="none" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round">${drawings[mark]}</svg>`;
  return Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`);
}

/** Marks the first line of each property with the worst of its verdicts. */
export function markGutters(verdicts: Verdicts): Disposable {
  const types = marks.map((mark) => window.createTextEditorDecorationType({ gutterIconPath: icon(mark), gutterIconSize: "16px" }));

  function paint(editor: TextEditor): void {
    const all = verdicts.of(editor.document.uri);
    const marked = new Set<number>();
    types.forEach((type, rank) => {
      const starts = all.filter(({ mark, range }) => mark === marks[rank] && !marked.has(range.start.line)).map(({ range }) => range.start);
      starts.forEach((start) => marked.add(start.line));
      editor.setDecorations(
        type,
        starts.map((start) => new Range(start, start)),
      );
    });
  }

  return Disposable.from(
    ...types,
    window.onDidChangeVisibleTextEditors((editors) => {
      editors.forEach(paint);
    }),
    verdicts.onDidChange((uri) => {
      window.visibleTextEditors.filter(({ document }) => document.uri.toString() === uri.toString()).forEach(paint);
    }),
  );
}
