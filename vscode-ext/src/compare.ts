import { basename, dirname } from "node:path";
import {
  commands,
  Disposable,
  EventEmitter,
  extensions,
  ProgressLocation,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";
import { isOurs } from "./documents";
import { propsLanguage } from "./props-files";

/** The part of the built-in Git extension's API that we use. */
interface Git {
  enabled: boolean;
  getAPI(version: 1): { openRepository(root: Uri): Promise<Repository | null>; getRepository(file: Uri): Repository | null };
}

interface Repository {
  getObjectDetails(ref: string, path: string): Promise<unknown>;
  show(ref: string, path: string): Promise<string>;
}

interface Comparison {
  markdown: string;
}

interface Result {
  script: Uri;
  markdown?: string | undefined;
}

const scheme = "numprove-comparison";
const outdated = "The file or its assumptions have changed. Compare it again to see the result.";

function pageOf(script: Uri): Uri {
  return Uri.from({ scheme, path: `${script.path} since the last commit.md` });
}

function restsOn(script: Uri, { path }: Uri): boolean {
  return path === script.path || basename(path) === "numprove.yaml" || (path.endsWith(".props") && dirname(path) === dirname(script.path));
}

/** Registers the command that compares the scripts of the open file with its last commit. */
export function compareWithLastCommit(startClient: () => Promise<LanguageClient>): Disposable {
  const pages = new Map<string, Result>();
  const changed = new EventEmitter<Uri>();

  // A verdict is never left beside text that it was not proved on.
  function withdraw(file: Uri): void {
    for (const [path, { script }] of pages) {
      if (restsOn(script, file)) {
        pages.delete(path);
        changed.fire(pageOf(script));
      }
    }
  }

  async function compare(): Promise<void> {
    const document = window.activeTextEditor?.document;
    if (!document || document.languageId === propsLanguage || !(isOurs(document) || document.fileName.endsWith(".ir"))) {
      throw new Error("open the script, or the file that holds scripts, to compare");
    }
    const name = basename(document.fileName);
    const oldText = await committedText(document);
    if (oldText === undefined) {
      void window.showInformationMessage(`numprove: ${name} has not been committed, so there is nothing to compare it with.`);
      return;
    }
    const client = await startClient();
    const page = pageOf(document.uri);
    // It is listed before the answer comes, so that an edit in between withdraws it too.
    const result: Result = { script: document.uri };
    pages.set(page.path, result);
    const comparison = await ask(client, document, oldText);
    result.markdown = comparison?.markdown;
    changed.fire(page);
    if (comparison) {
      await commands.executeCommand("markdown.showPreviewToSide", page);
    }
  }

  const watcher = workspace.createFileSystemWatcher("**/{*.props,numprove.yaml}");
  return Disposable.from(
    changed,
    watcher,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(withdraw)),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) {
        withdraw(document.uri);
      }
    }),
    workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent: (page) => pages.get(page.path)?.markdown ?? outdated,
    }),
    commands.registerCommand("numprove.compareWithLastCommit", () =>
      compare().catch((error: unknown) => {
        void window.showErrorMessage(`numprove: ${error instanceof Error ? error.message : String(error)}`);
      }),
    ),
  );
}

/** Gives nothing if the user cancels. */
function ask(client: LanguageClient, document: TextDocument, oldText: string): Thenable<Comparison | undefined> {
  const request = { command: "numprove.diff", arguments: [{ uri: client.code2ProtocolConverter.asUri(document.uri), oldText }] };
  return window.withProgress(
    { location: ProgressLocation.Notification, title: "numprove: comparing with the last commit", cancellable: true },
    (_, token) =>
      client.sendRequest(ExecuteCommandRequest.type, request, token).catch((error: unknown) => {
        if (!token.isCancellationRequested) {
          throw error;
        }
      }),
  );
}

/** Gives nothing for a file that the last commit does not have. */
async function committedText({ uri }: TextDocument): Promise<string | undefined> {
  const git = await extensions.getExtension<Git>("vscode.git")?.activate();
  if (!git?.enabled) {
    throw new Error("comparing with a commit needs Git, and VS Code's Git extension turned on");
  }
  const api = git.getAPI(1);
  // The extension may not have found the repository yet.
  const repository = api.getRepository(uri) ?? (await api.openRepository(Uri.joinPath(uri, "..")));
  if (!repository) {
    throw new Error(`${basename(uri.fsPath)} is not in a Git repository`);
  }
  const committed = await repository.getObjectDetails("HEAD", uri.fsPath).then(
    () => true,
    () => false,
  );
  return committed ? repository.show("HEAD", uri.fsPath) : undefined;
}
