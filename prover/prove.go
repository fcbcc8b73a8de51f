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
	lemmas, asserts := s.Lemmas(ctx, property)
	result := s.settle(ctx, property, lemmas)
	if result.Status == Valid {
		result = s.checkPremise(ctx, property, lemmas, result)
	}
	if result.Status == Valid || result.Status == Impossible {
		result = s.checkOlderRuntime(ctx, property, result)
	}
	result.Asserts, result.Relies = asserts, s.relies(property)
	result.Transient = result.Transient || slices.ContainsFunc(asserts, func(r Result) bool { return r.Transient })
	return result
}

// settle gives a verdict, but for vacuity.
func (s *Session) settle(ctx context.Context, property *props.Property, lemmas []*props.Expr) Result {
	goal := GoalWith(property, lemmas)
	finding := s.Search(ctx, goal)
	result := finding.Doubt
	yes, no := Counterexample, Valid
	if property.Find {
		yes, no = Witness, Impossible
	}
	switch {
	case finding.Trial != nil:
		result = Result{Status: yes, Example: s.present(ctx, goal, property.Formula, finding.Trial)}
	case finding.None:
		result = Result{Status: no}
	case finding.candidate != nil:
		result.Candidate = s.describe(finding.candidate, property.Formula)
	}
	if finding.trace.Used {
		result.Loops = s.Loops(finding.trace, DefaultLoopThreshold)
	}
	return result
}

// PremiseOf says that some values of a property's outermost variables meet its
// premise. It is nil for a property that has none.
func PremiseOf(property *props.Property) *props.Expr {
	premise := property.Formula.Premise()
	if premise == nil {
		return nil
	}
	binders, _ := property.Formula.Outermost()
	return props.Quantify("exists", binders, premise)
}

// withTerms says that some values of a property's outermost variables meet a
// condition, in a query with the terms, and so the instances, of its proof.
func withTerms(condition *props.Expr, property *props.Property, lemmas []*props.Expr) *props.Expr {
	binders, body := property.Formula.Outermost()
	parts := append([]*props.Expr{condition, mentioning(body)}, lemmas...)
	return props.Quantify("exists", binders, props.Conjunction(parts))
}

// checkPremise completes the verdict on a property that has been proved.
func (s *Session) checkPremise(ctx context.Context, property *props.Property, lemmas []*props.Expr, result Result) Result {
	premise := PremiseOf(property)
	if premise == nil {
		return result
	}
	if len(s.plan()) > 0 {
		premise = withTerms(property.Formula.Premise(), property, lemmas)
	}
	switch finding := s.Search(ctx, Goal{True: []*props.Expr{premise}, lenient: true}); {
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
	_, ground := s.translate(s.matcher(GoalWith(property, s.instancesIn(property))))
	return smt.Pose(ground.Formula).Standalone()
}

// instancesIn gives the asserts that need no proof.
func (s *Session) instancesIn(property *props.Property) []*props.Expr {
	var instances []*props.Expr
	for _, assert := range property.Asserts {
		if s.isInstance(assert.Formula) {
			instances = append(instances, assert.Formula)
		}
	}
	return instances
}
