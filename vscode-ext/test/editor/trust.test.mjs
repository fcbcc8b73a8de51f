import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Editor, eventually } from "./editor.mjs";
import { debited, transfer } from "./scenes.mjs";

test("a workspace chooses the solver only once it is trusted", async (t) => {
  const editor = new Editor();
  t.after(() => editor.close());
  await editor.start({
    files: {
      "transfer.num": transfer,
      "transfer.num.props": debited,
      ".vscode/settings.json": JSON.stringify({ "numprove.solver": "./solver.sh" }),
    },
    settings: { "security.workspace.trust.enabled": true },
  });
  await editor.write("solver.sh", `#!/bin/sh\necho ran > "${join(editor.folder, "ran")}"\n`, { mode: 0o755 });

  await editor.open("transfer.num.props");
  await editor.hover();
  await assert.rejects(editor.read("ran"), { code: "ENOENT" });

  await editor.page.locator('[id="status.workspaceTrust"]').click();
  await editor.page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await eventually(() => editor.read("ran"));
});
