package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/diff"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/replay"
)

// Diff sets a comparison or a listing for a terminal.
func (s Style) Diff(outcome diff.Outcome) string {
	c, isLone := outcome.(*diff.Comparison)
	if !isLone {
		return s.listing(outcome.(*diff.Listing))
	}
	lines := append([]string{s.mark(c.Grade()) + " " + oneLine(c.Summary())}, s.evidence(c)...)
	lines = append(lines, "", s.paint(faint, printable(fmt.Sprintf("Old: %s, new: %s (%s)", c.Old, c.New, titles(c.Runtimes)))))
	return strings.Join(lines, "\n") + "\n"
}

func (s Style) mark(grade engine.Grade) string {
	return s.paint(marks[grade].color, marks[grade].symbol)
}

// evidence leaves out the input for a renaming, which only gives the two names two values.
func (s Style) evidence(c *diff.Comparison) []string {
	var assumed []string
	for _, assumption := range assumptions(c) {
		assumed = append(assumed, oneLine(assumption))
	}
	lines := s.section("Assumed", assumed)
	if c.Example != nil && c.Renamed == nil {
		lines = append(lines, s.difference(c.Example)...)
	}
	return lines
}

// DiffMarkdown sets a comparison or a listing for an editor.
func DiffMarkdown(outcome diff.Outcome) string {
	if c, isLone := outcome.(*diff.Comparison); isLone {
		return strings.Join(markdownComparison(c), "\n\n")
	}
	return strings.Join(markdownListing(outcome.(*diff.Listing)), "\n\n")
}

func markdownComparison(c *diff.Comparison) []string {
	blocks := append([]string{escapePage(c.Summary())}, markdownList("Assumed", assumptions(c))...)
	if c.Example != nil && c.Renamed == nil {
		blocks = slices.Concat(blocks, markdownInput(c.Example),
			markdownTable(resultTable(c.Example), escapePage), markdownTable(historyTable(c.Example), escapePage))
	}
	return append(blocks, "*"+checkedOn(c.Runtimes, c.Example)+"*")
}

// escapePage also keeps a preview from setting the text between two variables as mathematics.
func escapePage(text string) string { return strings.ReplaceAll(escapeMarkdown(text), "$", `\$`) }

type jsonComparison struct {
	Old            string          `json:"old"`
	New            string          `json:"new"`
	Runtime        string          `json:"runtime"`
	Runtimes       []props.Runtime `json:"runtimes"`
	Status         string          `json:"status"`
	Summary        string          `json:"summary"`
	Assumptions    []diff.Assumed  `json:"assumptions"`
	Balances       bool            `json:"balancesOnly,omitempty"`
	Renamed        []diff.Renaming `json:"renamed,omitempty"`
	Reason         string          `json:"reason,omitempty"`
	Counterexample *jsonDifference `json:"counterexample,omitempty"`
}

type jsonDifference struct {
	replay.Input
	Functions map[string]string `json:"functions,omitempty"`
	Steps     []jsonStep        `json:"steps"`
}

// DiffJSON writes a comparison or a listing as an object on one line.
func DiffJSON(out io.Writer, outcome diff.Outcome) error {
	if c, isLone := outcome.(*diff.Comparison); isLone {
		return writeLine(out, comparisonOf(c))
	}
	return writeLine(out, listingOf(outcome.(*diff.Listing)))
}

func comparisonOf(c *diff.Comparison) *jsonComparison {
	if c == nil {
		return nil
	}
	return &jsonComparison{
		Old: c.Old, New: c.New, Runtime: titles(c.Runtimes), Runtimes: c.Runtimes, Status: c.Label(), Summary: c.Summary(),
		Assumptions: orEmpty(c.Assumed), Balances: c.Balances, Renamed: c.Renamed, Reason: c.Reason, Counterexample: differenceOf(c.Example),
	}
}

func differenceOf(example *explain.Example) *jsonDifference {
	if example == nil {
		return nil
	}
	object := exampleOf(example, "")
	return &jsonDifference{object.Input, object.Functions, object.Steps}
}

func (s Style) difference(example *explain.Example) []string {
	return slices.Concat(s.input(example), s.section("Results", s.table(resultTable(example))), s.section("Balances", s.table(historyTable(example))))
}

func assumptions(c *diff.Comparison) (texts []string) {
	for _, assumed := range c.Assumed {
		if assumed.Only != "" {
			assumed.Formula += " (" + assumed.Only + " script only)"
		}
		texts = append(texts, assumed.Formula)
	}
	return texts
}

// resultTable sets what the two scripts did side by side. It leaves out the
// rows that they share if the table would be cut short.
func resultTable(example *explain.Example) table {
	t := table{header: []string{"Result", "Old", "New"}}
	for _, part := range []struct {
		title string
		rows  func(explain.StepExample) []string
	}{
		{"Outcome", outcomeRows},
		{"Computed", func(step explain.StepExample) []string { return computedRows(step, example.Variables) }},
		{"Postings", func(step explain.StepExample) []string { return describePostings(step.Outcome.Postings) }},
		{"Metadata", writtenRows},
	} {
		sides := [][]string{part.rows(example.Steps[0]), part.rows(example.Steps[1])}
		for i := range max(len(sides[0]), len(sides[1])) {
			row := []string{part.title, "", ""}
			for side, rows := range sides {
				if i < len(rows) {
					row[side+1] = rows[i]
				}
			}
			t.rows = append(t.rows, row)
		}
	}
	if len(t.rows) > maxRows {
		t.header[0] = "Rows that differ"
		t.rows = slices.DeleteFunc(t.rows, func(row []string) bool { return row[1] == row[2] })
	}
	for i := len(t.rows) - 1; i > 0; i-- {
		if t.rows[i][0] == t.rows[i-1][0] {
			t.rows[i][0] = ""
		}
	}
	return t
}

func outcomeRows(step explain.StepExample) []string {
	if failure := step.Outcome.Failure; failure != nil {
		return []string{engine.DescribeFailure(failure), clip(failure.Message)}
	}
	return []string{"succeeds"}
}

// computedRows gives the variables of a step that are not among those shown for both.
func computedRows(step explain.StepExample, shared []explain.Shown) (rows []string) {
	for _, variable := range step.Variables {
		if !slices.Contains(shared, variable) {
			rows = append(rows, variable.Text+" = "+variable.Value)
		}
	}
	return rows
}

func writtenRows(step explain.StepExample) (rows []string) {
	for _, row := range step.Outcome.AccountMeta {
		rows = append(rows, fmt.Sprintf("meta(%s, %q) = %q", replay.Account{Name: row.Account, Scope: row.Scope}, row.Key, row.Value))
	}
	slices.Sort(rows)
	for _, key := range slices.Sorted(maps.Keys(step.Outcome.TxMeta)) {
		rows = append(rows, fmt.Sprintf("tx_meta(%q) = %q", key, step.Outcome.TxMeta[key]))
	}
	return rows
}
