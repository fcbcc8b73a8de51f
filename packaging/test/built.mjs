// What `make package` built, and a place outside the checkout to try it in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";

export const root = resolve(import.meta.dirname, "../..");
export const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
export const tarball = join(root, "dist", `numprove-${version}.tgz`);

export const scratch = mkdtempSync(join(tmpdir(), "numprove-packages-"));
after(() => rmSync(scratch, { recursive: true }));

export function run(program, args, cwd = scratch) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
}

export function assertIncludes(text, parts) {
  assert.deepEqual(
    parts.filter((part) => !text.includes(part)),
    [],
  );
}
