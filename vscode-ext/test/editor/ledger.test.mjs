import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.mjs";

const schema = `transactions:
  REFUND:
    runtime: experimental-interpreter
    script: |
      vars {
        account $buyer
        monetary $amount
      }
      send $amount (
        source = @escrow allowing unbounded overdraft
        destination = $buyer
      )
`;
const escrow = `chart: { bank: {}, escrow: {}, shop: {} }
transactions:
  PAY:
    runtime: experimental-interpreter
    script: |
      vars { monetary $amount }
      send $amount (source = @bank allowing unbounded overdraft destination = @escrow)
  RELEASE:
    runtime: experimental-interpreter
    script: |
      send [USD/2 *] (source = @escrow destination = @shop)
`;
const script = "send [USD/2 100] (source = @payer destination = @kiosk)\n";
const compare = "numprove: Compare with Last Commit";

const editor = new Editor();
before(() =>
  editor.start({
    files: {
      "other.json": '{ "name": "other" }\n',
      "ledger.yaml": schema,
      "ledger.yaml.props": "for REFUND {\n  prop covered: success and before(@escrow) >= 0 => after(@escrow) >= 0\n}\n",
      "escrow.yaml": escrow,
      "pay.num": script,
      "untracked.num": script,
    },
    committed: ["pay.num", "escrow.yaml"],
  }),
);
after(() => editor.close());

const serverRuns = async () => (await editor.server.descendants()).some((line) => line.includes("numprove lsp"));

test("an untracked script has nothing to be compared with", async () => {
  // The refusal shows that the extension is active.
  await editor.open("other.json");
  await editor.command(compare);
  await editor.page.locator(".notification-toast", { hasText: "open the script" }).waitFor();
  assert.equal(await serverRuns(), false, "JSON that is no schema started the server");

  await editor.open("untracked.num");
  await editor.command(compare);
  await editor.page.locator(".notification-toast", { hasText: "untracked.num has not been committed" }).waitFor();
  await editor.command("Notifications: Clear All Notifications");
});

test("a template in YAML has a squiggle and a hover on the statement responsible", async () => {
  await editor.open("ledger.yaml");
  await editor.page.keyboard.press("Control+Home");
  await editor.squiggles.first().waitFor();
  // The line is drawn again when its colours arrive.
  await eventually(async () => {
    const squiggle = await editor.squiggles.first().boundingBox();
    const statement = await editor.group.locator(".view-line", { hasText: "send" }).evaluate((line) => {
      const texts = line.ownerDocument.createTreeWalker(line, 4);
      while (!texts.nextNode().data.includes("send"));
      const range = line.ownerDocument.createRange();
      range.setStart(texts.currentNode, texts.currentNode.data.indexOf("send"));
      range.setEnd(texts.currentNode, texts.currentNode.data.length);
      return range.getBoundingClientRect().toJSON();
    });
    assert.ok(Math.abs(squiggle.x - statement.x) < 3 && Math.abs(squiggle.y - statement.y) < 6, "the squiggle is not on `send`");
  });

  const { text, rows } = await editor.hover();
  assert.match(text, /REFUND\.covered can be false/);
  assert.deepEqual(rows[0], ["Account", "Asset", "Before", "After", "Change"]);
  assert.ok(rows.some(([account, , , balance]) => account.includes("escrow") && Number(balance) < 0));
  await editor.screenshot("schema");
  assert.equal(await serverRuns(), true);
});

test("unsaved text is compared with the last commit", async () => {
  const page = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await editor.open("pay.num");
  await editor.append("// a comment changes nothing\n");
  await editor.command(compare);
  await page.getByText("The scripts are equal").waitFor();

  await editor.page.locator('.monaco-editor[data-uri$="/pay.num"] .view-lines').click();
  await editor.append("send [USD/2 1] (source = @world destination = @tips)");
  await page.getByText("have changed").waitFor();
  await editor.command(compare);
  await page.getByText("The scripts differ").waitFor();
  await page.getByRole("cell", { name: /world → .*tips: USD\/2 1/ }).waitFor();
  await editor.screenshot("compare");

  await editor.write("pay.num.props", "assume before(@payer) < 100\n");
  await page.getByText("have changed").waitFor();

  // Both scripts fail under that assumption, so they are equal only while it stays.
  await eventually(async () => {
    await editor.page.locator('.monaco-editor[data-uri$="/pay.num"] .view-lines').click();
    await editor.command(compare);
    await page.getByText("The scripts are equal").waitFor({ timeout: 5_000 });
  });
  await editor.write("pay.num.props", "");
  await page.getByText("have changed").waitFor();
});

test("a schema with no properties has its audit in a squiggle, a lens and a report", async () => {
  const page = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const lens = (text) => editor.page.locator(".codelens-decoration a:visible", { hasText: text });
  await editor.page.locator(".tab.active", { hasText: "last commit" }).click({ button: "middle" });
  await editor.open("escrow.yaml");
  editor.severity = "warning";
  const { text, rows } = await editor.hover();
  assert.match(text, /Step 1: PAY/);
  assert.deepEqual(rows[0].slice(2, 4), ["Start", "After PAY"]);
  await editor.page.keyboard.press("Escape");

  await lens(/guarantees, 1 warning/).click();
  await page.locator("svg a.warning").click();
  await eventually(async () => assert.ok(await page.locator(".finding").evaluate((card) => card.getBoundingClientRect().top < 100)));
  await editor.screenshot("audit");

  await lens("Create properties").click();
  await editor.page.locator(".tab.active", { hasText: "escrow.yaml.props" }).waitFor();
});

test("the templates of a schema are compared with the last commit", async () => {
  const page = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await editor.command("View: Join All Editor Groups");
  await editor.open("escrow.yaml");
  await editor.page.keyboard.press("Control+End");
  await editor.page.keyboard.insertText('  DRAIN: { script: "send [USD/2 5] (source = @escrow allowing unbounded overdraft destination = @shop)" }');
  await editor.command(compare);
  await page.getByRole("heading", { name: "DRAIN: added" }).waitFor();
  await page.getByRole("heading", { name: "escrow_not_negative: guarantee lost" }).waitFor();
  await page.getByText("Equal, unchanged: PAY, RELEASE").waitFor();
  await editor.screenshot("compare-schema");
});
