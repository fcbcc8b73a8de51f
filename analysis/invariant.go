package analysis

import (
	"context"
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/invariant"
)

// addInvariants lists, for each invariant, the empty ledger and then each script.
func (c *Check) addInvariants() {
	// Each verdict depends on all the scripts, through the invariants that help it and its history.
	system := c.empty.withInvariants().with(strconv.FormatBool(c.partial))
	for _, m := range c.members {
		if system = system.with(m.name); m.unit != nil {
			system = system.and(m.unit.key)
		}
	}
	for _, checked := range c.empty.spec.Invariants {
		written := slices.IndexFunc(c.file.Invariants, func(d *props.Let) bool { return d.Span == checked.Span })
		if slices.ContainsFunc(c.members, func(m *member) bool {
			return m.unit != nil && !slices.ContainsFunc(m.unit.spec.Invariants, func(own *props.Invariant) bool { return own.Name == checked.Name })
		}) {
			continue
		}
		add := func(owner string, u *unit) {
			name := owner + "." + checked.Name
			verdict := Verdict{
				Name: name, Property: &props.Property{Decl: checked.Decl, Formula: c.file.Invariants[written].Value},
				Runtime: c.report.Runtime, unit: u, invariant: true, key: system.with(name),
			}
			if u != c.empty {
				verdict.Script = owner
			}
			if u == nil {
				verdict.Result = unchecked(owner + " has errors")
			} else {
				verdict.Result, _ = c.engine.cache.result(verdict.key, c.members)
			}
			c.report.Verdicts = append(c.report.Verdicts, verdict)
		}
		add(emptyLedger, c.empty)
		for _, m := range c.members {
			add(m.name, m.unit)
		}
	}
}

// unchecked keeps an invariant from looking proved when a script was left out.
func unchecked(why string) prover.Result {
	return prover.Result{Status: prover.Unknown, Reason: why + ", so it is not known to keep this invariant"}
}

// proveInvariants decides, in place, the verdicts on invariants, which stand or fall together.
// Only those that are shown need histories.
func (s *sessions) proveInvariants(ctx context.Context, verdicts []Verdict, histories bool) {
	var units []*unit
	lasting := histories
	system := invariant.System{Empty: s.of[s.empty], Incomplete: s.partial}
	for _, m := range s.members {
		if m.unit != nil && slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.invariant && v.unit == m.unit }) {
			units, system.Scripts = append(units, m.unit), append(system.Scripts, invariant.Script{Name: m.name, Session: s.of[m.unit]})
		} else {
			// The keys do not say that a script was left out for its assumptions.
			system.Incomplete, lasting = true, lasting && m.unit == nil
		}
	}
	if !histories && s.err == nil {
		// Histories are looked for in this session's time.
		system.Empty = s.empty.open(&prover.Prover{Pool: system.Empty.Pool})
	}
	unitOf := func(script int) *unit {
		if script == invariant.EmptyLedger {
			return s.empty
		}
		return units[script]
	}
	step := func(ctx context.Context, script int, property *props.Property) prover.Result {
		u, result := unitOf(script), prover.Result{Status: prover.Unknown, Transient: true}
		s.gate.use(ctx, s.gate.await(ctx, s.claim), func(ctx context.Context) {
			result = s.prove(ctx, u, property, u.withInvariants().with(property.Formula.String()))
		})
		return result
	}
	var found []invariant.Verdict
	var failure prover.Result
	if s.err != nil {
		failure = s.unsolved()
	} else if err := contain(func() { found = invariant.Prove(ctx, system, step) }); err != nil {
		failure = crashed(err)
	} else if ctx.Err() != nil {
		// The steps that were never begun have no property.
		found, failure = nil, prover.Result{Status: prover.Unknown, Reason: context.Cause(ctx).Error(), Transient: true}
	}
	// A doubt about one step can change what helps the others.
	lasting = lasting && ctx.Err() == nil && !slices.ContainsFunc(found, func(v invariant.Verdict) bool { return v.Result.Transient })
	for i := range verdicts {
		v := &verdicts[i]
		if !v.invariant || v.unit == nil {
			continue
		}
		v.Result = failure
		for _, each := range found {
			if unitOf(each.Script) == v.unit && each.Property.Span == v.Property.Span {
				v.Result, v.goal = placer(s.members).preferring(v.Script).result(each.Result), each.Property
			}
		}
		if lasting {
			s.engine.cache.addResult(v.key, s.members, v.Result)
		}
	}
}

// goalOf gives what is proved for a verdict, or nil if there is no solver to find it out.
func (s *sessions) goalOf(ctx context.Context, verdict Verdict) *props.Property {
	if verdict.goal != nil || verdict.unit == nil {
		return verdict.goal
	}
	verdicts := s.Report().Verdicts
	s.proveInvariants(ctx, verdicts, false)
	if i := slices.IndexFunc(verdicts, verdict.same); i >= 0 {
		return verdicts[i].goal
	}
	return nil
}
