package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover"
)

// Tally counts the verdicts of a whole run.
type Tally struct {
	// Properties is how many were checked.
	Properties int
	kinds      []tallied
	runtimes   []string
}

type tallied struct {
	label string
	grade engine.Grade
	count int
}

// Add counts a report's verdicts.
func (t *Tally) Add(report *engine.Report) {
	if report.Runtime != "" && !slices.Contains(t.runtimes, report.Runtime) {
		t.runtimes = append(t.runtimes, report.Runtime)
	}
	for _, verdict := range report.Verdicts {
		t.Properties++
		t.count(verdict.Label(), verdict.Grade())
		for _, step := range verdict.WithUnprovedSteps()[1:] {
			t.count(unprovedAssert, step.Grade())
		}
	}
}

func (t *Tally) count(label string, grade engine.Grade) {
	i := slices.IndexFunc(t.kinds, func(kind tallied) bool { return kind.label == label })
	if i < 0 {
		i, t.kinds = len(t.kinds), append(t.kinds, tallied{label: label, grade: grade})
	}
	t.kinds[i].count++
}

const unprovedAssert = "unproved assert"

var plurals = map[string]string{
	string(prover.Counterexample): "counterexamples",
	string(prover.Witness):        "witnesses",
	string(prover.ToolBug):        "tool-bugs",
	string(prover.SolverError):    "solver-errors",
	unprovedAssert:                "unproved asserts",
}

// Tally sets the last line of a run.
func (s Style) Tally(t *Tally) string {
	slices.SortFunc(t.kinds, func(a, b tallied) int {
		return cmp.Or(cmp.Compare(a.grade, b.grade), cmp.Compare(a.label, b.label))
	})
	var counts []string
	for _, kind := range t.kinds {
		label := kind.label
		if kind.count > 1 {
			label = cmp.Or(plurals[label], label)
		}
		counts = append(counts, s.paint(marks[kind.grade].color, fmt.Sprintf("%d %s", kind.count, label)))
	}
	return cmp.Or(strings.Join(counts, ", "), "Nothing proved") + s.paint(faint, " ("+strings.Join(t.runtimes, ", ")+")") + "\n"
}
