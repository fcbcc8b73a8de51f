package repair

import (
	"strings"

	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Reorderings gives edits that move a share, so that what rounding leaves over
// lands elsewhere. They are not proved.
func Reorderings(session *search.Session, counterexample *explain.Example) []source.Fix {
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
	return leastChangeFirst(session, counterexample, fixes)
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
