package encode

import (
	"slices"

	"github.com/numprove/numprove/prover/term"
)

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
		if !t.IsConst() && t.Op != term.OpUnknown {
			cut[t.ID] = term.Unknown(label("summary", t), t.Sort)
			// A fact that was plain from the term has folded away.
			if t.Sort != term.Bool && term.IsNegative(t) == term.False {
				signs = append(signs, term.Le(term.Zero, cut[t.ID]))
			}
		}
	}
	return term.And(append(signs, cut.Apply(term.And(append(slices.Clone(s.Facts), formula)...)))...)
}

// Totals forgets the whole script but for a few facts on each balance that the
// formulas read. Its size does not grow with the script.
func (q *Query) Totals() Summary {
	var s Summary
	for _, run := range q.scene.Runs {
		s.Forgotten = append(s.Forgotten, run.Success)
		for _, h := range q.distinctObserved() {
			sent, received, delta := run.totalSent(exactly(h)), run.totalReceived(exactly(h)), run.delta(exactly(h))
			s.Forgotten = append(s.Forgotten, sent, received, delta)
			s.Facts = append(s.Facts,
				term.Le(term.Zero, sent), term.Le(term.Zero, received), term.Eq(delta, term.Sub(received, sent)),
				term.Or(run.Success, term.And(term.Eq(sent, term.Zero), term.Eq(received, term.Zero))),
				run.floor(h, run.before.balance(h), delta))
		}
	}
	return s
}

// Pulls forgets how much each account that the formulas do not read could give.
func (q *Query) Pulls() Summary {
	s := Summary{Facts: q.Totals().Facts}
	read := map[[4]term.ID]bool{}
	for _, h := range q.observed {
		read[h.key()] = true
	}
	for _, run := range q.scene.Runs {
		for _, p := range run.pulls {
			if read[p.key()] || p.limit == nil || p.unbounded == term.True {
				continue
			}
			s.Forgotten = append(s.Forgotten, p.amount)
			s.Facts = append(s.Facts, term.Le(p.amount, p.limit), term.Le(term.Min(term.Zero, p.limit), p.amount),
				term.Implies(p.unbounded, term.Eq(p.amount, p.limit)))
		}
	}
	return s
}

func (q *Query) distinctObserved() []holding {
	seen := map[[4]term.ID]bool{}
	return slices.DeleteFunc(slices.Clone(q.observed), func(h holding) bool {
		repeated := seen[h.key()]
		seen[h.key()] = true
		return repeated
	})
}

// floor is the fact that each statement hands to the next: a pull never takes a
// balance below its overdraft limit, and nothing else lowers it. Unbounded
// pulls and swaps are exempt, and so is an overdraft after a save, which
// erases debt.
func (r *Run) floor(h holding, before, delta *term.Term) *term.Term {
	if r.freeform || len(r.swaps) > 0 {
		return term.True
	}
	saved := make([]*term.Term, len(r.saves))
	for i, each := range r.saves {
		saved[i] = h.equals(each)
	}
	lowest, unbounded, overdrawn := r.limits(h, before)
	return term.Or(unbounded, term.And(term.Or(saved...), overdrawn), term.Le(lowest, term.Add(before, delta)))
}

// limits gives the lowest that the pulls from a holding allow, and whether any
// of them is unbounded, or allows an overdraft.
func (r *Run) limits(h holding, before *term.Term) (lowest, unbounded, overdrawn *term.Term) {
	var limits []pull
	hits := map[term.ID][]*term.Term{}
	for _, p := range r.pulls {
		key := term.Key(p.overdraft, p.unbounded)
		if hits[key] == nil {
			limits = append(limits, p)
		}
		hits[key] = append(hits[key], h.equals(p.holding))
	}
	lowest, unbounded, overdrawn = before, term.False, term.False
	for _, p := range limits {
		hit := term.Or(hits[term.Key(p.overdraft, p.unbounded)]...)
		lowest = term.Min(lowest, term.If(hit, term.Neg(p.overdraft), before))
		unbounded, overdrawn = term.Or(unbounded, term.And(hit, p.unbounded)), term.Or(overdrawn, term.And(hit, term.IsPositive(p.overdraft)))
	}
	return lowest, unbounded, overdrawn
}

// Cases splits a formula on whether the runs succeed, with the totals that it
// reads laid open to folding. It can be true only if one of the cases can.
func (q *Query) Cases(formula *term.Term) []*term.Term {
	if len(q.scene.Runs) != 1 {
		return []*term.Term{formula}
	}
	run := q.scene.Runs[0]
	succeeds, fails := term.Substitution{run.Success.ID: term.True}, term.Substitution{run.Success.ID: term.False}
	for _, h := range q.distinctObserved() {
		for _, total := range []*term.Term{run.totalSent(exactly(h)), run.totalReceived(exactly(h)), run.delta(exactly(h))} {
			opened := succeeds.Apply(total)
			if opened.Op == term.OpSealed {
				succeeds[total.ID] = opened.Args[0]
			}
		}
	}
	return []*term.Term{term.And(run.Success, succeeds.Apply(formula)), term.And(term.Not(run.Success), fails.Apply(formula))}
}
