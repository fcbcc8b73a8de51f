// The npm package's command: runs this platform's binary as if it had been called directly.

import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import type { Writable } from "node:stream";

const windows = process.platform === "win32";
const platform = `${process.platform}-${process.arch}`;
const forwarded = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const tidyingMs = 100;

// SIGKILL cannot be forwarded, so a watchdog kills the binary if descriptor 3 closes before a line arrives.
const watched = '(read -r _ <&3 || kill -KILL $$) >/dev/null 2>&1 & exec "$@" 3<&-';

function start(binary: string, args: string[]): ChildProcess {
  if (windows) {
    // The console sends Ctrl+C to the binary too, and Node's job object ends it when we end.
    process.on("SIGINT", () => undefined);
    return spawn(binary, args, { stdio: "inherit" });
  }
  for (const signal of forwarded) {
    // A terminal signals the binary too, and a second signal would cut its tidying short.
    process.on(signal, () => setTimeout(() => child.kill(signal), tidyingMs));
  }
  const child = spawn("/bin/sh", ["-c", watched, "sh", binary, ...args], {
    stdio: ["inherit", "inherit", "inherit", "pipe"],
  });
  const watchdog = child.stdio[3] as Writable;
  // A signal to the whole process group may have ended the watchdog already.
  watchdog.on("error", () => undefined);
  return child.on("exit", () => watchdog.write("\n"));
}

function fail(message: string): never {
  console.error(`numprove: ${message}`);
  process.exit(3);
}

function endAs(code: number | null, signal: NodeJS.Signals | null): void {
  if (signal) {
    process.removeAllListeners(signal).kill(process.pid, signal);
  }
  // Node ignores some signals, such as SIGPIPE, and then ends with the shell's code for them.
  process.exit(signal ? 128 + constants.signals[signal] : code);
}

const binary = join(__dirname, `numprove-${platform}${windows ? ".exe" : ""}`);
if (!existsSync(binary)) {
  fail(`this package has no binary for ${platform}; build one from a clone with \`go install ./cmd/numprove\``);
}
process.env.NUMPROVE_NODE ??= process.execPath;
start(binary, process.argv.slice(2))
  .on("error", (error) => fail(error.message))
  .on("exit", endAs);
