package model

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// Ledger 2's interpreter does not refuse a negative share. A send that may have
// one is signed: its amounts can be negative, and can leave funds in the queue
// for later sends. Only a negative posting then stops the run.

// hasNegativeShare reports whether a source or destination may have one.
func hasNegativeShare(root script.Node) (found bool) {
	script.Inspect(root, func(node script.Node) bool {
		switch node := node.(type) {
		case *script.FromShares:
			found = found || mayBeNegative(node.Portions())
		case *script.ToShares:
			found = found || mayBeNegative(script.Limits(node.Clauses))
		}
		return !found
	})
	return found
}

func mayBeNegative(portions []script.Expr) bool {
	most, hasRemaining := num.Num{}, false
	for _, e := range portions {
		value, known := greatest(e)
		if e != nil && !known {
			return true
		}
		most, hasRemaining = most.Add(value), hasRemaining || e == nil
	}
	return hasRemaining && most.Cmp(num.Int(1)) > 0
}

// greatest bounds a portion or a number that is known not to be negative.
func greatest(e script.Expr) (_ num.Num, known bool) {
	switch e := e.(type) {
	case *script.Percent:
		return num.FromRat(e.Value), true
	case *script.Variable:
		if e.Decl.Origin == nil || e.Decl.Meta() != nil {
			// A portion that a program writes into the text has no bound.
			return num.Int(1), e.Decl.Splice == nil
		}
		return greatest(e.Decl.Origin)
	case *script.Binary:
		above, isAbove := e.Left.(*script.Number)
		if below, isBelow := e.Right.(*script.Number); isAbove && isBelow {
			return num.FromInt(above.Value).Quo(num.FromInt(below.Value)), true
		}
	}
	return num.Num{}, false
}

// holdSigned moves what was pulled from the engine's queue to the one that can outlive the send.
func (in *interpreter) holdSigned() {
	for i, f := range in.queue {
		in.held = append(in.held, part{Holding{f.account, Named(in.sources[i].color)}, f.left, term.Not(term.Eq(f.left, term.Zero))})
	}
	in.noteSources()
	in.held, in.queue = in.held.merged(), nil
}

// sendSigned is the engine's send for amounts and parts of any sign.
func (in *interpreter) sendSigned(to *Value, amount *term.Term) {
	for i, p := range in.held {
		made := term.And(p.there, term.Not(term.Eq(amount, term.Zero)))
		share := term.When(made, term.Min(p.amount, amount))
		in.held[i].amount, in.held[i].there = short(term.Sub(p.amount, share)), brief(term.And(p.there, term.Not(term.And(made, term.Le(p.amount, amount)))))
		amount = short(term.Sub(amount, share))
		from := in.holding(p.Account, in.colored(p.Asset.Name))
		if to == nil {
			in.spendable.add(from, share)
			in.changed(from, made)
			continue
		}
		in.post(from, *to, share)
		in.credit(Holding{*to, from.Asset}, share)
		in.changed(Holding{*to, from.Asset}, made)
		in.notePosting(p.Account, *to, made)
		in.unpostable = append(in.unpostable, Failure{props.OtherFailure, term.And(made, term.Or(term.IsNegative(share), term.Not(isAsset(from.Asset)))), in.statement})
	}
}
