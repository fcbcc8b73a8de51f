import { commands, Disposable, Uri, window, workspace } from "vscode";
import { ExecuteCommandRequest, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { isOurs } from "./documents";
import { notice, PageView } from "./page-view";
import { openDocument, type Verdicts } from "./verdicts";

const showAudit = "numprove.showAudit";

/** The server's lens would open the report in a browser. */
export const openAuditInView: Middleware["executeCommand"] = (command, args, next): unknown =>
  command === "numprove.openAudit" ? commands.executeCommand(showAudit, Uri.parse((args[0] as { uri: string }).uri)) : next(command, args);

/** Registers the commands that show a ledger's audit and that create its properties. */
export function offerAudit(verdicts: Verdicts, startClient: () => Promise<LanguageClient>): Disposable {
  const view = new PageView("numprove.audit");
  let shown: Uri | undefined;

  async function ask(command: string, uri: Uri): Promise<unknown> {
    const client = await startClient();
    return client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [{ uri: client.code2ProtocolConverter.asUri(uri) }] });
  }

  const draw = (uri: Uri): Promise<void> => view.fill(async () => ((await ask("numprove.audit", uri)) as { html: string }).html);

  async function show(uri: Uri): Promise<void> {
    shown = uri;
    view.open(`Audit: ${workspace.asRelativePath(uri)}`);
    await view.fill(() => notice("Auditing…"));
    await draw(uri);
  }

  function register(command: string, run: (uri: Uri) => Promise<unknown>): Disposable {
    return commands.registerCommand(command, (uri: Uri | undefined = window.activeTextEditor?.document.uri) => {
      const document = uri?.scheme === "file" ? openDocument(uri) : undefined;
      return document && (isOurs(document) || document.fileName.endsWith(".ir")) ? run(document.uri) : window.showInformationMessage("numprove: open a file with a script first.");
    });
  }

  return Disposable.from(
    view,
    register(showAudit, show),
    register("numprove.createProperties", (uri) => ask("numprove.infer", uri)),
    verdicts.onDidChange((uri) => {
      // The report of a file that has been closed stays as it was.
      if (uri.toString() === shown?.toString() && openDocument(uri)) {
        void (verdicts.isAudited(uri) ? draw(uri) : view.fade());
      }
    }),
  );
}
