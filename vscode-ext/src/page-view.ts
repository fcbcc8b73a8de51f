import { type Disposable, ViewColumn, type WebviewPanel, window } from "vscode";

export function notice(text: string): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${escaped}</p>`;
}

/** A view beside the editor for a page that the server draws. It runs no script. */
export class PageView implements Disposable {
  #panel: WebviewPanel | undefined;
  #latestRequest = 0;

  constructor(private readonly type: string) {}

  open(title: string): void {
    if (this.#panel) {
      this.#panel.reveal(undefined, true);
    } else {
      const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
      this.#panel = window.createWebviewPanel(this.type, "", place, { enableScripts: false, localResourceRoots: [] });
      this.#panel.onDidDispose(() => {
        this.#panel = undefined;
        this.#latestRequest++;
      });
    }
    this.#panel.title = title;
  }

  /** Shows what `draw` gives or throws, unless a later call overtakes it. It does nothing while the view is closed. */
  async fill(draw: (shown: string) => string | Promise<string>): Promise<void> {
    const panel = this.#panel;
    if (!panel) {
      return;
    }
    const request = ++this.#latestRequest;
    const html = await Promise.resolve(draw(panel.webview.html)).catch((error: unknown) => notice(error instanceof Error ? error.message : String(error)));
    if (request === this.#latestRequest) {
      panel.webview.html = html;
    }
  }

  /** Marks the page as out of date. */
  fade(): Promise<void> {
    return this.fill((shown) => shown.replace("<body>", '<body class="stale">'));
  }

  dispose(): void {
    this.#panel?.dispose();
  }
}
