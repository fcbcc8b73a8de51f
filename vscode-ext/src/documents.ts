import { type Disposable, type TextDocument, workspace } from "vscode";
import { propsLanguage } from "./props-files";

export const schemaPattern = "**/*.{yaml,yml,json}";

/** A cheap sign of a ledger schema. The server decides whether it is one. */
function mayBeSchema(document: TextDocument): boolean {
  if (!/\.(ya?ml|json)$/i.test(document.fileName)) {
    return false;
  }
  const text = document.getText();
  return /\btransactions["']?\s*:/.test(text) && /\bscript["']?\s*:/.test(text);
}

function isOurs(document: TextDocument): boolean {
  return (
    document.uri.scheme === "file" &&
    (["numscript", propsLanguage].includes(document.languageId) || mayBeSchema(document))
  );
}

/** Calls `needed` whenever a document is ours, so that other projects' YAML and JSON start no server. */
export function whenServerIsNeeded(needed: () => void): Disposable[] {
  function look(document: TextDocument): void {
    if (isOurs(document)) {
      needed();
    }
  }
  workspace.textDocuments.forEach(look);
  return [workspace.onDidOpenTextDocument(look), workspace.onDidSaveTextDocument(look)];
}
