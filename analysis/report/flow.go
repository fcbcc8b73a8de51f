package report

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover/explain"
)

// markupWriter builds HTML and SVG.
type markupWriter struct{ out strings.Builder }

// add escapes every argument that is a string.
func (w *markupWriter) add(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = escapeHTML(text)
		}
	}
	fmt.Fprintf(&w.out, format, args...)
}

func escapeHTML(text string) string { return html.EscapeString(oneLine(text)) }

var gradeClasses = map[engine.Grade]string{
	engine.Passed: "passed", engine.Failed: "failed", engine.Inconclusive: "undecided", engine.Refused: "failed",
}

// Flow sets a verdict as an HTML page that draws each transaction of its example.
// The page runs nothing and loads nothing. The class "stale" on its body marks it as out of date.
func Flow(verdict engine.Verdict) string {
	var w markupWriter
	hash := sha256.Sum256([]byte(flowStyle))
	w.add(`<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"/>`)
	w.add(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-%s'"/>`, base64.StdEncoding.EncodeToString(hash[:]))
	w.add(`<title>%s</title><style>`, verdict.Name)
	w.out.WriteString(flowStyle)
	w.add(`</style></head><body><p class="notice">The text has changed. Proving again…</p><main>`)
	w.add(`<h1>%s <span class="badge %s">%s</span></h1>`, verdict.Name, gradeClasses[verdict.Grade()], verdict.Label())
	w.add(`<pre>%s</pre><p class="summary">`, verdict.Property.Formula.Text())
	w.out.WriteString(verdict.Summary().Render(escapeHTML, func(code string) string { return "<code>" + escapeHTML(code) + "</code>" }))
	w.add(`</p>`)
	w.list(reliesCaveat, verdict.Relies)
	if verdict.Example != nil {
		w.example(verdict.Example)
		w.add(`<p class="faint">%s</p>`, reproduced(verdict.Example))
	}
	w.add(`</main></body></html>`)
	return w.out.String()
}

func (w *markupWriter) example(example *explain.Example) {
	if example.Note != "" {
		w.add(`<p>%s</p>`, example.Note)
	}
	steps := example.Steps
	if len(steps) == 0 {
		steps = []explain.StepExample{{Variables: example.Variables, Outcome: example.Outcome, Changes: example.Changes}}
	}
	layout := layOutFlow(steps)
	for i, step := range steps {
		if len(example.Steps) > 0 {
			w.add(`<h2><span class="faint">Step %d</span> %s</h2>`, i+1, strings.Join(slices.Compact([]string{step.Label, step.Script}), " "))
		}
		layout.draw(w, step)
		if failure := step.Outcome.Failure; failure != nil {
			w.add(`<p class="failure">The script %s: <code>%s</code></p>`, engine.DescribeFailure(failure), failure.Message)
		}
		w.values("Variables", step.Variables)
	}
	if len(example.Steps) > 0 {
		w.values("Shared variables", example.Variables)
	}
	w.values("Functions", example.Functions)
	w.values("Metadata", metadata(example))
	w.values("Values", example.Parts)
}

func (w *markupWriter) values(title string, shown []explain.Shown) {
	items := make([]string, len(shown))
	for i, item := range shown {
		items[i] = item.Text + " = " + item.Value
	}
	w.list(title, items)
}

func (w *markupWriter) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	items, more := firstRows(items)
	w.add(`<dl><dt>%s</dt><dd>`, title)
	for _, item := range items {
		w.add(`<code>%s</code> `, item)
	}
	w.add(`%s</dd></dl>`, more)
}

// flowStyle takes its colours from VS Code's theme, and elsewhere from the system's.
const flowStyle = `
body {
  --paper: var(--vscode-editor-background, Canvas);
  --ink: var(--vscode-editor-foreground, CanvasText);
  --faint: color-mix(in srgb, var(--ink) 72%, var(--paper));
  --rule: var(--vscode-contrastBorder, color-mix(in srgb, var(--ink) 28%, var(--paper)));
  --card: color-mix(in srgb, var(--ink) 6%, var(--paper));
  --money: var(--vscode-textLink-foreground, #2a7ade);
  --good: var(--vscode-charts-green, #2e8b3d);
  --bad: var(--vscode-errorForeground, #d73a3a);
  --doubt: var(--vscode-editorWarning-foreground, #b08000);
  --mono: var(--vscode-editor-font-family, ui-monospace), monospace;
  margin: 0; padding: 14px 20px; background: var(--paper); color: var(--ink);
  font: 13px/1.5 var(--vscode-font-family, system-ui), sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: 18px; font-weight: 600; }
h2 { margin: 16px 0 0; padding-top: 10px; border-top: 1px solid var(--rule); font-size: 14px; font-weight: 600; }
p { margin: 8px 0; }
pre { margin: 4px 0; font: 12px var(--mono); color: var(--faint); white-space: pre-wrap; }
code { padding: 1px 4px; border-radius: 4px; background: var(--card); color: inherit; font: 12px var(--mono); }
dl { display: flex; gap: 8px; margin: 4px 0; }
dt { flex: 0 0 66px; color: var(--faint); overflow-wrap: normal; }
dd { margin: 0; }
dd code, .failure code { display: inline-block; }
figure { margin: 12px 0; overflow-x: auto; }
.badge { margin-left: 6px; padding: 1px 9px; border: 1px solid; border-radius: 10px; font-size: 11px; vertical-align: 2px; }
.passed, .gain { color: var(--good); }
.failed, .loss { color: var(--bad); }
.undecided { color: var(--doubt); }
.faint { color: var(--faint); font-weight: 400; }
.failure { padding-left: 10px; border-left: 3px solid var(--bad); }
.notice { display: none; color: var(--doubt); }
.stale .notice { display: block; position: fixed; z-index: 1; top: 8px; right: 20px; background: var(--paper); }
.stale main { opacity: .35; }
.stale .badge, .stale .summary { visibility: hidden; }
svg { display: block; font: 12px var(--mono); }
.fitted { max-width: 100%; height: auto; }
text { fill: currentColor; text-anchor: middle; }
.side { text-anchor: start; font-family: var(--vscode-font-family, system-ui), sans-serif; }
.account { font-weight: 700; }
.card { fill: var(--card); stroke: var(--rule); }
.divider, .lifeline { stroke: var(--rule); }
.lifeline { stroke-dasharray: 3 4; }
.posting { color: var(--money); fill: currentColor; }
.posting text { font-weight: 700; stroke: var(--paper); stroke-width: 6px; paint-order: stroke; }
.shaft { fill: none; stroke: currentColor; stroke-width: 2; }
.banner rect { fill: color-mix(in srgb, currentColor 10%, var(--paper)); stroke: currentColor; }
`
