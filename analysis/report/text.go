package report

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/analysis"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// Fixes holds the checked fixes of each property, by its name.
type Fixes map[string][]source.Fix

// Text sets one report for a terminal.
func (s Style) Text(report *analysis.Report, fixes Fixes) string {
	var out strings.Builder
	out.WriteString(s.paint(bold, printable(report.Script.Path)))
	if report.Props != nil {
		out.WriteString(s.paint(faint, " with "+printable(report.Props.Path)))
	}
	out.WriteString("\n")
	if len(report.Verdicts) == 0 {
		out.WriteString("  no properties\n")
	}
	if report.Survey.Success == prover.Unreachable {
		out.WriteString("  " + s.paint(yellow, "the script fails on every input that meets the assumptions") + "\n")
	}
	var verdicts []analysis.Verdict
	for _, verdict := range report.Verdicts {
		verdicts = append(verdicts, verdict.WithUnprovedSteps()...)
	}
	for i, verdict := range verdicts {
		mark, status := marks[verdict.Grade()], string(verdict.Status)
		if verdict.Vacuous {
			status += " (vacuous)"
		}
		fmt.Fprintf(&out, "  %s %s: %s\n", s.paint(mark.color, mark.symbol), printable(verdict.Name), s.paint(mark.color, status))
		if verdict.Grade() == analysis.Passed && verdict.Example == nil && len(verdict.Warnings) == 0 {
			continue
		}
		lines := []string{s.paint(faint, printable(verdict.Property.Location()+": "+verdict.Property.Formula.String()))}
		lines = append(lines, s.explain(verdict)...)
		if blame := verdict.Blame(); blame.File != nil {
			lines = append(lines, "", s.paint(bold, "Statement responsible")+"  "+printable(blame.Location()))
		}
		lines = append(lines, s.section("Fixes, each proved", s.fixes(fixes[verdict.Name]))...)
		for _, line := range lines {
			out.WriteString(strings.TrimRight("      "+line, " ") + "\n")
		}
		if i < len(verdicts)-1 {
			out.WriteString("\n")
		}
	}
	return out.String() + "\n"
}

// Plain sets a hover for an editor that shows no Markdown.
func Plain(hover analysis.Hover) string {
	if hover.Quantifier != nil {
		return Style{}.sentence(describeQuantifier(hover.Quantifier))
	}
	var sections []string
	for _, verdict := range hover.Verdicts {
		sections = append(sections, strings.Join(Style{}.explain(verdict), "\n"))
	}
	return strings.Join(sections, "\n\n")
}

func (s Style) explain(verdict analysis.Verdict) []string {
	lines := []string{s.sentence(verdict.Summary())}
	for _, warning := range verdict.Warnings {
		lines = append(lines, s.paint(yellow, "warning: ")+oneLine(warning))
	}
	for _, loop := range verdict.Loops {
		lines = append(lines, s.sentence(describeLoop(loop)))
	}
	if verdict.Candidate != nil {
		lines = append(lines, "", s.paint(bold, "Candidate.")+" "+candidateCaveat)
	}
	if example := cmp.Or(verdict.Example, verdict.Candidate); example != nil {
		lines = append(lines, s.example(example)...)
	}
	return lines
}

func (s Style) example(example *prover.Example) []string {
	lines := s.section("Variables", equations(example.Variables))
	lines = append(lines, s.section("Functions", equations(example.Functions))...)
	lines = append(lines, s.section("Metadata", equations(metadata(example)))...)
	lines = append(lines, s.section("Balances", s.balances(example.Changes))...)
	lines = append(lines, s.outcome(example.Outcome)...)
	return append(lines, s.section("Values", equations(example.Parts))...)
}

func (s Style) section(title string, rows []string) []string {
	if len(rows) == 0 {
		return nil
	}
	lines := []string{"", s.paint(bold, title)}
	for _, row := range rows {
		if row != "" {
			lines = append(lines, "  "+row)
		}
	}
	return lines
}

func equations(shown []prover.Shown) []string {
	width := 0
	for _, item := range shown {
		width = max(width, utf8.RuneCountInString(oneLine(item.Text)))
	}
	var rows []string
	for _, item := range shown {
		rows = append(rows, fmt.Sprintf("%-*s = %s", width, oneLine(item.Text), printable(item.Value)))
	}
	return rows
}

func (s Style) balances(changes []replay.Change) []string {
	if len(changes) == 0 {
		return nil
	}
	changes, more := firstRows(changes)
	var rows []string
	for _, cells := range balanceTable(changes, printable) {
		rows = append(rows, strings.Join(cells, "  "))
	}
	rows[0] = s.paint(faint, rows[0])
	return append(rows, more)
}

func (s Style) outcome(outcome replay.Outcome) []string {
	if failure := outcome.Failure; failure != nil {
		return s.section("The script "+analysis.DescribeFailure(failure), []string{oneLine(failure.Message)})
	}
	if len(outcome.Postings) == 0 {
		return s.section("Postings", []string{"none, and the script succeeds"})
	}
	postings, more := firstRows(outcome.Postings)
	var rows []string
	for _, posting := range postings {
		rows = append(rows, printable(describePosting(posting)))
	}
	return s.section("Postings", append(rows, more))
}

// fixes shows each title over the lines that the fix adds or changes.
func (s Style) fixes(fixes []source.Fix) []string {
	var rows []string
	for _, fix := range fixes {
		rows = append(rows, oneLine(fix.Title))
		original := fix.Edits[0].Span.File
		kept := map[string]bool{"": true}
		for line := range original.LineCount() {
			kept[trimmedLine(original, line)] = true
		}
		edited := original.Apply(fix.Edits)
		for line := range edited.LineCount() {
			if text := trimmedLine(edited, line); !kept[text] {
				rows = append(rows, s.paint(faint, fmt.Sprintf("%4d │ ", line+1))+s.paint(green, printable(text)))
			}
		}
	}
	return rows
}

func trimmedLine(file *source.File, line int) string {
	return strings.Trim(file.Line(line).Text(), source.ByteOrderMark+" \t")
}
