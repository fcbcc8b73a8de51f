package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/explain"
)

var (
	//go:embed audit_page.html
	pageTemplate string
	//go:embed audit_page.css
	pageStyle template.CSS
)

// ledgerPage is one audit, as the template reads it.
type ledgerPage struct {
	sections
	// LeftOut says what the page does not show, and IsRefused that errors left nothing to audit.
	LeftOut   []string
	IsRefused bool
	// ID keeps the anchors of one ledger apart from another's.
	ID, Name string
	Numbered []numbered
	Routes   []route
	Map      *ledgerMap
	Callers  []callers
}

// numbered is a finding with the number that marks it on the map.
type numbered struct {
	engine.Finding
	Number        int
	Anchor, Class string
}

// AuditHTML sets audits as one page, which runs nothing and loads nothing.
// The class "stale" on its body marks it as out of date.
func AuditHTML(audits []*engine.Results) ([]byte, error) {
	page, err := template.New("").Funcs(template.FuncMap{
		"style":    func() template.CSS { return pageStyle },
		"text":     oneLine,
		"code":     codeHTML,
		"say":      sentenceHTML,
		"contains": strings.Contains,
		"counted":  counted,
		"place":    func(at interface{ Location() string }) string { return oneLine(filepath.Base(at.Location())) },
		"calls":    calls,
		"metadata": metadata,
		"balances": balancesOf,
		"fails":    engine.DescribeFailure,
		"postings": postingRows,
		"status":   statusOf,
		"silenced": whySilenced,
		"restsOn":  func(a *engine.Assumption) string { return restsOn(a).String() },
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var ledgers []ledgerPage
	for i, results := range audits {
		a := sectionsOf(results)
		l := ledgerPage{
			sections: a, ID: fmt.Sprint("ledger", i+1), Name: shortPath(results.Path),
			Routes: routesOf(results.Flows), Callers: byScript(a.Conditions),
			LeftOut: leftOut(results), IsRefused: a.Problems != nil && a.scripts(project.Read) == 0,
		}
		for j, f := range a.Findings {
			class := severityOf(f)
			if f.Accepted {
				class = accepted
			}
			l.Numbered = append(l.Numbered, numbered{f, j + 1, fmt.Sprint(l.ID, "-finding", j+1), class})
		}
		l.Map = drawMap(results.Families, l.Routes, l.Numbered)
		ledgers = append(ledgers, l)
	}
	var out bytes.Buffer
	err = page.Execute(&out, ledgers)
	return out.Bytes(), err
}

// shortPath keeps the sender's folders out of a page that is passed on.
func shortPath(name string) string {
	if filepath.IsAbs(name) {
		name = filepath.Join(filepath.Base(filepath.Dir(name)), filepath.Base(name))
	}
	return oneLine(filepath.ToSlash(name))
}

// codeHTML lets a long account break after a colon.
func codeHTML(text string) template.HTML {
	return template.HTML("<code>" + strings.ReplaceAll(escapeHTML(text), ":", ":<wbr>") + "</code>")
}

// sentenceHTML gives a message the capital and the full stop that a squiggle does without.
func sentenceHTML(text string) template.HTML {
	if first, size := utf8.DecodeRuneInString(text); size > 0 {
		text = string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
	}
	return template.HTML(quoted(text).Render(escapeHTML, func(code string) string { return string(codeHTML(code)) }))
}

// calls gives the steps of a finding's history, or its lone run as one.
func calls(f numbered) []explain.StepExample {
	if len(f.Example.Steps) > 0 {
		return f.Example.Steps
	}
	return []explain.StepExample{{Script: cmp.Or(f.Script, "The script"), Variables: f.Example.Variables, Outcome: f.Example.Outcome}}
}

type balances struct {
	Titles []string
	Rows   []balanceRow
	More   string
}

type balanceRow struct {
	Account, Asset string
	// Marked says that the finding is about this account.
	Marked  bool
	Amounts []amount
}

type amount struct {
	Text    string
	Changed bool
}

func balancesOf(f numbered) (b balances) {
	t := balanceTable(f.Example.Changes)
	if len(f.Example.Steps) > 0 {
		t = numberedHistory(f.Example)
	}
	b.Titles = t.header[2:]
	t.rows, b.More = firstRows(t.rows)
	for _, cells := range t.rows {
		row := balanceRow{Account: cells[0], Asset: cells[1]}
		row.Marked = slices.ContainsFunc(f.Families, func(family string) bool {
			fits, _ := path.Match(strings.ReplaceAll(family, ":", "/"), strings.ReplaceAll(row.Account, ":", "/"))
			return fits
		})
		for i, text := range cells[2:] {
			row.Amounts = append(row.Amounts, amount{text, i > 0 && text != cells[i+1]})
		}
		b.Rows = append(b.Rows, row)
	}
	return b
}
