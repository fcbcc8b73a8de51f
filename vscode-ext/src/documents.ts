import { Disposable, languages, type TextDocument, workspace } from "vscode";
import { mayHoldScript } from "./glance";
import { propsLanguage } from "./props-files";

const codeExtensions =
  "ts,mts,cts,tsx,js,mjs,cjs,jsx,go,py,md,mdx,markdown," +
  "java,kt,kts,scala,groovy,gradle,cs,swift,dart,rs,rb,rake,ex,exs,php,tf,hcl,tfvars,sh,bash,zsh";

const otherExtensions = "num,numscript,ir,yaml,yml,json";

/** The files that can hold scripts. */
export const hostPattern = `**/*.{${otherExtensions},${codeExtensions}}`;

/** The documents that the server is told of, apart from code. */
export const ownDocuments = [
  ...["numscript", propsLanguage].map((language) => ({ scheme: "file", language })),
  { scheme: "untitled", language: "numscript" },
  { scheme: "file", pattern: `**/*.{${otherExtensions}}` },
];

const matches = (document: TextDocument, pattern: string): boolean => languages.match({ scheme: "file", pattern }, document) > 0;

/** Application code or Markdown, which other extensions look after. */
export const isCode = (document: TextDocument): boolean => matches(document, `**/*.{${codeExtensions}}`);

/** Whether a document is a script or properties, or seems to hold a script. */
export function isOurs(document: TextDocument): boolean {
  const { uri, languageId } = document;
  if (document.isUntitled) {
    return languageId === "numscript";
  }
  return (uri.scheme === "file" && ["numscript", propsLanguage].includes(languageId)) || (matches(document, hostPattern) && mayHoldScript(document.fileName, document.getText()));
}

/** Calls `needed` at the first document that is ours, so that a workspace with no script starts no server. */
export function whenServerIsNeeded(needed: () => void): Disposable {
  const listeners = Disposable.from(
    workspace.onDidOpenTextDocument(look),
    workspace.onDidChangeTextDocument(({ document }) => {
      look(document);
    }),
  );

  function look(document: TextDocument): void {
    if (isOurs(document)) {
      listeners.dispose();
      needed();
    }
  }

  workspace.textDocuments.forEach(look);
  return listeners;
}
