import { type Disposable, type TextDocument, workspace } from "vscode";
import { propsLanguage } from "./props-files";

export const schemaPattern = "**/*.{yaml,yml,json}";

/** A cheap sign of a ledger schema. The server decides whether it is one. */
function mayBeSchema(document: TextDocument): boolean {
  if (!/\.(ya?ml|json)$/i.test(document.fileName)) {
    return false;
  }
  const text = document.getText();
  const has = (key: string): boolean => new RegExp(`\\b${key}["']?\\s*:`).test(text);
  return (has("transactions") && has("script")) || (has("numscripts") && has("content"));
}

export function isOurs(document: TextDocument): boolean {
  const { uri, languageId } = document;
  return document.isUntitled ? languageId === "numscript" : uri.scheme === "file" && (["numscript", propsLanguage].includes(languageId) || mayBeSchema(document));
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
