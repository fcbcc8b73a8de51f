import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { assertIncludes, root, run, scratch, tarball, version } from "./built.mjs";

const platforms = [
  ["linux-x64", "linux", "amd64", ""],
  ["linux-arm64", "linux", "arm64", ""],
  ["darwin-x64", "darwin", "amd64", ""],
  ["darwin-arm64", "darwin", "arm64", ""],
  ["win32-x64", "windows", "amd64", ".exe"],
  ["win32-arm64", "windows", "arm64", ".exe"],
].filter(([platform]) => process.env.NUMPROVE_PLATFORMS.split(" ").includes(platform));
assert.ok(platforms.length > 0, "no known platform was packaged");

const read = (...path) => readFileSync(join(...path), "utf8");

// The folder must hold this binary, the solver, and the licences of both.
function assertCarries(folder, binary, goos, goarch) {
  assert.ok(statSync(join(folder, binary)).mode & 0o100, `${binary} is executable`);
  const build = run("go", ["version", "-m", join(folder, binary)]);
  assertIncludes(build, [`GOOS=${goos}\n`, `GOARCH=${goarch}\n`, "CGO_ENABLED=0\n"]);
  assert.deepEqual(readdirSync(join(folder, "z3-wasm")), ["LICENSE.txt", "shim.cjs", "z3-built.wasm"]);

  const modules = [...build.matchAll(/^\tdep\t(\S+)\t(\S+)/gm)].map(([, path, tag]) => `Go module ${path} ${tag}\n`);
  assertIncludes(read(folder, "THIRD-PARTY-NOTICES.txt"), [
    ...modules,
    "Go module github.com/formancehq/numscript ",
    "= Go go1.",
    "npm package z3-solver ",
    read(root, "node_modules/z3-solver/LICENSE.txt").trim(),
  ]);
}

for (const [platform, goos, goarch, exe] of platforms) {
  test(`the .vsix for ${platform}`, () => {
    run("unzip", ["-q", join(root, "dist", `numprove-${platform}.vsix`), "-d", platform]);
    assertIncludes(read(scratch, platform, "extension.vsixmanifest"), [`TargetPlatform="${platform}"`, `Version="${version}"`]);

    const extension = join(scratch, platform, "extension");
    const bin = join(extension, "bin");
    assert.deepEqual(readdirSync(bin), ["THIRD-PARTY-NOTICES.txt", `numprove${exe}`, "z3-wasm"]);
    assertCarries(bin, `numprove${exe}`, goos, goarch);
    assertIncludes(read(bin, "THIRD-PARTY-NOTICES.txt"), ["npm package vscode-languageclient ", "npm package vscode-jsonrpc "]);
    assert.equal(read(extension, "LICENSE.txt"), read(root, "LICENSE"));

    const { main, contributes } = JSON.parse(read(extension, "package.json"));
    const named = [main, ...contributes.grammars.map(({ path }) => path)];
    assert.deepEqual(
      [...named, "src", "test"].filter((path) => existsSync(join(extension, path))),
      named,
    );
  });
}

test("the npm package", () => {
  run("tar", ["-xzf", tarball]);
  assert.equal(read(scratch, "package/LICENSE"), read(root, "LICENSE"));
  for (const [platform, goos, goarch, exe] of platforms) {
    assertCarries(join(scratch, "package/dist/npm"), `numprove-${platform}${exe}`, goos, goarch);
  }
});
