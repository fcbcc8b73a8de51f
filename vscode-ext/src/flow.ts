import { CodeAction, type CodeActionContext, commands, Disposable, languages, type Range, type TextDocument, type Uri, window, workspace } from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";
import { hostPattern } from "./documents";
import { notice, PageView } from "./page-view";
import type { Verdict, Verdicts } from "./verdicts";

const command = "numprove.showFlow";

interface Subject {
  uri: Uri;
  name: string;
}

const hasExample = ({ label }: Verdict): boolean => label === "counterexample" || label === "witness";

/** Registers the command and the code action that show the server's drawing of an example. */
export function showMoneyFlow(verdicts: Verdicts, startClient: () => Promise<LanguageClient>): Disposable {
  const view = new PageView("numprove.flow");
  let shown: Subject | undefined;

  async function draw({ uri, name }: Subject): Promise<string> {
    const client = await startClient();
    // The server draws from an open file, and the user may have only the script open.
    await workspace.openTextDocument(uri);
    const request = { command: "numprove.flow", arguments: [{ uri: client.code2ProtocolConverter.asUri(uri), property: name }] };
    return ((await client.sendRequest(ExecuteCommandRequest.type, request)) as { html: string }).html;
  }

  function refresh(subject: Subject): Promise<void> {
    const verdict = verdicts.of(subject.uri).find(({ name }) => name === subject.name);
    const gone = `${subject.name} has no verdict now: it is gone, its file is closed, or an error keeps it from being checked.`;
    return verdict?.mark === "pending" ? view.fade() : view.fill(() => (verdict && verdict.mark !== "unchecked" ? draw(subject) : notice(gone)));
  }

  async function choose(): Promise<Subject | undefined> {
    const editor = window.activeTextEditor;
    const all = editor ? verdicts.about(editor.document.uri).filter(hasExample) : [];
    if (!editor || all.length === 0) {
      void window.showInformationMessage("numprove: the active file has no counterexample or witness to draw.");
      return undefined;
    }
    const here = verdicts.of(editor.document.uri).filter((verdict) => hasExample(verdict) && verdict.range.contains(editor.selection.active));
    const choices = here.length > 0 ? here : all;
    if (choices.length === 1) {
      return choices[0];
    }
    const items = choices.map((verdict) => ({ label: verdict.name, description: verdict.message, verdict }));
    return (await window.showQuickPick(items, { placeHolder: "The property to draw" }))?.verdict;
  }

  async function show(subject?: Subject): Promise<void> {
    subject ??= await choose();
    if (!subject) {
      return;
    }
    shown = subject;
    view.open(`Money flow: ${subject.name}`);
    await refresh(subject);
  }

  function provideCodeActions(document: TextDocument, range: Range, { diagnostics }: CodeActionContext): CodeAction[] {
    // In a script, the squiggle links to the property that it breaks.
    const linked = diagnostics.filter(({ source }) => source === "numprove").flatMap(({ relatedInformation }) => relatedInformation ?? []);
    const places = [{ uri: document.uri, range }, ...linked.map(({ location }) => location)];
    return verdicts
      .about(document.uri)
      .filter((verdict) => hasExample(verdict) && places.some((place) => place.uri.toString() === verdict.uri.toString() && place.range.intersection(verdict.range)))
      .map(({ uri, name }) => {
        const title = `Show the money flow of ${name}`;
        return Object.assign(new CodeAction(title), { command: { title, command, arguments: [{ uri, name }] } });
      });
  }

  return Disposable.from(
    commands.registerCommand(command, show),
    languages.registerCodeActionsProvider([hostPattern, "**/*.props"].map((pattern) => ({ scheme: "file", pattern })), { provideCodeActions }),
    verdicts.onDidChange((uri) => uri.toString() === shown?.uri.toString() && void refresh(shown)),
    view,
  );
}
