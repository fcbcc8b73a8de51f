import { Disposable, languages, type TextDocument, workspace } from "vscode";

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

/** Calls `register` when the workspace has a `.props` file, now or later. */
export function oncePropertiesExist(register: () => Disposable): Disposable {
  const pattern = "**/*.props";
  const watcher = workspace.createFileSystemWatcher(pattern, false, true, true);
  let registered: Disposable | undefined;
  const found = (): Disposable => (registered ??= register());
  const look = ({ fileName }: TextDocument): unknown => fileName.endsWith(".props") && found();
  workspace.textDocuments.forEach(look);
  void workspace.findFiles(pattern, "**/node_modules/**", 1).then((files) => files.length > 0 && found());
  return Disposable.from(watcher, watcher.onDidCreate(found), workspace.onDidOpenTextDocument(look), { dispose: (): unknown => registered?.dispose() });
}
