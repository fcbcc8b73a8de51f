import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.mjs";
import { balanced, debited, transfer } from "./scenes.mjs";

const editor = new Editor();
before(() =>
  editor.start({
    files: {
      "transfer.num": transfer,
      "transfer.num.props": balanced,
      "refund.num": transfer,
      "refund.props": "prop spared: sent($to) == 0 or $from == $to\n",
      "Directory.Build.props": "<Project />\n",
      "other.json": '{"a":1}',
    },
    settings: { "files.defaultLanguage": "numscript", "[json]": { "editor.formatOnSave": true } },
  }),
);
after(() => editor.close());

test("edit, save, read the counterexample and apply the fix", async () => {
  await editor.open("transfer.num");
  await editor.expectLanguage("Numscript");
  await editor.open("transfer.num.props");
  await editor.moveAside();
  await editor.expectLanguage("Numscript Properties");
  await editor.append(debited);
  assert.equal(await editor.save("transfer.num.props"), balanced + debited);

  await editor.toggleSideBar();
  const { text, rows } = await editor.hover();
  await editor.group.locator(".monaco-hover").getByText("Quick Fix...").waitFor();
  await editor.enlargeHover();
  await editor.screenshot("hover");
  assert.match(text, /same account/);
  const header = rows.findIndex((cells) => cells.join() === "Account,Asset,Before,After,Change");
  assert.notEqual(header, -1, text);
  const [, , balanceBefore, balanceAfter, change] = rows[header + 1];
  assert.equal(balanceAfter, balanceBefore);
  assert.equal(change, "0");

  const fix = await editor.quickFix("$from != $to");
  await editor.screenshot("quick-fix");
  await editor.apply(fix);
  await editor.squiggles.first().waitFor({ state: "detached" });
  assert.match(await editor.save("transfer.num.props"), /\$from != \$to/);
  await editor.screenshot("fixed");
  await editor.toggleSideBar();
  assert.match(await editor.prove("transfer.num"), /debited/);
});

test("with no z3 on PATH, the solver is the embedded one", async () => {
  await eventually(async () => {
    const commands = (await editor.server.descendants()).join("\n");
    assert.match(commands, /extensions\/numprove\..*z3-wasm\/shim\.cjs/);
    assert.doesNotMatch(commands, /z3 -in/);
  });
});

test("a plain .props file is ours unless it is MSBuild's", async () => {
  await editor.open("refund.props");
  await editor.expectLanguage("Numscript Properties");
  await editor.open("Directory.Build.props");
  await editor.expectLanguage("XML");
});

test("a change on disk to a closed script rechecks its properties", async () => {
  await editor.open("refund.props");
  await editor.write("refund.num", transfer.replace("source = $from", "source = { $from $to }"));
  await editor.squiggles.first().waitFor();
  await editor.write("refund.num", transfer);
  await editor.squiggles.first().waitFor({ state: "detached" });
});

test("properties are ours to format, and JSON is not", async () => {
  await editor.append("prop  wide :true");
  await editor.page.keyboard.press("Control+Shift+i");
  await editor.group.locator(".view-line", { hasText: /prop\swide:\strue/ }).waitFor();
  await editor.open("other.json");
  await eventually(async () => {
    await editor.append(" ");
    assert.match(await editor.save("other.json"), /"a": 1/);
  });
});

test("an untitled script has squiggles, and Enter ends a line while suggestions show", async () => {
  await editor.command("New Untitled Text File");
  await editor.expectLanguage("Numscript");
  await editor.page.keyboard.type("send");
  await editor.squiggles.first().waitFor();
  await editor.page.keyboard.press("Control+Space");
  await editor.page.locator(".suggest-widget.visible .monaco-list-row.focused").waitFor();
  await editor.page.keyboard.press("Enter");
  await editor.page.locator('[id="status.editor.selection"]').getByText("Ln 2, Col 1").waitFor();
});
