package analysis

import (
	"context"
	"iter"
	"slices"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/source"
)

// fixKind is one way to mend a property.
type fixKind struct {
	// status is that of the verdicts that it is for.
	status prover.Status
	// propose yields candidates, best first. None is offered until it is verified.
	propose func(c *Check, ctx context.Context, session *prover.Session, verdict Verdict) iter.Seq[source.Fix]
	// most is how many are offered.
	most int
	// suits says which of those verdicts it is for.
	suits func(Verdict) bool
}

func anyVerdict(Verdict) bool   { return true }
func ofProperty(v Verdict) bool { return !v.invariant }
func ofScript(v Verdict) bool   { return !v.invariant && v.unit.script != nil }

// fixKinds starts with what gives up least: a unit of rounding, then a little
// of the claim, then some inputs, and last what the script does.
var fixKinds = []fixKind{
	{prover.Counterexample, (*Check).shareFixes, 1, ofScript},
	{prover.Counterexample, (*Check).boundFixes, 1, ofProperty},
	{prover.Counterexample, (*Check).conditionFixes, 2 * maxConditions, anyVerdict},
	{prover.Counterexample, (*Check).limitFixes, 2, ofScript},
	{prover.Unknown, (*Check).conditionFixes, 2 * maxConditions, func(v Verdict) bool { return v.OlderRuntime }},
	{prover.Unknown, (*Check).hintFixes, 4, func(v Verdict) bool { return !v.invariant && !v.OlderRuntime }},
	{prover.Unknown, (*Check).scaleFixes, 1, anyVerdict},
}

// Fixes searches for edits that make a property valid, best first. Each was
// applied, parsed and proved. Each kind has twice a property's timeout.
func (c *Check) Fixes(ctx context.Context, verdict Verdict) (fixes []source.Fix, err error) {
	for _, kind := range fixKinds {
		if kind.status != verdict.Status || verdict.unit == nil || !kind.suits(verdict) {
			continue
		}
		found, err := c.fixesOf(ctx, kind, verdict)
		if err != nil {
			return nil, err
		}
		fixes = append(fixes, found...)
	}
	return fixes, ctx.Err()
}

func (c *Check) fixesOf(ctx context.Context, kind fixKind, verdict Verdict) (fixes []source.Fix, err error) {
	if !c.engine.searches.enter(ctx, 0) {
		return nil, ctx.Err()
	}
	defer c.engine.searches.leave()
	s := c.open(&c.engine.searches)
	if s.err != nil {
		return nil, s.err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*c.engine.options.Timeout)
	defer cancel()
	if verdict.goal = s.goalOf(ctx, verdict); verdict.goal == nil {
		return nil, nil
	}
	err = contain(func() {
		for fix := range kind.propose(c, ctx, s.of[verdict.unit], verdict) {
			if fix, ok := placer(verdict.unit.runs).fix(fix); ok && s.mends(ctx, verdict, fix) {
				fixes = append(fixes, fix)
			}
			if len(fixes) == kind.most || ctx.Err() != nil {
				break
			}
		}
	})
	return fixes, err
}

// mends reports whether the edited text proves the target and takes nothing
// away from the others.
func (s *sessions) mends(ctx context.Context, target Verdict, fix source.Fix) bool {
	before := s.Report()
	edited := s.engine.Load(before.edited(fix.Edits)).open(&s.engine.searches)
	after := edited.Report()
	counterparts := make([]int, len(before.Verdicts))
	for i, was := range before.Verdicts {
		if counterparts[i] = slices.IndexFunc(after.Verdicts, was.same); counterparts[i] < 0 {
			return false
		}
	}
	at := slices.IndexFunc(after.Verdicts, target.same)
	if edited.err != nil || at < 0 || after.Verdicts[at].unit == nil {
		return false
	}
	for i, verdict := range after.Verdicts {
		// What was left out for its contradictory assumptions stays out.
		if j := slices.Index(counterparts, i); j < 0 || before.Verdicts[j].unit == nil {
			after.Verdicts[i].unit = nil
		} else if verdict.unit == nil {
			return false
		}
	}
	session, property := edited.of[after.Verdicts[at].unit], after.Verdicts[at].Property
	editsScript := slices.Contains(before.scriptFiles(), fix.Edits[0].Span.File)
	// A bare search refutes most edits on a sample, with no example to shrink.
	if editsScript && !session.Search(ctx, prover.GoalOf(property)).None {
		return false
	}
	result := edited.decide(ctx, after.Verdicts, at)
	if result.Status != prover.Valid || result.Vacuous || len(result.Warnings) > 0 ||
		editsScript && !repair.MovesMoney(ctx, session, property) || !s.stillRuns(ctx, edited) {
		return false
	}
	for i, j := range counterparts {
		if j == at || before.Verdicts[i].unit == nil || before.Verdicts[i].key == after.Verdicts[j].key {
			continue
		}
		was := s.decide(ctx, before.Verdicts, i)
		reworded := was.Property.Text() != after.Verdicts[j].Property.Text()
		if (was.Grade() == Passed || couldBeEmptied(was) || reworded) && isWorse(edited.decide(ctx, after.Verdicts, j), was) {
			return false
		}
	}
	return ctx.Err() == nil
}

// decide gives one of the verdicts, which it proves in place if need be.
func (s *sessions) decide(ctx context.Context, verdicts []Verdict, i int) Verdict {
	switch v := &verdicts[i]; {
	case !v.pending():
	case v.invariant:
		s.proveInvariants(ctx, verdicts, false)
	default:
		v.Result = s.prove(ctx, v.unit, v.Property, v.key)
	}
	return verdicts[i]
}

// stillRuns reports whether each unit that an edit changed can succeed if it could before.
func (s *sessions) stillRuns(ctx context.Context, edited *sessions) bool {
	for _, was := range s.units {
		i := slices.IndexFunc(edited.units, func(u *unit) bool { return u.name == was.name })
		if i < 0 {
			return false
		}
		if edited.units[i].key == was.key {
			continue
		}
		before, after := s.survey(ctx, was), edited.survey(ctx, edited.units[i])
		if len(before.Conflict) == 0 && (len(after.Conflict) > 0 || len(after.Warnings) > 0 ||
			before.Success == prover.Reachable && after.Success != prover.Reachable) {
			return false
		}
	}
	return true
}

func isWorse(now, was Verdict) bool {
	return was.Grade() == Passed && now.Grade() != Passed || now.Vacuous && !was.Vacuous || couldBeEmptied(was) && !showsSomething(now)
}

// couldBeEmptied reports whether one more assumption could make the verdict
// vacuous or impossible, when it is not already.
func couldBeEmptied(v Verdict) bool {
	if v.Property.Find {
		return v.Status != prover.Impossible
	}
	return !v.invariant && v.Property.Formula.Premise() != nil && !v.Vacuous
}

// showsSomething reports whether some input is known to meet the premise or the find.
func showsSomething(v Verdict) bool {
	return v.Example != nil || v.Grade() == Passed && len(v.Warnings) == 0
}
