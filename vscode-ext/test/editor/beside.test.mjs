import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, URL } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { dist, Editor, eventually } from "./editor.mjs";
import { debited, transfer } from "./scenes.mjs";

test("works beside another extension that owns the language", async (t) => {
  const other = join(dist, "other-extension.vsix");
  await createVSIX({
    cwd: fileURLToPath(new URL("other-extension", import.meta.url)),
    packagePath: other,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  const editor = new Editor();
  t.after(() => editor.close());
  await editor.start({ files: { "transfer.num": transfer, "transfer.num.props": debited }, extensions: [other] });

  await editor.open("transfer.num");
  await editor.expectLanguage("Numscript");
  assert.match((await editor.hover()).text, /debited/);

  // Our grammar for properties borrows from our grammar for scripts, whichever colours the scripts.
  await editor.open("transfer.num.props");
  const colour = (text) => editor.group.locator(".view-line span span", { hasText: text }).getAttribute("class");
  await eventually(async () => assert.notEqual(await colour("$amount"), await colour("=>")));
});
