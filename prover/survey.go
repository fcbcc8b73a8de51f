package prover

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// Reach says whether some input that meets the assumptions has an outcome.
type Reach int

// The answers.
const (
	MaybeReachable Reach = iota
	Reachable
	Unreachable
)

// Survey is what holds of a script and its assumptions, whatever the properties.
type Survey struct {
	Success, Failure Reach
	// Conflict is a smallest set of assumptions that no input meets. With one,
	// the properties are not to be proved.
	Conflict []*props.Assumption
	// Warnings are as in Result.
	Warnings []string
	// Doubt is why an outcome may or may not be reachable.
	search.Doubt
}

// anyInput is met by every input, and brings in the instances of every proof.
func anyInput(s *search.Session) (goal kernel.Goal) {
	for _, property := range s.Spec.Properties {
		if len(s.Plan()) == 0 || property.Broken {
			continue
		}
		binders, _ := property.Formula.Outermost()
		terms := props.Exists.Over(binders, props.Conjunction(proofTerms(s, property, instancesIn(s, property))))
		// The ledger may hold nothing for a variable to range over, so the terms are offered and not required.
		if slices.ContainsFunc(binders, (*props.Binder).OverLedger) {
			terms = props.Or.Of(terms, props.Forall.Over(binders, props.False.Of()))
		}
		goal = goal.And(terms)
	}
	return goal
}

// SurveyKey covers all that a survey depends on.
func SurveyKey(s *search.Session) kernel.Key { return s.Key(anyInput(s)) }

// Inspect says whether the script can succeed and fail, and whether the assumptions conflict.
func Inspect(ctx context.Context, s *search.Session) Survey {
	ctx, cancel := s.Timed(ctx)
	defer cancel()
	var survey Survey
	reach := func(formulas ...*props.Expr) Reach {
		answer := s.Reach(ctx, kernel.Where(formulas...).And(anyInput(s).True...))
		switch {
		case answer.None():
			return Unreachable
		case answer.Reachable():
			return Reachable
		case !survey.Transient:
			survey.Doubt = answer.Doubt
		}
		return MaybeReachable
	}
	survey.Success, survey.Failure = reach(props.Success.Of()), reach(props.Fails.Of())
	if len(s.Assumptions) == 0 || survey.Success == Reachable || survey.Failure == Reachable {
		return survey
	}
	if consistent := reach(); consistent == Unreachable || survey.Success == Unreachable && survey.Failure == Unreachable {
		survey.Conflict = smallestConflict(ctx, s)
	} else if consistent == MaybeReachable {
		survey.Warnings = []string{"the assumptions may contradict each other: no input that meets them was found, as " + survey.Reason}
	}
	return survey
}

// smallestConflict drops each assumption that the contradiction does not need,
// and then looks for one or two others that would do.
func smallestConflict(ctx context.Context, s *search.Session) []*props.Assumption {
	conflicts := func(set []*props.Assumption) bool {
		fewer := s.Assuming(set)
		return fewer.Reach(ctx, anyInput(fewer)).None()
	}
	all := s.Spec.Assumptions
	conflict := search.Fewest(all, conflicts)
	for i := range all {
		if len(conflict) > 1 && conflicts(all[i:i+1]) {
			return all[i : i+1]
		}
	}
	for i, one := range all {
		for _, other := range all[i+1:] {
			if two := []*props.Assumption{one, other}; len(conflict) > 2 && conflicts(two) {
				return two
			}
		}
	}
	return conflict
}
