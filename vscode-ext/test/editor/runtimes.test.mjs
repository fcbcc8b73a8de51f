import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.mjs";

const script = `send [USD/2 100] (
  source = {
    @alice
    @bob
  }
  destination = {
    max [USD/2 30] kept
    remaining to @carol
  }
)
`;

const editor = new Editor();
before(() =>
  editor.start({
    files: { "kept.num": script, "kept.num.props": "prop alice_pays: before(@alice) == 60 and before(@bob) == 60 => sent(@alice) == 30\n" },
  }),
);
after(() => editor.close());

test("a counterexample that only the machine has names it, and choosing a runtime turns it green", async () => {
  await editor.open("kept.num.props");
  const { text } = await editor.hover();
  assert.match(text, /is false on `?machine`?; it holds on `?interpreter`? and `?ledger3/);
  await editor.screenshot("runtimes");

  await editor.apply(await editor.quickFix("My ledger runs interpreter"));
  await editor.page.locator('[id$="numprove-vscode.verdicts"]').getByText("1 proved").waitFor();
  assert.equal(await editor.squiggles.count(), 0);
  await eventually(async () => assert.equal(await editor.read("numprove.yaml"), "runtime: interpreter\n"));
  assert.match(editor.prove("kept.num"), /1 valid \(interpreter\)/);
});

test("an accepted failure follows the baseline on disk, and is quiet but never green", async () => {
  const statusBar = editor.page.locator('[id$="numprove-vscode.verdicts"]');
  await editor.write("kept.num.props", "prop bob_pays: sent(@bob) > 0\n", { flag: "a" });
  await statusBar.getByText("1 failed, 1 proved").waitFor();

  editor.prove("kept.num", "--update-baseline");
  await statusBar.getByText("1 accepted, 1 proved").waitFor();
  await statusBar.locator(".codicon-info").waitFor();
  await editor.group.locator(".squiggly-info").first().waitFor();
  assert.equal(await editor.squiggles.count(), 0);
  await editor.group.getByText(/counterexample\s\(accepted\)/).waitFor();

  await editor.command("Focus on Test Explorer View");
  await editor.command("Run All Tests");
  await editor.page.locator(".test-explorer .monaco-list-row", { hasText: "kept.num.props" }).locator(".codicon-testing-error-icon").waitFor();
  await editor.screenshot("accepted");
});
