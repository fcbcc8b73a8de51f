package engine

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
)

// An example is chosen again, once all verdicts are in, if it starts from balances that the ledger's
// invariants rule out. So no verdict waits for the other scripts, and none is cached by them.

// startsAnywhere is true of a verdict whose example some invariant may rule out.
func (c *Check) startsAnywhere(v Verdict) bool {
	return v.Example != nil && !v.IsInvariant && !v.Unit.Spec.FromEmpty && (c.empty != nil || c.closed)
}

func (c *Check) exampleKey(v Verdict) kernel.Key { return v.Key.With("example").And(c.system) }

// recallExamples reports whether none is left to choose.
func (c *Check) recallExamples() (all bool) {
	all = true
	for i, v := range c.report.Verdicts {
		if !c.startsAnywhere(v) {
			continue
		} else if chosen, known := c.Engine.cache.result(c.exampleKey(v), v.Unit.Runs); known {
			c.report.Verdicts[i].Example = chosen.Example
		} else {
			all = false
		}
	}
	return all
}

func (s *schedule) startExamples(ctx context.Context) {
	open := slices.DeleteFunc(s.Report().Verdicts, func(v Verdict) bool {
		if !s.startsAnywhere(v) {
			return true
		}
		_, known := s.Engine.cache.Recall(s.exampleKey(v))
		return known
	})
	if len(open) == 0 || ctx.Err() != nil {
		return
	}
	invariants, lasting := s.invariantsFor()
	for _, v := range open {
		s.start(ctx, &s.running, func(ctx context.Context) {
			chosen := v.Result
			doubt := s.attempt(func() {
				if v.startsOutside(invariants) {
					session := *s.Of[v.Unit]
					session.Invariants = invariants
					chosen = prover.Once(ctx, s.Engine.cache, v.Key.With("example").WithFormulas(invariants...), func() prover.Result {
						return prover.Prove(ctx, &session, v.Property)
					})
				}
			})
			if ctx.Err() != nil || doubt.Cause != "" || chosen.Status() != v.Status() {
				return
			} else if lasting {
				s.Engine.cache.Remember(s.exampleKey(v), chosen)
			}
			s.update(func(r *Report) {
				if i := slices.IndexFunc(r.Verdicts, func(other Verdict) bool { return other.Property == v.Property && other.Unit == v.Unit }); i >= 0 {
					r.Verdicts[i].Example = v.Unit.Runs.example(chosen.Example)
				}
			})
		})
	}
}

func (v Verdict) startsOutside(invariants []*props.Expr) bool {
	return slices.ContainsFunc(invariants, func(e *props.Expr) bool { return !explain.Allows(v.Example.Input, e) })
}

// invariantsFor gives the written ones that are proved, and the signs that an audit would try. Proving those
// can take far longer than the verdicts did, and a wrong one only narrows the choice of an example.
// They are lasting unless another try may prove more.
func (s *schedule) invariantsFor() (invariants []*props.Expr, lasting bool) {
	report := s.Peek()
	proved := report.provedInvariants()
	for _, written := range s.Parsed.Invariants {
		if proved[written.Name] {
			invariants = append(invariants, s.empty.Spec.Invariant(written.Name).Before)
		}
	}
	lasting = !slices.ContainsFunc(report.Verdicts, func(v Verdict) bool { return v.IsInvariant && v.Transient })
	if !s.closed || report.partial || slices.ContainsFunc(s.Members, func(m *Member) bool { return m.Unit == nil || m.IsIR }) {
		return invariants, lasting
	}
	doubt := s.attempt(func() { invariants = append(invariants, audit.Signs(s.ledgerOf(s.Members, true, nil).Scripts)...) })
	return invariants, lasting && doubt.Cause == ""
}
