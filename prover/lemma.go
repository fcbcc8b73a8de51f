package prover

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/prover/trigger"
)

// Assuming gives a session on the same runs whose assumptions have other hints.
func (s *Session) Assuming(assumptions []*props.Assumption) *Session {
	spec := *s.Spec
	spec.Assumptions = assumptions
	other := s.open(s.cast, &spec)
	other.Program = s.Program
	other.named, other.model, other.samples = s.named, s.model, s.samples
	return other
}

// Plan gives the triggers of the assumptions' quantifiers.
func (s *Session) Plan() trigger.Plan { return s.plan() }

// Lemmas proves a property's asserts in order, and gives the formulas of those that hold.
func (s *Session) Lemmas(ctx context.Context, property *props.Property) (lemmas []*props.Expr, results []Result) {
	binders, _ := property.Formula.Outermost()
	for _, assert := range property.Asserts {
		result := Result{Status: Valid}
		if !s.isInstance(assert.Formula) {
			result = s.settle(ctx, &props.Property{Formula: props.Quantify("forall", binders, assert.Formula)}, lemmas)
		}
		if results = append(results, result); result.Status == Valid {
			lemmas = append(lemmas, assert.Formula)
		}
	}
	return lemmas, results
}

func (s *Session) isInstance(claim *props.Expr) bool {
	return slices.ContainsFunc(s.assumptions, func(assumption *props.Expr) bool { return trigger.IsInstance(assumption, claim) })
}

// GoalWith is GoalOf, helped by lemmas that are true for all values of the
// property's outermost variables.
func GoalWith(property *props.Property, lemmas []*props.Expr) Goal {
	if len(lemmas) == 0 {
		return GoalOf(property)
	}
	binders, body := property.Formula.Outermost()
	if property.Find {
		return Goal{True: []*props.Expr{property.Formula}}.And(props.Quantify("forall", binders, props.Conjunction(lemmas)))
	}
	return Goal{False: []*props.Expr{props.Quantify("forall", binders, props.Operate("=>", props.Conjunction(lemmas), body))}}
}

// mentioning is a formula that is true, but brings the terms of others into a query.
func mentioning(formulas ...*props.Expr) *props.Expr {
	return props.Operate("or", props.Call("true", props.Bool), props.Conjunction(formulas))
}

// Translate gives the terms of formulas about the same arbitrary values of some variables.
func (s *Session) Translate(variables []*props.Binder, formulas ...*props.Expr) []*term.Term {
	return s.model().scene.NewQuery(nil, encode.Matching{}).Formulas(variables, formulas)
}
