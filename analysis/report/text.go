package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// Text sets the results of one proof for a terminal.
func (s Style) Text(results *engine.Results) string {
	var out strings.Builder
	report := sectionsOf(results)
	out.WriteString(s.paint(bold, printable(results.Path)))
	if subject := results.Subject; subject.Script != nil && subject.Props != nil {
		out.WriteString(s.paint(faint, " with "+printable(subject.Props.Path)))
	}
	out.WriteString("\n")
	if len(report.Verdicts)+len(report.Unchecked) == 0 {
		out.WriteString("  no properties\n")
	}
	out.WriteString(s.notRead(slices.DeleteFunc(report.NotRead, func(l *engine.Listed) bool { return l.HasError }), "  "))
	for _, f := range slices.Concat(report.Findings, report.Silenced) {
		s.finding(&out, f)
	}
	for _, verdict := range report.Unchecked {
		if verdict.IsUnread {
			fmt.Fprintf(&out, "  %s %s: %s\n", s.mark(verdict.Mark()), printable(verdict.Name), printable(lensLabel(verdict)))
		}
	}
	var verdicts []engine.Verdict
	for _, verdict := range report.Verdicts {
		verdicts = append(verdicts, verdict.WithUnprovedSteps()...)
	}
	for i, verdict := range verdicts {
		mark, status := marks[verdict.Mark()], string(verdict.Status())
		if verdict.IsPartial() {
			fmt.Fprintf(&out, "  %s %s: %s\n", s.mark(verdict.Mark()), printable(verdict.Name), s.paint(mark.color, status+" ("+verdict.Reason+")"))
			continue
		} else if verdict.Vacuous && !verdict.Accepted {
			status += " (vacuous)"
		} else if verdict.Mark() != verdict.Grade() {
			status = lensLabel(verdict)
		}
		fmt.Fprintf(&out, "  %s %s: %s\n", s.paint(mark.color, mark.symbol), printable(verdict.Name), s.paint(mark.color, status))
		if verdict.Accepted {
			fmt.Fprintf(&out, "      %s\n", s.paint(faint, oneLine(verdict.Property.Location()+": "+verdict.Summary().String())))
		}
		if onlyHolds(verdict) || verdict.Accepted {
			continue
		}
		lines := []string{s.paint(faint, printable(verdict.Property.Location()+": "+verdict.Property.Formula.String()))}
		lines = append(lines, s.explain(verdict)...)
		lines = append(lines, s.marked(verdict)...)
		lines = append(lines, s.section("Fixes, each proved", s.fixes(verdict.Fixes))...)
		for _, line := range lines {
			out.WriteString(strings.TrimRight("      "+line, " ") + "\n")
		}
		if i < len(verdicts)-1 {
			out.WriteString("\n")
		}
	}
	for _, assumption := range report.Assumed {
		place := printable(filepath.Base(assumption.Location()))
		fmt.Fprintf(&out, "  %s\n", s.paint(faint, "· at "+place+": "+oneLine(restsOn(assumption).String())))
	}
	return out.String() + "\n"
}

func (s Style) marked(verdict engine.Verdict) []string {
	statements, role := verdict.Marks()
	if len(statements) == 1 {
		return []string{"", s.paint(bold, "Statement "+role) + "  " + printable(statements[0].Location())}
	}
	statements, more := firstRows(statements)
	var rows []string
	for _, statement := range statements {
		rows = append(rows, printable(statement.Location()))
	}
	if more != "" {
		rows = append(rows, more)
	}
	return s.section("Statements "+role, rows)
}

// finding keeps a hint to one line, and a note with no example too.
func (s Style) finding(out *strings.Builder, f engine.Finding) {
	if f.Silenced != "" {
		place := printable(filepath.Base(f.Span.Location()))
		fmt.Fprintf(out, "  %s\n", s.paint(faint, fmt.Sprintf("- %s at %s: %s (%s)", whySilenced(f), place, oneLine(f.Message), f.ID)))
		return
	}
	if f.Accepted {
		mark := marks[engine.Accepted]
		fmt.Fprintf(out, "  %s %s: %s\n", s.paint(mark.color, mark.symbol), f.ID, s.paint(mark.color, accepted))
		fmt.Fprintf(out, "      %s\n", s.paint(faint, oneLine(f.Span.Location()+": "+f.Message)))
		return
	}
	if f.Severity == source.Hint || f.Severity == source.Information && f.Example == nil {
		fmt.Fprintf(out, "  %s\n", s.paint(faint, fmt.Sprintf("· %s at %s: %s (%s)", severities[f.Severity].name, printable(filepath.Base(f.Span.Location())), oneLine(f.Message), f.ID)))
		return
	}
	fmt.Fprintf(out, "  %s %s: %s\n", s.paint(yellow, "!"), s.paint(yellow, f.ID), oneLine(f.Message))
	lines := []string{s.paint(faint, printable(f.Span.Location()))}
	if f.Example != nil {
		lines = append(lines, s.example(f.Example)...)
	}
	for _, line := range append(lines, "") {
		out.WriteString(strings.TrimRight("      "+line, " ") + "\n")
	}
}

// Plain sets a hover for an editor that shows no Markdown.
func Plain(hover Hover) string {
	if hover.Quantifier != nil {
		return Style{}.sentence(describeQuantifier(hover.Quantifier))
	}
	var sections []string
	verdicts, rest := worstFirst(hover.Verdicts)
	for _, verdict := range verdicts {
		lines := Style{}.explain(verdict)
		lines[0] = Style{}.sentence(verdict.Opening())
		if assumed := verdict.Assumes(); assumed != nil {
			lines = append(lines, assumesTitle+": "+oneLine(strings.Join(assumed, "; ")))
		}
		sections = append(sections, strings.Join(lines, "\n"))
	}
	if rest != nil {
		sections = append(sections, Style{}.sentence(rest))
	}
	return strings.Join(sections, "\n\n")
}

func (s Style) explain(verdict engine.Verdict) []string {
	lines := []string{s.sentence(verdict.Summary())}
	if verdict.Accepted {
		lines = append(lines, engine.AcceptedNote)
	}
	for _, warning := range verdict.Doubts() {
		lines = append(lines, s.paint(yellow, "warning: ")+oneLine(warning))
	}
	if verdict.Variant != "" && verdict.Example != nil {
		lines = append(lines, s.sentence(describeVariant(verdict)))
	}
	for _, assumption := range verdict.Relies {
		lines = append(lines, s.sentence(engine.Sentence{}.Say(reliesCaveat+": ").Quote(assumption)))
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

func (s Style) example(example *explain.Example) (lines []string) {
	if example.Note != "" {
		lines = []string{oneLine(example.Note)}
	}
	lines = append(lines, s.input(example)...)
	if len(example.Steps) == 0 {
		lines = append(lines, s.section("Balances", s.table(balanceTable(example.Changes)))...)
		lines = append(lines, s.outcome(example.Outcome)...)
	} else {
		for i, step := range example.Steps {
			lines = append(lines, s.step(i+1, step)...)
		}
		lines = append(lines, s.section("Balances", s.table(historyTable(example)))...)
	}
	lines = append(lines, s.section("Values", equations(example.Parts))...)
	// The last line of a run names the official module.
	if slices.Contains(example.ReplayedBy, program.Executor) {
		lines = append(lines, "", s.paint(faint, reproduced(example)))
	}
	return lines
}

func (s Style) input(example *explain.Example) []string {
	return slices.Concat(
		s.section("Variables", equations(example.Variables)),
		s.section("Functions", equations(example.Functions)),
		s.section("Metadata", equations(metadata(example))),
	)
}

func (s Style) step(number int, step explain.StepExample) []string {
	title, rows := fmt.Sprintf("Step %d: %s ", number, printable(stepName(step))), equations(step.Variables)
	if failure := step.Outcome.Failure; failure != nil {
		return s.section(title+engine.DescribeFailure(failure), append(rows, oneLine(failure.Message)))
	}
	if len(step.Outcome.Postings) == 0 {
		rows = append(rows, "no postings")
	}
	return s.section(title+"succeeds", append(rows, postingRows(step.Outcome.Postings)...))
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

func equations(shown []explain.Shown) []string {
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

func (s Style) outcome(outcome replay.Outcome) []string {
	if failure := outcome.Failure; failure != nil {
		return s.section("The script "+engine.DescribeFailure(failure), []string{oneLine(failure.Message)})
	}
	if len(outcome.Postings) == 0 {
		return s.section("Postings", []string{"none, and the script succeeds"})
	}
	return s.section("Postings", postingRows(outcome.Postings))
}

func postingRows(postings []replay.Posting) []string {
	rows, more := firstRows(describePostings(postings))
	for i, row := range rows {
		rows[i] = printable(row)
	}
	return append(rows, more)
}

// Style says whether terminal text is coloured.
type Style struct{ Color bool }

// The parameters of ANSI's "select graphic rendition".
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

func (s Style) paint(color, text string) string {
	if !s.Color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// sentence marks source text by colour, or without it by backticks.
func (s Style) sentence(sentence engine.Sentence) string {
	if !s.Color {
		return oneLine(sentence.String())
	}
	return sentence.Render(oneLine, func(code string) string { return s.paint(cyan, oneLine(code)) })
}

var marks = map[engine.Grade]struct{ symbol, color string }{
	engine.Passed:       {"✓", green},
	engine.Failed:       {"✗", red},
	engine.Inconclusive: {"?", yellow},
	engine.Refused:      {"!", red},
	engine.Accepted:     {"○", cyan},
}

// accepted is the word for a fault that a baseline lists.
const accepted = "accepted"
