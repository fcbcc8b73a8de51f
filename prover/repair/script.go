package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Bounds on the search for an edit to the script.
const (
	maxEdits      = 200
	maxEditProofs = 24
)

// inspect visits the parts of each send. IR has none.
func inspect(tree *script.Script, visit func(*script.Send, script.Node)) {
	for _, statement := range tree.Statements {
		if send, ok := statement.(*script.Send); ok {
			script.Inspect(send, func(node script.Node) bool {
				visit(send, node)
				return true
			})
		}
	}
}

// leastChangeFirst drops the edits that leave the counterexample's run as it
// is, and orders the rest by how many sampled runs they change or break.
func leastChangeFirst(session *search.Session, counterexample *explain.Example, fixes []source.Fix) []source.Fix {
	const costOfFailing = 4
	if blame := counterexample.Blame; blame.File != nil {
		distance := func(fix source.Fix) int {
			return max(0, blame.Start-fix.Edits[0].Span.Start, fix.Edits[0].Span.Start-blame.End)
		}
		slices.SortStableFunc(fixes, func(a, b source.Fix) int { return cmp.Compare(distance(a), distance(b)) })
	}
	original := session.Program.Script
	if len(fixes) == 0 {
		return nil
	}
	unedited, err := replay.Load(original)
	if err != nil {
		return nil
	}
	samples := session.Samples()
	before := make([]replay.Outcome, len(samples))
	for i, trial := range samples {
		before[i], _ = unedited.Run(trial.Input)
	}
	var kept []source.Fix
	costs := map[string]int{}
	for _, fix := range fixes[:min(maxEdits, len(fixes))] {
		tree, diagnostics := script.Parse(original.File.Apply(fix.Edits))
		// A line comment that moves can swallow code.
		if _, seen := costs[fix.Title]; seen || source.HasErrors(diagnostics) || !slices.Equal(commentsOf(tree), commentsOf(original)) {
			continue
		}
		edited, err := replay.Load(tree)
		if err != nil {
			continue
		}
		if outcome, _ := edited.Run(counterexample.Input); sameRun(outcome, counterexample.Outcome) {
			continue
		}
		kept, costs[fix.Title] = append(kept, fix), 0
		for i, trial := range samples {
			if outcome, _ := edited.Run(trial.Input); outcome.Failure != nil && before[i].Failure == nil {
				costs[fix.Title] += costOfFailing
			} else if !sameRun(outcome, before[i]) {
				costs[fix.Title]++
			}
		}
	}
	slices.SortStableFunc(kept, func(a, b source.Fix) int { return cmp.Compare(costs[a.Title], costs[b.Title]) })
	return kept[:min(maxEditProofs, len(kept))]
}

func commentsOf(tree *script.Script) []string {
	var texts []string
	for _, comment := range tree.Comments {
		texts = append(texts, comment.Text())
	}
	slices.Sort(texts)
	return texts
}

func sameRun(a, b replay.Outcome) bool {
	return (a.Failure == nil) == (b.Failure == nil) && fmt.Sprint(a.Postings) == fmt.Sprint(b.Postings)
}

// MovesMoney reports whether an ordinary input that meets a property's premise
// is known to move money.
func MovesMoney(ctx context.Context, session *search.Session, property *props.Property) bool {
	goal := OrdinaryRun(ctx, session, property).And(search.MovesMoney)
	return session.Search(ctx, goal).Reachable()
}
