package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/replay"
)

// Tally counts the verdicts of a whole run.
type Tally struct {
	// Properties is how many were checked.
	Properties int
	kinds      []tallied
}

type tallied struct {
	label string
	grade analysis.Grade
	count int
}

// Add counts a report's verdicts.
func (t *Tally) Add(report *analysis.Report) {
	for _, verdict := range report.Verdicts {
		t.Properties++
		i := slices.IndexFunc(t.kinds, func(kind tallied) bool { return kind.label == verdict.Label() })
		if i < 0 {
			i, t.kinds = len(t.kinds), append(t.kinds, tallied{label: verdict.Label(), grade: verdict.Grade()})
		}
		t.kinds[i].count++
	}
}

var plurals = map[string]string{
	string(prover.Counterexample): "counterexamples",
	string(prover.Witness):        "witnesses",
	string(prover.ToolBug):        "tool-bugs",
	string(prover.SolverError):    "solver-errors",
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
	return cmp.Or(strings.Join(counts, ", "), "Nothing proved") + s.paint(faint, " ("+replay.Runtime+")") + "\n"
}
