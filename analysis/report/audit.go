package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/source"
)

// AuditSummary reads "6 guarantees, 2 warnings".
func AuditSummary(audits ...*engine.Results) string { return sectionsOf(audits...).summary(0) }

func (s sections) summary(notes int) string {
	errors := len(source.Errors(s.Problems))
	if errors > 0 && s.scripts(project.Read) == 0 {
		return "not audited: " + counted(errors, "error")
	}
	text := counted(len(s.Guarantees), "guarantee") + ", " + counted(s.Warnings(), "warning")
	add := func(n int, what string) {
		if n > 0 {
			text += fmt.Sprintf(", %d %s", n, what)
		}
	}
	add(s.Accepted(), accepted)
	if notes > 0 {
		text += ", " + counted(notes, "note")
	}
	add(len(s.Silenced), "silenced")
	add(len(s.Undecided), "undecided")
	add(s.scripts(project.Unread), "unread")
	if errors > 0 {
		text += ", " + counted(errors, "error")
	}
	return text
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// quoted reads a text that has its code in backticks.
func quoted(text string) (sentence engine.Sentence) {
	for i, part := range strings.Split(text, "`") {
		sentence = append(sentence, engine.Phrase{Text: part, Code: i%2 == 1})
	}
	return sentence
}

func severityOf(f engine.Finding) string {
	if f.IsWarning() {
		return "warning"
	}
	return "note"
}

// callers are the conditions of one script, or of the whole ledger.
type callers struct {
	Script     string
	Conditions []audit.Condition
}

func byScript(conditions []audit.Condition) (groups []callers) {
	for _, condition := range conditions {
		script := cmp.Or(condition.Script, "Every script")
		at := slices.IndexFunc(groups, func(group callers) bool { return group.Script == script })
		if at < 0 {
			at, groups = len(groups), append(groups, callers{Script: script})
		}
		groups[at].Conditions = append(groups[at].Conditions, condition)
	}
	return groups
}

// Audit sets an audit for a terminal.
func (s Style) Audit(results *engine.Results) string {
	a := sectionsOf(results)
	var warnings, known, notes, silenced, guarantees, conditions, undecided []string
	for _, f := range a.Findings {
		place := s.paint(faint, printable(strings.TrimSpace(f.Span.Location()+" "+f.Script)))
		if mark := marks[engine.Accepted]; f.Accepted {
			known = append(known, s.paint(mark.color, mark.symbol+" "+f.ID)+" "+place, "    "+s.sentence(quoted(f.Message)))
			continue
		}
		if !f.IsWarning() {
			notes = append(notes, "· "+s.paint(cyan, f.ID)+" "+place, "    "+s.sentence(quoted(f.Message)))
			continue
		}
		if len(warnings) > 0 {
			warnings = append(warnings, " ")
		}
		warnings = append(warnings, s.paint(yellow, "! "+f.ID)+" "+place)
		for _, line := range append([]string{s.sentence(quoted(f.Message))}, s.history(f.Example)...) {
			warnings = append(warnings, "    "+line)
		}
	}
	for _, f := range a.Silenced {
		place := printable(strings.TrimSpace(f.Span.Location() + " " + f.Script))
		silenced = append(silenced, s.paint(faint, "- "+f.ID+" "+place+" ("+whySilenced(f)+")"), "    "+s.sentence(quoted(f.Message)))
	}
	for _, g := range a.Guarantees {
		guarantees = append(guarantees, s.paint(green, "✓")+" "+s.sentence(quoted(g.Says))+" "+s.paint(faint, "("+printable(g.Name)+")"))
	}
	if len(guarantees) > 0 && len(a.Assumes) > 0 {
		guarantees = append(guarantees, s.paint(faint, "These assume "+oneLine(strings.Join(a.Assumes, ", "))+"."))
	}
	for _, group := range byScript(a.Conditions) {
		conditions = append(conditions, printable(group.Script))
		for _, c := range group.Conditions {
			formula := "  " + s.sentence(engine.Sentence{}.Quote(c.Formula))
			if c.Accepted {
				formula += s.paint(faint, " (accepted)")
			}
			conditions = append(conditions, formula, "    "+s.sentence(quoted(c.Without)))
		}
	}
	var assumed []string
	for _, each := range a.Assumed {
		assumed = append(assumed, "· "+s.sentence(restsOn(each))+" "+s.paint(faint, "("+printable(each.Location())+")"))
	}
	for _, open := range a.Undecided {
		line := s.paint(yellow, "?") + " " + s.sentence(quoted(open.Sentence))
		if open.Accepted {
			line = s.mark(engine.Accepted) + " " + s.sentence(quoted(open.Sentence)) + " (" + accepted + ")"
		}
		undecided = append(undecided, line)
	}
	var out strings.Builder
	for _, line := range slices.Concat(
		[]string{s.paint(bold, printable(results.Path)+":") + " " + a.summary(a.Notes())},
		[]string{s.paint(faint, strings.Join(append([]string{a.Census() + "."}, leftOut(results)...), " "))},
		s.section("Warnings", warnings), s.section("Accepted", known), s.section("Notes", notes), s.section("Silenced", silenced),
		s.section("Guarantees", guarantees), s.section("Callers must ensure", conditions), s.section("Undecided", undecided),
		s.section("Assumed", assumed), s.section("Not read", s.notReadRows(a.NotRead)),
	) {
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	for _, problem := range a.Problems {
		out.WriteString(s.Diagnostic(problem))
	}
	return out.String()
}

// history gives each call one line, since the table shows what it moved.
func (s Style) history(example *explain.Example) []string {
	if example == nil {
		return nil
	}
	if len(example.Steps) == 0 {
		return s.example(example)
	}
	lines := []string{""}
	if example.Note != "" {
		lines = append(lines, s.paint(faint, oneLine(example.Note)))
	}
	for i, step := range example.Steps {
		var values []string
		for _, variable := range step.Variables {
			values = append(values, variable.Text+" = "+variable.Value)
		}
		lines = append(lines, fmt.Sprintf("%d. %s  %s", i+1, s.paint(bold, printable(step.Script)), oneLine(strings.Join(values, ", "))))
		if failure := step.Outcome.Failure; failure != nil {
			lines = append(lines, "   "+s.paint(red, engine.DescribeFailure(failure)))
		}
	}
	return append(lines, s.section("Balances", s.table(numberedHistory(example)))...)
}

// numberedHistory heads its columns by number: scripts have long names, and may run twice.
func numberedHistory(example *explain.Example) table {
	t := historyTable(example)
	for i := range example.Steps {
		t.header[len(t.header)-len(example.Steps)+i] = fmt.Sprintf("After %d", i+1)
	}
	return t
}

func (s Style) notReadRows(scripts []*engine.Listed) (rows []string) {
	for _, listed := range scripts {
		mark := s.paint(faint, "-")
		if listed.Accepted {
			mark = s.mark(engine.Accepted)
		} else if listed.IsGap() {
			mark = s.mark(engine.Inconclusive)
		}
		rows = append(rows, mark+" "+printable(listed.Name)+": "+statusOf(listed))
		rows = append(rows, "    "+s.paint(faint, oneLine(listed.Span.Location()+": "+listed.Reason)))
	}
	return rows
}

func (s Style) notRead(scripts []*engine.Listed, indent string) (text string) {
	for _, row := range s.notReadRows(scripts) {
		text += indent + row + "\n"
	}
	return text
}
