import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const run = promisify(execFile);

/** Starts code-server with its state in `home`, an empty PATH and the given .vsix files. */
export async function startCodeServer({ home, extensions, settings }) {
  const prefix = process.env.NUMPROVE_CODE_SERVER;
  if (!prefix) {
    throw new Error("NUMPROVE_CODE_SERVER is not set: run `make test-editor`");
  }
  await mkdir(join(home, "data/User"), { recursive: true });
  await writeFile(join(home, "data/User/settings.json"), JSON.stringify(settings));

  const password = randomUUID();
  // VSCODE_CLI keeps VS Code from asking a login shell for the usual PATH.
  const env = { HOME: home, PATH: join(home, "empty"), VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", PASSWORD: password };
  // code-server needs its own version of Node.
  const node = join(prefix, "bin/node");
  const common = [
    join(prefix, "share/code-server/out/node/entry.js"),
    `--user-data-dir=${join(home, "data")}`,
    `--extensions-dir=${join(home, "extensions")}`,
    "--disable-telemetry",
    "--disable-update-check",
  ];
  await run(node, [...common, ...extensions.map((vsix) => `--install-extension=${vsix}`)], { env });

  const server = spawn(node, [...common, "--bind-addr=127.0.0.1:0", "--disable-proxy"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  return {
    host: await listeningHost(server.stdout),
    password,
    descendants: () => descendants(server.pid),
    async stop() {
      process.kill(-server.pid, "SIGKILL");
      await exited;
    },
  };
}

function listeningHost(output) {
  return new Promise((resolve, reject) => {
    createInterface(output)
      .on("line", (line) => {
        const host = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
        if (host) {
          resolve(host);
        }
      })
      .on("close", () => reject(new Error("code-server stopped before it listened")));
  });
}

/** Returns the command lines of the processes below `root`. */
async function descendants(root) {
  const { stdout } = await run("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="]);
  const processes = [...stdout.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)];
  const below = (parent) =>
    processes.filter(([, , ppid]) => ppid === parent).flatMap(([, pid, , args]) => [args, ...below(pid)]);
  return below(String(root));
}
