import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.mjs";

const example = (name) => [name, readFileSync(join(import.meta.dirname, "../../../examples/service/src", name), "utf8")];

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
    files: {
      ...Object.fromEntries(["ledger.ts", "wallets.ts", "wallets.ts.props"].map(example)),
      "kept.num": script,
      "kept.num.props": "prop alice_pays: before(@alice) == 60 and before(@bob) == 60 => sent(@alice) == 30\n",
    },
    settings: {
      "typescript.disableAutomaticTypeAcquisition": true,
      "typescript.tsserver.useSyntaxServer": "never",
      // No grammar gives this colour, so it shows whose semantic tokens are in use.
      "editor.semanticTokenColorCustomizations": { rules: { "function.declaration:typescript": "#FF0000" } },
    },
  }),
);
after(() => editor.close());

const line = (text) => editor.group.locator(".view-line", { hasText: text }).last();
const colourOf = (text, word) =>
  line(text)
    .getByText(word, { exact: true })
    .evaluate((span) => span.ownerDocument.defaultView.getComputedStyle(span).color, undefined, { timeout: 3_000 });
const [keyword, variable, red] = ["rgb(197, 134, 192)", "rgb(156, 220, 254)", "rgb(255, 0, 0)"];

test("code starts the server only when its first script is written", async () => {
  await editor.open("ledger.ts");
  // The refusal shows that the extension is active.
  await editor.command("numprove: Show Audit");
  await editor.page.locator(".notification-toast", { hasText: "open a file with a script" }).waitFor();
  assert.ok(!(await editor.server.descendants()).some((command) => command.includes("numprove lsp")));
  await editor.page.keyboard.press("Escape");

  await editor.group.locator(".view-lines").click();
  await editor.page.keyboard.press("Control+End");
  await editor.page.keyboard.insertText('export const TIP = "/* é😀 */\\nsend [COIN 1] (source = @users:$tipper destination = @b)";');
  await eventually(async () => assert.equal(await colourOf("TIP", "send"), keyword));
  await editor.expectSquiggleOn(line("TIP").getByText("$tipper", { exact: true }));
  await editor.command("File: Revert File");
});

test("a script in TypeScript has colours, a squiggle, a hover and a fix", async () => {
  await editor.open("wallets.ts");
  await editor.goTo("51:3");
  await eventually(async () => assert.equal(await colourOf(/send\s\[EUR.2\s\$cents/, "$cents"), variable));
  await editor.expectSquiggleOn(line(/send\s\[EUR.2\s\$cents/).getByText("send", { exact: true }));
  await editor.screenshot("service");
  assert.match((await editor.hover()).text, /PAYOUT_RETURNED\.restored can be false/);
  await editor.screenshot("service-hover");

  await editor.page.keyboard.press("Escape");
  await editor.goTo("5:1");
  await editor.page.keyboard.press("Control+Shift+k");
  editor.severity = "warning";
  await editor.apply(await editor.quickFix("experimental-account-interpolation"));
  await editor.squiggles.first().waitFor({ state: "detached" });
  assert.match(await editor.save("wallets.ts"), /TOP_UP = `\s*#!\[feature\("experimental-account-interpolation"\)\]\s*vars/);
  editor.severity = "error";
});

test("TypeScript keeps its own colours, rename and outline", async () => {
  await editor.page.keyboard.press("Control+End");
  await eventually(async () => assert.equal(await colourOf("sweepFees", "sweepFees"), red));
  await line("EUR/2").getByText("cents", { exact: true }).click();
  await editor.page.keyboard.press("F2");
  await editor.page.locator(".rename-box input:visible").fill("total");
  await editor.page.keyboard.press("Enter");
  await line(/sweepFees\(total/).waitFor();
  await editor.page.keyboard.press("Control+Shift+o");
  await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "sweepFees" }).waitFor();
  await editor.page.keyboard.press("Escape");
});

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
