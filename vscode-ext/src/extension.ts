import { type ExtensionContext, workspace } from "vscode";
import { DidChangeConfigurationNotification, LanguageClient } from "vscode-languageclient/node";
import { spaceOutTables } from "./hover";
import { claimPropsFiles, propsLanguage } from "./props-files";

interface Settings {
  solver: string | undefined;
  timeout: string | undefined;
}

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  client = new LanguageClient(
    "numprove",
    {
      command: context.asAbsolutePath(process.platform === "win32" ? "bin/numprove.exe" : "bin/numprove"),
      args: ["lsp"],
      // The embedded solver runs on the editor's own Node.
      options: { env: { ...process.env, NUMPROVE_NODE: process.execPath } },
    },
    {
      documentSelector: [
        ...["numscript", propsLanguage].map((language) => ({ scheme: "file", language })),
        { scheme: "file", pattern: "**/*.num.specs.json" },
      ],
      initializationOptions: settings,
      middleware: {
        provideHover: async (document, position, token, next) => {
          const hover = await next(document, position, token);
          return hover && spaceOutTables(hover);
        },
      },
    },
  );
  context.subscriptions.push(
    claimPropsFiles(),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("numprove")) {
        await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { numprove: settings() } });
      }
    }),
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}

function settings(): Settings {
  const section = workspace.getConfiguration("numprove");
  return { solver: section.get("solver"), timeout: section.get("timeout") };
}
