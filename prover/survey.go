package prover

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
)

// proofTerms is true on every input, and brings in the instances of every proof.
func (s *Session) proofTerms() []*props.Expr {
	var formulas []*props.Expr
	for _, property := range s.Spec.Properties {
		if len(s.plan()) == 0 || property.Broken {
			continue
		}
		terms := s.instancesIn(property)
		for _, assert := range property.Asserts {
			terms = append(terms, mentioning(assert.Formula))
		}
		// The ledger may hold nothing for a variable to range over, so the terms are offered and not required.
		binders, body := property.Formula.Outermost()
		general := props.Conjunction(append(terms, mentioning(body)))
		if slices.ContainsFunc(binders, func(b *props.Binder) bool { return b.Type != props.Int }) {
			formulas = append(formulas, props.Operate("or",
				props.Quantify("exists", binders, general), props.Quantify("forall", binders, props.Call("false", props.Bool))))
		} else {
			formulas = append(formulas, props.Quantify("exists", binders, general))
		}
	}
	return formulas
}

// Survey says whether the script can succeed and fail, and whether the assumptions conflict.
func (s *Session) Survey(ctx context.Context) Survey {
	ctx, cancel := s.timed(ctx)
	defer cancel()
	var survey Survey
	reach := func(goal Goal) (Reach, string) {
		goal.lenient = true
		finding := s.Search(ctx, goal.And(s.proofTerms()...))
		survey.Transient = survey.Transient || finding.Doubt.Transient
		return finding.Reach(), finding.Doubt.Reason
	}
	success := []*props.Expr{s.Read("success")}
	var why string
	survey.Success, why = reach(Goal{True: success})
	survey.Failure, _ = reach(Goal{False: success})
	if len(s.assumptions) == 0 || survey.Success == Reachable || survey.Failure == Reachable {
		return survey
	}
	if consistent, _ := reach(Goal{}); consistent == Unreachable || survey.Success == Unreachable && survey.Failure == Unreachable {
		survey.Conflict = s.smallestConflict(ctx)
	} else if consistent == Undecided {
		survey.Warnings = []string{"the assumptions may contradict each other: no input that meets them was found, as " + why}
	}
	return survey
}

// smallestConflict drops each assumption that the contradiction does not need,
// and then looks for one or two others that would do.
func (s *Session) smallestConflict(ctx context.Context) []*props.Assumption {
	conflicts := func(set ...*props.Assumption) bool {
		goal := Goal{unassumed: true, lenient: true}
		for _, assumption := range set {
			goal.True = append(goal.True, assumption.Formula)
		}
		// An instance of an assumption that is left out must go with it.
		return s.Search(ctx, goal.And(s.Assuming(set).proofTerms()...)).None
	}
	all := s.Spec.Assumptions
	conflict := slices.Clone(all)
	for i := len(conflict) - 1; i >= 0; i-- {
		if without := slices.Delete(slices.Clone(conflict), i, i+1); conflicts(without...) {
			conflict = without
		}
	}
	for _, one := range all {
		if len(conflict) > 1 && conflicts(one) {
			return []*props.Assumption{one}
		}
	}
	for i, one := range all {
		for _, other := range all[i+1:] {
			if len(conflict) > 2 && conflicts(one, other) {
				return []*props.Assumption{one, other}
			}
		}
	}
	return conflict
}
