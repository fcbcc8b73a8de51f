import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, createReadStream, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { text } from "node:stream/consumers";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertIncludes, root, run, scratch, tarball, version } from "./built.mjs";

cpSync(join(root, "examples"), join(scratch, "examples"), { recursive: true });

// A repository of the checkout as it stands, committed or not.
const repository = join(scratch, "repository");
run("git", ["init", "--quiet", "--bare", repository]);
const git = ["--git-dir", repository, "--work-tree", root, "-c", "user.name=test", "-c", "user.email=test@example.com"];
run("git", [...git, "add", "--all"], root);
run("git", [...git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=snapshot"], root);

// Options for a process whose PATH holds one program and nothing else.
function withOnly(program) {
  const folder = join(scratch, `only-${program}`);
  mkdirSync(folder);
  symlinkSync(run("sh", ["-c", `command -v ${program}`]).trim(), join(folder, program));
  return { cwd: scratch, env: { PATH: folder }, encoding: "utf8" };
}
const onlyNode = withOnly("node");

function npmInstall(name, source) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  run("npm", ["install", "--no-audit", "--no-fund", source], project);
  return join(project, "node_modules/.bin/numprove");
}

// Most scripts are decided without a solver. That no fives and sevens make 23 takes one.
const needsSolver = "coins.num";
writeFileSync(
  join(scratch, needsSolver),
  "vars { number $a number $b }\nsend [COIN $a] (source = @world destination = @shop)\n",
);
writeFileSync(join(scratch, `${needsSolver}.props`), "prop no_change: $a >= 0 and $b >= 0 => 5 * $a + 7 * $b != 23\n");

function assertProves(numprove, options) {
  const proved = spawnSync(numprove, ["prove", needsSolver], options);
  assert.equal(proved.status, 0, proved.stderr);

  const faulty = spawnSync(numprove, ["prove", "-o", "json", "examples/faulty/transfer.num"], options);
  assert.equal(faulty.status, 1, faulty.stderr);
  assert.deepEqual(
    JSON.parse(faulty.stdout).results.map(({ status }) => status),
    ["valid", "counterexample"],
  );
}

describe("npm install of the tarball", () => {
  let numprove;
  before(() => (numprove = npmInstall("from-tarball", tarball)));

  test("proves with no solver on PATH", () => assertProves(numprove, onlyNode));

  test("knows its version", () => assertIncludes(spawnSync(numprove, ["--version"], onlyNode).stdout, [version]));

  test("keeps arguments, errors and exit codes", () => {
    const { status, stdout, stderr } = spawnSync(numprove, ["prove", `no "$such" *.num`], onlyNode);
    assert.deepEqual([status, stdout], [3, ""]);
    assertIncludes(stderr, [`no "$such" *.num`]);
  });

  test("keeps standard input", async () => {
    const server = spawn(numprove, ["lsp"], onlyNode);
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: { capabilities: {} } });
    server.stdin.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
    server.stdout.once("data", () => server.stdin.end());
    assertIncludes(await text(server.stdout), ['"capabilities"']);
  });

  for (const [signal, ending] of [
    ["SIGINT", [130, null]],
    ["SIGTERM", [130, null]],
    ["SIGHUP", [null, "SIGHUP"]],
    ["SIGKILL", [null, "SIGKILL"]],
  ]) {
    test(`${signal} ends the binary and its solver`, { timeout: 30_000 }, async () => {
      // This solver never answers, and holds a pipe open for as long as it lives.
      const solver = join(scratch, `solver-${signal}`);
      run("mkfifo", [`${solver}.pipe`]);
      writeFileSync(solver, '#!/bin/sh\nexec 4>"$0.pipe"\necho >&4\nwhile read -r _; do :; done\n', { mode: 0o755 });
      const alive = createReadStream(`${solver}.pipe`);
      const launcher = spawn(numprove, ["prove", "--jobs=1", "--solver", solver, needsSolver], onlyNode);
      const started = await Promise.race([once(alive, "data").then(() => true), once(launcher, "exit").then(() => false)]);
      if (!started) {
        // A reader that still waits for a writer would keep this process from ever ending.
        writeFileSync(`${solver}.pipe`, "");
        assert.fail("the script was decided without the solver");
      }

      launcher.kill(signal);
      const [exit, out, errors] = await Promise.all([
        once(launcher, "exit"),
        text(launcher.stdout),
        text(launcher.stderr),
        once(alive, "close"),
      ]);
      assert.deepEqual(exit, ending);
      // A binary that lived on would have reported the silent solver.
      assert.doesNotMatch(out + errors, /unknown|solver/);
    });
  }

  test("names a platform that it has no binary for", () => {
    rmSync(join(scratch, "from-tarball/node_modules/numprove/dist/npm", `numprove-${process.platform}-${process.arch}`));
    const { status, stderr } = spawnSync(numprove, ["--help"], onlyNode);
    assert.equal(status, 3);
    assertIncludes(stderr, [`no binary for ${process.platform}-${process.arch}`]);
  });
});

test("npm install of a git URL proves with no solver on PATH", () => {
  assertProves(npmInstall("from-git", `git+${pathToFileURL(repository)}`), onlyNode);
});

test("go install from a clone proves with z3 on PATH", () => {
  run("git", ["clone", "--quiet", repository, "clone"]);
  run("env", [`GOBIN=${join(scratch, "gobin")}`, "go", "install", "./cmd/numprove"], join(scratch, "clone"));
  assertProves(join(scratch, "gobin/numprove"), withOnly("z3"));

  const alone = spawnSync(join(scratch, "gobin/numprove"), ["prove", needsSolver], onlyNode);
  assert.equal(alone.status, 3);
  assertIncludes(alone.stdout + alone.stderr, ["install Z3"]);
});
