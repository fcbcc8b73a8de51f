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
		w.add(`<p class="faint">Reproduced on the %s</p>`, verdict.Runtime)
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
