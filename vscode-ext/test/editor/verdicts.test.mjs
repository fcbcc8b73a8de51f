import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.mjs";
import { balanced, debited, transfer } from "./scenes.mjs";

const sale = `vars {
  account $buyer
  account $seller
  monetary $price
}

send $price (
  source = $buyer
  destination = {
    10% to @fees
    remaining to $seller
  }
)
`;

const saleProps = `assume $price > 0
assume $buyer != $seller
assume $buyer != @world

prop paid_for: success
  => sent($buyer) == $price

prop fee_capped: success
  and $price >= 25
  and $buyer != @fees
  and $seller != @fees
  => 10 * delta(@fees) <= $price

prop idle: $price < 0 => fails
`;

const twice = `scenario twice {
  run transfer as first
  run transfer as second
  prop repeatable: $amount > 0 and first.success => success
}
`;

const editor = new Editor();
before(async () => {
  await editor.start({
    files: {
      "sale.num": sale,
      "sale.num.props": saleProps,
      "transfer.num": transfer,
      "transfer.num.props": balanced + debited + twice,
      "typo.num": transfer,
      "typo.props": "prop hinted: true by { assert fails }\nprop lost: sent($nobody) == 0\nprop spared: sent($to) >= 0\n",
      "Directory.Build.props": "<Project />\n",
    },
    settings: { "workbench.editor.enablePreview": false },
  });
  await editor.page.setViewportSize({ width: 1280, height: 560 });
});
after(() => editor.close());

/** The gutter's marks from top to bottom, each known by the id in its icon. */
function gutter() {
  return editor.page.locator('.monaco-editor[data-uri$=".props"] .glyph-margin-widgets > div').evaluateAll((glyphs) =>
    glyphs
      .sort((a, b) => a.offsetTop - b.offsetTop)
      .flatMap((glyph) => /base64,([^"]+)/.exec(globalThis.getComputedStyle(glyph).backgroundImage)?.[1] ?? [])
      .map((icon) => /id="(\w+)"/.exec(globalThis.atob(decodeURIComponent(icon)))[1]),
  );
}

const expectGutter = (...marks) => eventually(async () => assert.deepEqual(await gutter(), marks));
const statusBar = (text) => editor.page.locator('[id$="numprove-vscode.verdicts"]').getByText(text).waitFor();
const flow = () => editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
const arrows = () => flow().locator(".posting text").allTextContents();
const colour = () => flow().locator(".account").first().evaluate((text) => globalThis.getComputedStyle(text).fill);

test("the gutter and the status bar show each verdict", async () => {
  await editor.open("sale.num.props");
  await expectGutter("proved", "failed", "undecided");
  await statusBar("1 failed, 1 undecided, 1 proved");
});

test("a code action draws the money flow, in both themes", async () => {
  await editor.apply(await editor.quickFix("Show the money flow"));
  await editor.toggleSideBar();
  await eventually(async () => assert.equal((await arrows()).length, 2));
  await flow().locator("text", { hasText: "@fees" }).waitFor();
  assert.equal(await flow().locator("script:not(#_vscodeApiScript)").count(), 0);
  assert.equal(await colour(), "rgb(204, 204, 204)");
  await editor.page.mouse.move(0, 0);
  await editor.screenshot("flow");

  await editor.command("Toggle between Light/Dark Themes");
  await eventually(async () => assert.match(await colour(), /^rgb\(\d\d, \d\d, \d\d\)$/));
  await editor.screenshot("flow-light");
  await editor.toggleSideBar();
});

test("an edit to the script makes the marks pending, and the drawing follows", async () => {
  await editor.open("sale.num");
  await editor.quickFix("Show the money flow of fee_capped");
  await editor.page.keyboard.press("Escape");
  await editor.page.keyboard.press("Control+End");
  await editor.page.keyboard.insertText("send $price (source = @world destination = $buyer)\n");
  await eventually(async () => assert.equal((await arrows()).length, 3));

  await editor.moveAside();
  await editor.page.keyboard.press("Control+End");
  await eventually(async () => {
    await editor.page.keyboard.type(`// ${Date.now()}\n`);
    assert.deepEqual(await gutter(), ["pending", "pending", "pending"]);
  });
  await expectGutter("proved", "failed", "undecided");
  await editor.save("sale.num");
});

test("the Testing view finds closed files, and reports their properties", async () => {
  await editor.command("Close All Editor Groups");
  await editor.command("Focus on Test Explorer View");
  const row = (label) => editor.page.locator(".test-explorer .monaco-list-row", { hasText: label });
  const expectState = (label, icon) => row(label).locator(`.codicon-testing-${icon}-icon`).waitFor();
  await row("transfer.num.props").waitFor();
  await editor.command("Run All Tests");
  await expectState("typo.props", "error");
  await expectState("transfer.num.props", "failed");
  assert.equal(await row("Directory.Build.props").count(), 0);
  await eventually(async () => {
    if ((await row("transfer.num.props").getAttribute("aria-expanded")) !== "true") {
      await row("transfer.num.props").locator(".monaco-tl-twistie").click();
    }
    await row("debited").waitFor({ timeout: 3_000 });
  });
  await row("balanced").first().locator(".codicon-testing-passed-icon").waitFor();
  await row("debited").first().locator(".codicon-testing-failed-icon").waitFor();
  await editor.page.locator(".part.panel .monaco-list-row", { hasText: "are the same account" }).first().waitFor();
  assert.doesNotMatch(await editor.page.locator(".part.panel .monaco-list-row", { hasText: "are the same account" }).first().innerText(), /`/);
  await editor.screenshot("testing");
  await editor.page.keyboard.press("Control+j");

  await row("typo.props").click();
  await editor.page.keyboard.press("ArrowRight");
  await row("spared").dblclick();
  await editor.page.locator('[id="status.editor.selection"]').getByText("Ln 3,").waitFor();
});

test("a property with an error or a false assert is not green", async () => {
  await expectGutter("failed", "unchecked", "proved");
  await statusBar("1 failed, 1 unchecked, 1 proved");
  await editor.command("Close All Editor Groups");
});

test("the command draws a self-posting, and each step of a scenario", async () => {
  await editor.command("Focus on Folders View");
  await editor.open("transfer.num.props");
  await editor.toggleSideBar();
  await editor.page.setViewportSize({ width: 1280, height: 900 });
  for (const [name, drawings, text] of [["debited", 1, "$from = $to"], ["repeatable", 2, "fails: missing funds"]]) {
    await editor.command("Show Money Flow");
    await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: name }).click();
    await flow().locator("text", { hasText: text }).first().waitFor();
    assert.equal(await flow().locator("svg").count(), drawings);
    await editor.screenshot(`flow-${name}`);
  }
});
