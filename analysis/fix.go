package analysis

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/source"
)

// maxConditions is how many conditions are offered for one property.
const maxConditions = 2

// Fixes searches for edits that make a refuted property valid, best first.
// Each was applied, parsed and proved. The search and the proofs of what it
// finds have one property's timeout each.
func (c *Check) Fixes(ctx context.Context, verdict Verdict) (fixes []source.Fix, err error) {
	if verdict.Status != prover.Counterexample || !c.engine.searches.enter(ctx, 0) {
		return nil, ctx.Err()
	}
	defer c.engine.searches.leave()
	session := c.engine.open(&c.engine.searches, c.unit)
	if session.err != nil {
		return nil, session.err
	}
	err = contain(func() {
		searching, cancel := context.WithTimeout(ctx, c.engine.options.Timeout)
		defer cancel()
		fixes = c.conditionFixes(ctx, verdict, repair.Conditions(searching, session.proving, verdict.Property))
	})
	if err != nil {
		return nil, err
	}
	return fixes, ctx.Err()
}

func (c *Check) conditionFixes(ctx context.Context, verdict Verdict, conditions []string) []source.Fix {
	ctx, cancel := context.WithTimeout(ctx, c.engine.options.Timeout)
	defer cancel()
	before := c.Report()
	var fixes []source.Fix
	offered := 0
	for _, text := range conditions {
		if offered == maxConditions || ctx.Err() != nil {
			break
		}
		condition, diagnostics := props.ParseExpr(source.NewFile("", text))
		if source.HasErrors(diagnostics) {
			continue
		}
		found := len(fixes)
		if fix := premiseFix(verdict.Property, condition); c.mends(ctx, &before, verdict.Name, fix) {
			fixes = append(fixes, fix)
		}
		if verdict.Property.File == before.Props && !mentionsOutcome(condition) {
			if fix := assumeFix(c.unit.spec, c.comments, condition); c.mends(ctx, &before, verdict.Name, fix) {
				fixes = append(fixes, fix)
			}
		}
		if len(fixes) > found {
			offered++
		}
	}
	return fixes
}

// mends reports whether the edited text proves the named property and takes
// nothing away from the others.
func (c *Check) mends(ctx context.Context, before *Report, name string, fix source.Fix) bool {
	edited := c.engine.Load(before.edited(fix.Edits))
	after := edited.Report()
	if edited.unit == nil || len(after.Verdicts) != len(before.Verdicts) {
		return false
	}
	session := c.engine.open(&c.engine.searches, edited.unit)
	target := slices.IndexFunc(after.Verdicts, func(v Verdict) bool { return v.Name == name })
	if target < 0 {
		return false
	}
	result := session.prove(ctx, after.Verdicts[target].Property)
	if result.Status != prover.Valid || result.Vacuous || len(result.Warnings) > 0 {
		return false
	}
	if edited.unit.key == c.unit.key {
		return true // The other properties mean what they did.
	}
	survey := session.survey(ctx)
	if len(survey.Conflict) > 0 || len(survey.Warnings) > 0 ||
		before.Survey.Success == prover.Reachable && survey.Success != prover.Reachable {
		return false
	}
	for i, other := range after.Verdicts {
		if i == target || !couldBeEmptied(before.Verdicts[i]) {
			continue
		}
		if other.Result = session.prove(ctx, other.Property); !showsSomething(other) {
			return false
		}
	}
	return true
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
