import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, URL, URLSearchParams } from "node:url";
import { chromium } from "playwright-core";
import { startCodeServer } from "./code-server.mjs";

export const dist = fileURLToPath(new URL("../../../dist", import.meta.url));
const patience = 60_000;
const gesturePatience = { timeout: 3_000 };

const quietSettings = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.scrollbar.horizontal": "hidden",
  "editor.scrollBeyondLastLine": false,
  "editor.quickSuggestions": { other: "off" },
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

/** Repeats `attempt` until it stops throwing, since VS Code drops gestures that come too early. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + patience; ; await setTimeout(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

/** The packaged extension in VS Code in Chromium, and the gestures of a user. */
export class Editor {
  /** The kind of squiggle that the gestures look for. */
  severity = "error";

  #cleanups = [];

  /** Opens a new workspace holding `files`, a map from path to text, with the paths in `committed` in Git. Call `close` even if this throws. */
  async start({ files, settings = {}, extensions = [], committed }) {
    const home = await mkdtemp(join(tmpdir(), "numprove-"));
    this.#cleanups.push(() => rm(home, { recursive: true, maxRetries: 5 }));
    this.folder = join(home, "payments");
    for (const [name, text] of Object.entries(files)) {
      await this.write(name, text);
    }
    if (committed) {
      this.#commit(home, committed);
      settings = { "git.enabled": true, "git.path": which("git"), ...settings };
    }
    this.server = await startCodeServer({
      home,
      extensions: [join(dist, "numprove.vsix"), ...extensions],
      settings: { ...quietSettings, ...settings },
    });
    this.#cleanups.push(() => this.server.stop());

    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? which("chromium"),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.#cleanups.push(() => browser.close());
    this.page = await browser.newPage({ viewport: { width: 1280, height: 530 }, deviceScaleFactor: 1.5 });
    this.page.setDefaultTimeout(patience);
    this.#cleanups.push(() => this.screenshot("last"));
    await this.page.request.post(`http://${this.server.host}/login`, { form: { password: this.server.password } });
    await this.page.goto(`http://${this.server.host}/?${new URLSearchParams({ folder: this.folder })}`);
    await this.page.locator(".explorer-item").first().waitFor();
  }

  #commit(home, paths) {
    const git = (...args) => execFileSync("git", args, { cwd: this.folder, env: { HOME: home, PATH: process.env.PATH }, stdio: "pipe" });
    git("init");
    git("add", ...paths);
    git("-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--message=Start");
  }

  async close() {
    for (const cleanup of this.#cleanups.reverse()) {
      await cleanup();
    }
  }

  read(name) {
    return readFile(join(this.folder, name), "utf8");
  }

  async write(name, text, options) {
    await mkdir(join(this.folder, name, ".."), { recursive: true });
    await writeFile(join(this.folder, name), text, options);
  }

  /** Proves a saved file in a fresh process and returns the report. Throws unless everything is valid. */
  prove(name, ...flags) {
    return execFileSync(join(dist, "../bin/numprove"), ["prove", name, ...flags], { cwd: this.folder, encoding: "utf8" });
  }

  /** The editor group that has the focus. */
  get group() {
    return this.page.locator(".editor-group-container.active");
  }

  get squiggles() {
    return this.group.locator(`.squiggly-${this.severity}`);
  }

  /** Opens a file of the workspace's top folder. A click is lost if the explorer redraws under it. */
  open(name) {
    return eventually(async () => {
      await this.page.locator(".explorer-item").getByText(name, { exact: true }).dblclick(gesturePatience);
      await this.group.locator(`.monaco-editor[data-uri$="/${name}"] .view-lines`).click(gesturePatience);
    });
  }

  /** Moves the open file into a group of its own on the right. */
  async moveAside() {
    await this.page.keyboard.press("Control+Alt+ArrowRight");
    await this.page.locator(".editor-group-container").nth(1).locator(".view-lines").click();
  }

  /** Runs a command from the palette. */
  command(title) {
    return eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, gesturePatience);
      await this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click(gesturePatience);
    });
  }

  toggleSideBar() {
    return this.page.keyboard.press("Control+b");
  }

  async expectLanguage(name) {
    await this.page.locator('[id="status.editor.mode"]').getByText(name, { exact: true }).waitFor();
  }

  /** Puts the cursor at "line:column". */
  async goTo(place) {
    await this.page.keyboard.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${place}`);
    await this.page.keyboard.press("Enter");
    await this.page.locator('[id="status.editor.selection"]').getByText(`Ln ${place.replace(":", ", Col ")}`).waitFor();
  }

  /** Waits until the first squiggle starts where some text does. */
  expectSquiggleOn(text) {
    return eventually(async () => {
      const [squiggle, word] = await Promise.all([this.squiggles.first(), text].map((each) => each.boundingBox(gesturePatience)));
      assert.ok(Math.abs(squiggle.x - word.x) < 3 && Math.abs(squiggle.y - word.y) < 6, "the squiggle is elsewhere");
    });
  }

  async append(text) {
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.type(text);
  }

  /** Saves the open file, which must have been edited, and returns its text. */
  async save(name) {
    const unsaved = this.group.locator(".tab.active.dirty");
    await unsaved.waitFor();
    await this.page.keyboard.press("Control+s");
    await unsaved.waitFor({ state: "detached" });
    return this.read(name);
  }

  /** Hovers over the first squiggle, and returns the hover's text and the cells of its tables. */
  hover() {
    return eventually(async () => {
      await this.page.mouse.move(0, 0);
      await this.page.mouse.move(...(await this.#squigglePoint()), { steps: 3 });
      const hover = this.group.locator(".monaco-hover:visible");
      await hover.locator("table").first().waitFor(gesturePatience);
      const rows = await hover.locator("tr").all();
      return {
        text: await hover.innerText(),
        rows: await Promise.all(rows.map(async (row) => (await row.locator("th, td").allInnerTexts()).map((cell) => cell.trim()))),
      };
    });
  }

  /** Drags the hover's lower edge down, since VS Code shows only its first 250 pixels. */
  async enlargeHover() {
    const box = await this.group.locator(".monaco-resizable-hover:visible").boundingBox();
    const middle = box.x + box.width / 2;
    await this.page.mouse.move(middle, box.y + 20);
    await this.page.mouse.move(middle, box.y + box.height - 1, { steps: 3 });
    await this.page.mouse.down();
    await this.page.mouse.move(middle, this.page.viewportSize().height - 30, { steps: 5 });
    await this.page.mouse.up();
  }

  /** Opens the quick fixes of the first squiggle, and returns the first whose title has `title`. */
  quickFix(title) {
    return eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.mouse.click(...(await this.#squigglePoint()));
      await this.page.keyboard.press("Control+.");
      const fix = this.page.locator(".action-widget .monaco-list-row.action", { hasText: title }).first();
      await fix.waitFor(gesturePatience);
      return fix;
    });
  }

  /** Applies a fix that `quickFix` returned. */
  async apply(fix) {
    // The menu ignores the pointer until it has moved.
    await fix.hover({ force: true });
    await fix.click();
  }

  screenshot(name) {
    return this.page.screenshot({ path: join(dist, "screenshots", `${name}.png`) });
  }

  async #squigglePoint() {
    const box = await this.squiggles.first().boundingBox(gesturePatience);
    assert.ok(box, "the squiggle is not visible");
    return [box.x + Math.min(box.width / 2, 20), box.y + box.height / 2];
  }
}
