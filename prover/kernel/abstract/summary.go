// Package abstract weakens a formula so that it is quicker to refute. Each step says why it is sound.
package abstract

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
)

// Reads is some runs, with the balances whose totals a formula reads.
type Reads struct {
	Runs     model.Ledger
	Observed []model.Holding
}

// Summary forgets how some terms are computed, and keeps facts about them.
// The facts are true of the exact terms, so a proof with them is a proof.
type Summary struct {
	Forgotten []*term.Term
	Facts     []*term.Term
}

// Apply gives a formula that follows from the original.
func (s Summary) Apply(formula *term.Term) *term.Term {
	cut, signs := term.Substitution{}, []*term.Term{}
	for _, t := range s.Forgotten {
		if !t.IsConst() && t.Op() != term.OpUnknown {
			cut[t.ID()] = term.Unknown(model.Label("summary", t), t.Sort())
			// A fact that was plain from the term has folded away.
			if t.Sort() != term.Bool && term.IsNegative(t) == term.False {
				signs = append(signs, term.Le(term.Zero, cut[t.ID()]))
			}
		}
	}
	return term.And(append(signs, cut.Apply(term.And(append(slices.Clone(s.Facts), formula)...)))...)
}

// Totals forgets the whole script but for a few facts on each balance that the
// formulas read. Its size does not grow with the script.
func (r Reads) Totals() Summary {
	var s Summary
	for _, run := range r.Runs {
		s.Forgotten = append(s.Forgotten, run.Success)
		for _, h := range r.Observed {
			sent, received, delta := run.TotalSent(model.Exactly(h)), run.TotalReceived(model.Exactly(h)), run.Delta(model.Exactly(h))
			s.Forgotten = append(s.Forgotten, sent, received, delta)
			s.Facts = append(s.Facts,
				term.Le(term.Zero, sent), term.Le(term.Zero, received), term.Eq(delta, term.Sub(received, sent)),
				term.Or(run.Success, term.And(term.Eq(sent, term.Zero), term.Eq(received, term.Zero))),
				run.Floor(h, run.Before.Balance(h), delta))
		}
	}
	return s
}
