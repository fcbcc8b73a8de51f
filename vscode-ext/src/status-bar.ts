import { Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import { type Mark, marks, type Verdicts } from "./verdicts";

const icons: Record<Mark, string> = {
  failed: "error",
  pending: "sync~spin",
  unchecked: "circle-slash",
  undecided: "question",
  accepted: "info",
  proved: "pass",
};

/** Counts the verdicts of the active properties file, or of those about the active script. */
export function countInStatusBar(verdicts: Verdicts): Disposable {
  const item = window.createStatusBarItem("verdicts", StatusBarAlignment.Left);
  item.name = "numprove";

  function update(): void {
    const uri = window.activeTextEditor?.document.uri;
    const all = uri ? verdicts.about(uri) : [];
    const counts = marks.map((mark) => ({ mark, count: all.filter((verdict) => verdict.mark === mark).length })).filter(({ count }) => count > 0);
    const worst = counts[0]?.mark;
    if (!worst) {
      item.hide();
      return;
    }
    const hasProblems = worst !== "pending" && worst !== "proved";
    item.text = `$(${icons[worst]}) ${counts.map(({ mark, count }) => `${String(count)} ${mark}`).join(", ")}`;
    item.tooltip = `numprove: show the ${hasProblems ? "problems" : "properties"}`;
    item.command = hasProblems ? "workbench.actions.view.problems" : "workbench.view.testing.focus";
    item.backgroundColor = worst === "failed" ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  }

  return Disposable.from(item, verdicts.onDidChange(update), window.onDidChangeActiveTextEditor(update));
}
