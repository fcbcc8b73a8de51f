package analysis

import (
	"context"
	"iter"
	"slices"

	"github.com/numprove/numprove/props"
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
}

// fixKinds starts with what gives up least: a unit of rounding, then a little
// of the claim, then some inputs, and last what the script does.
var fixKinds = []fixKind{
	{prover.Counterexample, (*Check).shareFixes, 1},
	{prover.Counterexample, (*Check).boundFixes, 1},
	{prover.Counterexample, (*Check).conditionFixes, 2 * maxConditions},
	{prover.Counterexample, (*Check).limitFixes, 2},
	{prover.Unknown, (*Check).hintFixes, 4},
	{prover.Unknown, (*Check).scaleFixes, 1},
}

// Fixes searches for edits that make a property valid, best first. Each was
// applied, parsed and proved. Each kind has twice a property's timeout.
func (c *Check) Fixes(ctx context.Context, verdict Verdict) (fixes []source.Fix, err error) {
	for _, kind := range fixKinds {
		if kind.status != verdict.Status {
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
	session := c.engine.open(&c.engine.searches, c.unit)
	if session.err != nil {
		return nil, session.err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*c.engine.options.Timeout)
	defer cancel()
	before := c.Report()
	err = contain(func() {
		for fix := range kind.propose(c, ctx, session.proving, verdict) {
			if c.mends(ctx, &before, verdict.Name, fix) {
				fixes = append(fixes, fix)
			}
			if len(fixes) == kind.most || ctx.Err() != nil {
				break
			}
		}
	})
	return fixes, err
}

// mends reports whether the edited text proves the named property and takes
// nothing away from the others.
func (c *Check) mends(ctx context.Context, before *Report, name string, fix source.Fix) bool {
	subject := before.edited(fix.Edits)
	editsScript := fix.Edits[0].Span.File == before.Script
	if editsScript {
		subject.Script = before.Script.Apply(fix.Edits)
	}
	edited := c.engine.Load(subject)
	after := edited.Report()
	target := slices.IndexFunc(after.Verdicts, func(v Verdict) bool { return v.Name == name })
	if edited.unit == nil || len(after.Verdicts) != len(before.Verdicts) || target < 0 {
		return false
	}
	session, property := c.engine.open(&c.engine.searches, edited.unit), after.Verdicts[target].Property
	// A bare search refutes most edits on a sample, with no example to shrink.
	if session.err != nil || editsScript && !session.proving.Search(ctx, prover.GoalOf(property)).None {
		return false
	}
	result := session.prove(ctx, property)
	if result.Status != prover.Valid || result.Vacuous || len(result.Warnings) > 0 ||
		editsScript && !repair.MovesMoney(ctx, session.proving, property) {
		return false
	}
	sameInputs := edited.unit.key == c.unit.key
	if !sameInputs {
		survey := session.survey(ctx)
		if len(survey.Conflict) > 0 || len(survey.Warnings) > 0 ||
			before.Survey.Success == prover.Reachable && survey.Success != prover.Reachable {
			return false
		}
	}
	for i, was := range before.Verdicts {
		other := after.Verdicts[i]
		if i == target || sameInputs && !editsLet(c.unit, fix) {
			continue
		}
		if was.pending() {
			was.Result = c.engine.open(&c.engine.searches, c.unit).prove(ctx, was.Property)
		}
		if was.Grade() != Passed && !couldBeEmptied(was) {
			continue
		}
		other.Result = session.prove(ctx, other.Property)
		if was.Grade() == Passed && other.Grade() != Passed || couldBeEmptied(was) && !showsSomething(other) {
			return false
		}
	}
	return ctx.Err() == nil
}

func editsLet(u *unit, fix source.Fix) bool {
	return slices.ContainsFunc(u.spec.Lets, func(let *props.Let) bool {
		return slices.ContainsFunc(fix.Edits, func(edit source.Edit) bool { return touches(let.Span, edit.Span) })
	})
}

// couldBeEmptied reports whether one more assumption could make the verdict
// vacuous or impossible, when it is not already.
func couldBeEmptied(v Verdict) bool {
	if v.Property.Find {
		return v.Status != prover.Impossible
	}
	return v.Property.Formula.Premise() != nil && !v.Vacuous
}

// showsSomething reports whether some input is known to meet the premise or the find.
func showsSomething(v Verdict) bool {
	return v.Example != nil || v.Grade() == Passed && len(v.Warnings) == 0
}
