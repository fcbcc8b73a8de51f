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
