package engine

import (
	"context"
	"slices"
	"strconv"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// addInvariants lists, for each invariant, the empty ledger and then each script.
func (c *Check) addInvariants() {
	// Each verdict depends on all the scripts, through the invariants that help it and its history.
	system := kernel.Key{}.With(strconv.FormatBool(c.report.partial))
	owners := append([]*Member{{Script: project.Script{Name: props.EmptyLedger}, Unit: c.empty}}, c.Members...)
	for _, m := range owners {
		system = system.With(m.Name)
		if m.Unit != nil {
			system = system.With(string(m.Unit.Key[:]))
			for _, invariant := range m.Unit.Spec.Invariants {
				system = system.With(invariant.Name).WithFormulas(invariant.Before)
			}
		}
	}
	for _, written := range c.Parsed.Invariants {
		if slices.ContainsFunc(owners, func(m *Member) bool { return m.Unit != nil && m.Unit.Spec.Invariant(written.Name) == nil }) {
			continue
		}
		for _, m := range owners {
			name := m.Name + "." + written.Name
			verdict := Verdict{
				Name: name, Property: &props.Property{Decl: written.Decl, Formula: written.Value},
				Runtimes: c.report.Runtimes, Unit: m.Unit, IsInvariant: true, Key: system.With(m.Name, written.Name),
			}
			if m.Unit != c.empty {
				verdict.Script = m.Name
			}
			if m.Program != nil {
				verdict.Runtimes = m.Program.Runtimes
			}
			verdict.Result, _ = c.Engine.cache.result(verdict.Key, c.Members)
			if m.Unit == nil {
				verdict.Result = unchecked(m.Name + " has errors")
			}
			c.report.Verdicts = append(c.report.Verdicts, verdict)
		}
	}
}

// unchecked keeps an invariant from looking proved when a script was left out.
func unchecked(why string) prover.Result {
	return prover.Undecided(why + ", so it is not known to keep this invariant")
}

// proveInvariants decides, in place, the verdicts on invariants, which stand or fall together.
// Only those that are shown need histories.
func (s *Sessions) proveInvariants(ctx context.Context, verdicts []Verdict, histories bool) {
	lasting, units := histories, map[*search.Session]*Unit{s.Of[s.empty]: s.empty}
	ledger := invariant.Ledger{Empty: s.Of[s.empty], Incomplete: s.report.partial, Histories: histories}
	for _, m := range s.Members {
		if m.Unit != nil && slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.IsInvariant && v.Unit == m.Unit }) {
			units[s.Of[m.Unit]], ledger.Scripts = m.Unit, append(ledger.Scripts, invariant.Script{Name: m.Name, Session: s.Of[m.Unit]})
		} else {
			// The keys do not say that a script was left out for its assumptions.
			ledger.Incomplete, lasting = true, lasting && m.Unit == nil
		}
	}
	var found map[string][]invariant.Verdict
	doubt := s.attempt(func() {
		found = invariant.Prove(ctx, ledger, func(ctx context.Context, session *search.Session, property *props.Property) (result prover.Result) {
			s.gate.use(ctx, s.gate.await(ctx, s.claim), func(ctx context.Context) { result = s.prove(ctx, units[session], property) })
			return result
		})
	})
	if ctx.Err() != nil {
		found, doubt = nil, search.Interrupted(ctx)
	}
	for _, own := range found {
		// A doubt about one step can change what helps the others.
		lasting = lasting && !slices.ContainsFunc(own, func(v invariant.Verdict) bool { return v.Result.Transient })
	}
	for i := range verdicts {
		v := &verdicts[i]
		if !v.IsInvariant || v.Unit == nil {
			continue
		}
		v.Result = prover.Result{Doubt: doubt}
		for _, each := range found[v.Property.Name] {
			if units[each.Session] == v.Unit {
				v.Result, v.Goal = s.Members.preferring(v.Script).result(each.Result), each.Property
			}
		}
		if lasting {
			s.Engine.cache.addResult(v.Key, s.Members, v.Result)
		}
	}
}

// noteUnproved marks the proofs that take an invariant for granted which is not proved itself.
func (r *Report) noteUnproved() {
	proved := map[string]bool{}
	for _, v := range r.Verdicts {
		if held, seen := proved[v.Property.Name]; v.IsInvariant {
			proved[v.Property.Name] = (held || !seen) && v.Proof.Holds() && !r.partial
		}
	}
	for i, v := range r.Verdicts {
		if len(proved) == 0 || !v.Proof.Holds() {
			continue
		}
		formulas := []*props.Expr{v.Property.Formula}
		for _, assumption := range v.Unit.Spec.Assumptions {
			formulas = append(formulas, assumption.Formula)
		}
		props.Walk(props.Conjunction(formulas), func(e *props.Expr) bool {
			if e.Invariant != "" && !proved[e.Invariant] && !slices.Contains(r.Verdicts[i].Unproved, e.Invariant) {
				r.Verdicts[i].Unproved = append(r.Verdicts[i].Unproved, e.Invariant)
			}
			return true
		})
	}
}

// GoalOf gives what is proved for a verdict, or nil if there is no solver to find it out.
func (s *Sessions) GoalOf(ctx context.Context, verdict Verdict) *props.Property {
	if verdict.Goal != nil || verdict.Unit == nil {
		return verdict.Goal
	}
	verdicts := s.Report().Verdicts
	s.proveInvariants(ctx, verdicts, false)
	if i := slices.IndexFunc(verdicts, verdict.SameQuestion); i >= 0 {
		return verdicts[i].Goal
	}
	return nil
}
