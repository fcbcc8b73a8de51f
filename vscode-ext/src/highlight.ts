import { DecorationRangeBehavior, Disposable, Range, type TextEditor, ThemeColor, window } from "vscode";
import { type LanguageClient, SemanticTokensRegistrationType, SemanticTokensRequest } from "vscode-languageclient/node";
import { isCode, ownDocuments } from "./documents";
import type { Verdicts } from "./verdicts";

/** The colour of each type of token. A string keeps the host's. */
const colours = { keyword: "keyword", type: "type", function: "function", variable: "variable", property: "account", enumMember: "asset", number: "number", comment: "comment" };

/** Paints the server's tokens over the scripts in code. A grammar could not tell which strings are scripts. Call this before the client starts. */
export function highlightScripts(verdicts: Verdicts, client: LanguageClient): Disposable {
  // A provider of semantic tokens silences TypeScript's even if it gives none, so code must not have ours.
  const feature = client.getFeature(SemanticTokensRegistrationType.method);
  const initialize = feature.initialize.bind(feature);
  feature.initialize = (capabilities): void => {
    initialize(capabilities, ownDocuments);
  };

  const decorations = Object.entries(colours).map(([type, colour]) => ({
    type,
    decoration: window.createTextEditorDecorationType({ color: new ThemeColor(`numprove.${colour}`), rangeBehavior: DecorationRangeBehavior.ClosedClosed }),
  }));
  /** A version has many statuses, and one set of tokens. */
  const asked = new WeakMap<TextEditor, number>();

  async function paint(editor: TextEditor): Promise<void> {
    const { document } = editor;
    const { version } = document;
    if (!client.isRunning() || !isCode(document) || asked.get(editor) === version) {
      return;
    }
    asked.set(editor, version);
    const tokens = await client.sendRequest(SemanticTokensRequest.type, { textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document) });
    if (document.version === version) {
      const ranges = decode(tokens?.data ?? [], client.initializeResult?.capabilities.semanticTokensProvider?.legend.tokenTypes ?? []);
      for (const { type, decoration } of decorations) {
        editor.setDecorations(decoration, ranges.filter((each) => each.type === type));
      }
    }
  }

  function paintAll(editors: readonly TextEditor[]): void {
    // A request that fails is made again at the next status.
    editors.forEach((editor) => void paint(editor).catch(() => asked.delete(editor)));
  }

  return Disposable.from(
    ...decorations.map(({ decoration }) => decoration),
    // Only a file that has a script, or has just lost its last, gets a status.
    verdicts.onDidChange((uri) => {
      paintAll(window.visibleTextEditors.filter(({ document }) => document.uri.toString() === uri.toString()));
    }),
    window.onDidChangeVisibleTextEditors((editors) => {
      paintAll(editors.filter(({ document }) => verdicts.isDone(document.uri)));
    }),
  );
}

function decode(data: number[], types: string[]): { type: string | undefined; range: Range }[] {
  const tokens = [];
  for (let i = 0, line = 0, start = 0; i < data.length; i += 5) {
    const [lines = 0, columns = 0, length = 0, type = 0] = data.slice(i, i + 4);
    line += lines;
    start = lines > 0 ? columns : start + columns;
    tokens.push({ type: types[type], range: new Range(line, start, line, start + length) });
  }
  return tokens;
}
