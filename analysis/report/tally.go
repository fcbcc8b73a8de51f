package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
)

// lensNames is how many scripts a lens names for one status.
const lensNames = 3

// Lens sums up, on one line, the verdicts of one property for all its scripts.
func Lens(verdicts []engine.Verdict) string {
	verdicts = slices.Clone(verdicts)
	slices.SortStableFunc(verdicts, func(a, b engine.Verdict) int {
		return cmp.Or(cmp.Compare(b.Mark().Urgency(), a.Mark().Urgency()), cmp.Compare(lensLabel(a), lensLabel(b)))
	})
	mark := marks[verdicts[0].Mark()].symbol
	if verdicts[0].Status() == prover.Pending {
		mark = "…"
	}
	if len(verdicts) == 1 {
		return mark + " " + printable(lensLabel(verdicts[0]))
	}
	var parts []string
	for len(verdicts) > 0 {
		label, n := lensLabel(verdicts[0]), 1
		for n < len(verdicts) && lensLabel(verdicts[n]) == label {
			n++
		}
		parts, verdicts = append(parts, label+" for "+subjects(verdicts[:n])), verdicts[n:]
	}
	return mark + " " + printable(strings.Join(parts, " · "))
}

func lensLabel(verdict engine.Verdict) string {
	if verdict.Accepted || verdict.Mark() == engine.Accepted {
		return describe(verdict) + " (" + accepted + ")"
	}
	return describe(verdict)
}

func describe(verdict engine.Verdict) string {
	switch unproved := len(verdict.WithUnprovedSteps()) - 1; {
	case verdict.StoppedAt != "" && verdict.IsUnread:
		return "not checked (unread script at " + verdict.StoppedAt + ")"
	case verdict.StoppedAt != "":
		return "not checked (error at " + verdict.StoppedAt + ")"
	case unproved == 1:
		return verdict.Label() + ", with 1 " + unprovedAssert
	case unproved > 1:
		return fmt.Sprintf("%s, with %d %s", verdict.Label(), unproved, plurals[unprovedAssert])
	case verdict.Mark() != verdict.OwnMark():
		return verdict.Label() + ", with a warning"
	}
	return verdict.Label()
}

// subjects names a few scripts, and counts many. Among the verdicts of an
// invariant, the one with no script is about the empty ledger.
func subjects(verdicts []engine.Verdict) string {
	var scripts, parts []string
	for _, verdict := range verdicts {
		if verdict.Script == "" {
			parts = []string{"the empty ledger"}
		} else {
			scripts = append(scripts, verdict.Script)
		}
	}
	if len(scripts) > lensNames {
		parts = append(parts, fmt.Sprintf("%d scripts", len(scripts)))
	} else if len(scripts) > 0 {
		parts = append(parts, strings.Join(scripts, ", "))
	}
	return strings.Join(parts, " and ")
}

// Tally counts the verdicts of a whole run.
type Tally struct {
	// Properties is how many were checked.
	Properties int
	kinds      []tallied
	runtimes   []props.Runtime
	// scripts has the status of each, since several reports may list one.
	scripts  map[project.ScriptID]project.Status
	silenced int
}

type tallied struct {
	label string
	grade engine.Grade
	count int
}

// Add counts a report's verdicts.
func (t *Tally) Add(results *engine.Results) {
	report := sectionsOf(results)
	t.runtimes, t.silenced = engine.InOrder(t.runtimes, results.Runtimes), t.silenced+len(report.Silenced)
	if t.scripts == nil {
		t.scripts = map[project.ScriptID]project.Status{}
	}
	for _, listed := range report.Scripts {
		t.scripts[listed.Identity()] = listed.Status
	}
	for _, verdict := range report.Verdicts {
		if t.Properties++; verdict.IsDoubtful() && !verdict.Accepted {
			t.count(doubtful, engine.Inconclusive)
		} else {
			t.count(verdict.Label(), verdict.OwnMark())
		}
		for _, step := range verdict.WithUnprovedSteps()[1:] {
			t.count(unprovedAssert, step.OwnMark())
		}
	}
	for _, verdict := range report.Unchecked {
		if verdict.IsUnread {
			t.count("not checked", verdict.OwnMark())
		} else {
			t.count("not checked", engine.Refused)
		}
	}
}

func (t *Tally) count(label string, grade engine.Grade) {
	if grade == engine.Accepted {
		label = accepted
	}
	i := slices.IndexFunc(t.kinds, func(kind tallied) bool { return kind.label == label })
	if i < 0 {
		i, t.kinds = len(t.kinds), append(t.kinds, tallied{label: label, grade: grade})
	}
	t.kinds[i].count++
}

const unprovedAssert, doubtful = "unproved assert", "valid with a warning"

var plurals = map[string]string{
	string(prover.Counterexample): "counterexamples",
	string(prover.Witness):        "witnesses",
	string(prover.ToolBug):        "tool-bugs",
	string(prover.SolverError):    "solver-errors",
	unprovedAssert:                "unproved asserts",
}

// Tally sets the last two lines of a run.
func (s Style) Tally(t *Tally) string {
	slices.SortFunc(t.kinds, func(a, b tallied) int {
		return cmp.Or(cmp.Compare(max(a.grade, engine.Passed), max(b.grade, engine.Passed)), cmp.Compare(a.grade.Urgency(), b.grade.Urgency()), cmp.Compare(a.label, b.label))
	})
	var counts []string
	for _, kind := range t.kinds {
		label := kind.label
		if kind.count > 1 {
			label = cmp.Or(plurals[label], label)
		}
		counts = append(counts, s.paint(marks[kind.grade].color, fmt.Sprintf("%d %s", kind.count, label)))
	}
	if t.Properties == 0 {
		counts = []string{"Nothing proved"}
	}
	byStatus := map[project.Status]int{}
	for _, status := range t.scripts {
		byStatus[status]++
	}
	scripts := census(byStatus[project.Read], byStatus[project.Unread], byStatus[project.Skipped]) + "."
	if t.silenced > 0 {
		scripts += " Silenced: " + counted(t.silenced, "finding") + "."
	}
	totals := strings.Join(counts, ", ")
	if len(t.runtimes) > 0 {
		totals += s.paint(faint, " ("+titles(t.runtimes)+")")
	}
	return s.paint(faint, scripts) + "\n" + totals + "\n"
}
