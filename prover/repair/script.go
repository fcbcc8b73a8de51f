package repair

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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

// inspect visits the parts of each send that moves money. IR has none.
func inspect(tree *script.Script, visit func(*script.Send, script.Node)) {
	for _, statement := range tree.Statements {
		if send, ok := statement.(*script.Send); ok && !send.IsGuard() {
			script.Inspect(send, func(node script.Node) bool {
				visit(send, node)
				return true
			})
		}
	}
}

// leastChangeFirst drops the edits that leave the counterexample's run as it
// is, and orders the rest by how many sampled runs they change or break.
func leastChangeFirst(ctx context.Context, session *search.Session, counterexample *explain.Example, fixes []source.Fix) []source.Fix {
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
	samples := slices.Collect(session.Samples(ctx))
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
		if outcome, _ := edited.Run(counterexample.Input); counterexample.Steps == nil && sameRun(outcome, counterexample.Outcome) {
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

func commentsOf(tree *script.Script) (texts []string) {
	for _, comment := range tree.Comments {
		texts = append(texts, comment.Text())
	}
	slices.Sort(texts)
	return texts
}

func sameRun(a, b replay.Outcome) bool {
	return (a.Failure == nil) == (b.Failure == nil) && fmt.Sprint(a.Postings) == fmt.Sprint(b.Postings)
}

// Reorderings gives edits that move a share, so that what rounding leaves over
// lands elsewhere. They are not proved.
func Reorderings(ctx context.Context, session *search.Session, counterexample *explain.Example) []source.Fix {
	tree := session.Program.Script
	var fixes []source.Fix
	inspect(tree, func(_ *script.Send, node script.Node) {
		var shares []source.Span
		switch node := node.(type) {
		case *script.ToShares:
			for _, clause := range node.Clauses {
				shares = append(shares, withComments(clause.Span, tree))
			}
		case *script.FromShares:
			for _, share := range node.Shares {
				shares = append(shares, withComments(share.Span, tree))
			}
		}
		// The official checker wants `remaining` last.
		if last := len(shares) - 1; last >= 0 && endsWithRemaining(node) {
			shares = shares[:last]
		}
		for from := range shares {
			if from > 0 {
				fixes = append(fixes, moved(tree, shares, from, 0, "first"))
			}
			if last := len(shares) - 1; from < last && last > 1 {
				fixes = append(fixes, moved(tree, shares, from, last, "after the others"))
			}
		}
	})
	return leastChangeFirst(ctx, session, counterexample, fixes)
}

func endsWithRemaining(node script.Node) bool {
	if to, ok := node.(*script.ToShares); ok {
		return to.Clauses[len(to.Clauses)-1].Limit == nil
	}
	shares := node.(*script.FromShares).Shares
	return shares[len(shares)-1].Portion == nil
}

func moved(tree *script.Script, shares []source.Span, from, to int, where string) source.Fix {
	fix := source.Fix{Title: "Put the share `" + summary(tree, shares[from]) + "` " + where + ", so that rounding lands elsewhere"}
	step := 1
	if to < from {
		step = -1
	}
	for i := from; i != to; i += step {
		fix.Edits = append(fix.Edits, source.Edit{Span: shares[i], NewText: shares[i+step].Text()})
	}
	fix.Edits = append(fix.Edits, source.Edit{Span: shares[to], NewText: shares[from].Text()})
	return fix
}

// withComments widens a share that has its lines to itself.
func withComments(share source.Span, tree *script.Script) source.Span {
	if !share.File.StartsLine(share.Start) {
		return share
	}
	return share.WithComments(tree.Comments)
}

// summary is a piece of the script on one line, without its comments.
func summary(tree *script.Script, span source.Span) string {
	text, at := "", span.Start
	for _, comment := range tree.Comments {
		if comment.Start >= at && comment.Start < span.End {
			text, at = text+span.File.Text[at:comment.Start]+" ", min(comment.End, span.End)
		}
	}
	return strings.Join(strings.Fields(text+span.File.Text[at:span.End]), " ")
}
