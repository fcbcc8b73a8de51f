import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Editor } from "./editor.mjs";

const example = (name) => readFileSync(join(import.meta.dirname, "../../../examples/hints", name), "utf8");
const script = example("pricing.num");
const unhinted = example("pricing.num.props").replace(/ by \{[^}]*\}/, "");

const editor = new Editor();
editor.severity = "warning";
before(() =>
  editor.start({
    files: { "asserted.num": script, "asserted.num.props": unhinted, "triggered.num": script, "triggered.num.props": unhinted },
  }),
);
after(() => editor.close());

for (const [name, title, pasted] of [
  ["asserted", "Insert assert", /by \{\n {2}assert .*cap\(\$amount\).*\n\}/],
  ["triggered", "Add trigger", /#!\[trigger cap\(x\)\] #!\[trigger fee\(x\)\]/],
]) {
  test(`"${title}" proves an undecided property`, async () => {
    await editor.open(`${name}.num.props`);
    await editor.squiggles.first().waitFor();
    await editor.apply(await editor.quickFix(title));
    await editor.squiggles.first().waitFor({ state: "detached" });
    assert.match(await editor.save(`${name}.num.props`), pasted);
    assert.match(await editor.prove(`${name}.num`), /small_fee: valid\n/);
  });
}
