package prover

import (
	"context"
	"slices"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/smt"
)

// GoalOf describes a counterexample of a prop, or a witness of a find.
func GoalOf(property *props.Property) Goal {
	if property.Find {
		return Goal{True: []*props.Expr{property.Formula}}
	}
	return Goal{False: []*props.Expr{property.Formula}}
}

// Prove gives the verdict on a property of the session's spec.
func (s *Session) Prove(ctx context.Context, property *props.Property) Result {
	start := time.Now()
	ctx, cancel := s.timed(ctx)
	defer cancel()
	result := s.decide(ctx, property)
	result.Duration = time.Since(start)
	return result
}

func (s *Session) decide(ctx context.Context, property *props.Property) Result {
	goal := GoalOf(property)
	finding := s.Search(ctx, goal)
	switch {
	case finding.Trial != nil && property.Find:
		return Result{Status: Witness, Example: s.present(ctx, goal, property.Formula, finding.Trial)}
	case finding.Trial != nil:
		return Result{Status: Counterexample, Example: s.present(ctx, goal, property.Formula, finding.Trial)}
	case !finding.None:
		return finding.Doubt
	case property.Find:
		return Result{Status: Impossible}
	}
	return s.checkPremise(ctx, property)
}

// PremiseOf says that some values of a property's outermost variables meet its
// premise. It is nil for a property that has none.
func PremiseOf(property *props.Property) *props.Expr {
	premise := property.Formula.Premise()
	if binders, _ := property.Formula.Outermost(); premise != nil && len(binders) > 0 {
		return &props.Expr{Kind: props.Binding, Type: props.Bool, Name: "exists", Binders: binders, Args: []*props.Expr{premise}}
	}
	return premise
}

// checkPremise completes the verdict on a property that has been proved.
func (s *Session) checkPremise(ctx context.Context, property *props.Property) Result {
	result := Result{Status: Valid}
	premise := PremiseOf(property)
	if premise == nil {
		return result
	}
	switch finding := s.Search(ctx, Goal{True: []*props.Expr{premise}}); {
	case finding.Doubt.Status == ToolBug:
		return finding.Doubt
	case finding.Reach() == Unreachable:
		result.Vacuous = true
	case finding.Reach() == Undecided:
		result.Warnings = []string{"it may be vacuous: no input that meets its premise was found, as " + finding.Doubt.Reason}
		result.Transient = finding.Doubt.Transient
	}
	return result
}

// Reach takes an input that satisfies every instance made as good enough.
func (f Finding) Reach() Reach {
	switch {
	case f.None:
		return Unreachable
	case f.Trial != nil || f.plausible:
		return Reachable
	}
	return Undecided
}

// Query is the exact question about a property, as a file for any SMT solver:
// "unsat" means that a prop is valid, or that a find is impossible.
func (s *Session) Query(property *props.Property) string {
	_, ground := s.translate(s.matcher(GoalOf(property)))
	return smt.Pose(ground.Formula).Standalone()
}

// Survey says whether the script can succeed and fail, and whether the assumptions conflict.
func (s *Session) Survey(ctx context.Context) Survey {
	ctx, cancel := s.timed(ctx)
	defer cancel()
	var survey Survey
	reach := func(goal Goal) (Reach, string) {
		finding := s.Search(ctx, goal)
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
		goal := Goal{unassumed: true}
		for _, assumption := range set {
			goal.True = append(goal.True, assumption.Formula)
		}
		return s.Search(ctx, goal).None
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
