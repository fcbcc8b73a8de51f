import { type Disposable, languages, type TextDocument, workspace } from "vscode";

export const propsLanguage = "numprove-props";

export const isXml = (text: string): boolean => /^\s*</.test(text);

/**
 * Gives our language to each plain `x.props` that is not XML. The manifest
 * cannot claim that extension without taking MSBuild's files too.
 */
export function claimPropsFiles(): Disposable {
  // A change of language reopens a document, and the user's own change stands.
  const seen = new WeakSet<TextDocument>();

  function claim(document: TextDocument): void {
    if (seen.has(document) || !document.fileName.endsWith(".props")) {
      return;
    }
    seen.add(document);
    if (document.languageId === "xml" && !isXml(document.getText())) {
      void languages.setTextDocumentLanguage(document, propsLanguage);
    }
  }

  workspace.textDocuments.forEach(claim);
  return workspace.onDidOpenTextDocument(claim);
}
