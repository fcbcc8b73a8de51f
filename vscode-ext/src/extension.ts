import { type ExtensionContext, type Hover, workspace } from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";
import { offerAudit, openAuditInView } from "./audit";
import { compareWithLastCommit } from "./compare";
import { hostPattern, ownDocuments, whenServerIsNeeded } from "./documents";
import { showMoneyFlow } from "./flow";
import { markGutters } from "./gutter";
import { highlightScripts } from "./highlight";
import { spaceOutTables } from "./hover";
import { claimPropsFiles, oncePropertiesExist } from "./props-files";
import { countInStatusBar } from "./status-bar";
import { listInTestingView } from "./testing";
import { Verdicts } from "./verdicts";

interface Settings {
  solver: string | undefined;
  timeout: string | undefined;
}

let started: Promise<LanguageClient> | undefined;

export function activate(context: ExtensionContext): void {
  const verdicts = new Verdicts();
  const start = (): Promise<LanguageClient> => (started ??= startClient(context, verdicts));
  context.subscriptions.push(
    verdicts,
    claimPropsFiles(),
    compareWithLastCommit(start),
    markGutters(verdicts),
    countInStatusBar(verdicts),
    // The Testing view shows as soon as anything registers with it.
    oncePropertiesExist(() => listInTestingView(verdicts, start)),
    showMoneyFlow(verdicts, start),
    offerAudit(verdicts, start),
    whenServerIsNeeded(() => void start()),
  );
}

async function startClient(context: ExtensionContext, verdicts: Verdicts): Promise<LanguageClient> {
  const client = new LanguageClient(
    "numprove",
    {
      command: context.asAbsolutePath(process.platform === "win32" ? "bin/numprove.exe" : "bin/numprove"),
      args: ["lsp"],
      // The embedded solver runs on the editor's own Node.
      options: { env: { ...process.env, NUMPROVE_NODE: process.execPath } },
    },
    {
      documentSelector: [...ownDocuments, { scheme: "file", pattern: hostPattern }],
      initializationOptions: settings,
      middleware: {
        executeCommand: openAuditInView,
        provideHover: async (document, position, token, next): Promise<Hover | null | undefined> => {
          const hover = await next(document, position, token);
          return hover && spaceOutTables(hover);
        },
      },
    },
  );
  context.subscriptions.push(
    verdicts.follow(client),
    highlightScripts(verdicts, client),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("numprove")) {
        await client.sendNotification(DidChangeConfigurationNotification.type, { settings: { numprove: settings() } });
      }
    }),
  );
  await client.start();
  return client;
}

export async function deactivate(): Promise<void> {
  await (await started)?.dispose();
}

function settings(): Settings {
  const section = workspace.getConfiguration("numprove");
  return { solver: section.get("solver"), timeout: section.get("timeout") };
}
