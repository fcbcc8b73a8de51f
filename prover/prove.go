package prover

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/smt"
	"github.com/numprove/numprove/prover/search"
)

// Prove gives the verdict on a property of the session's spec.
func Prove(ctx context.Context, s *search.Session, property *props.Property) Result {
	start := time.Now()
	ctx, cancel := s.Timed(ctx)
	defer cancel()
	lemmas, asserts := Lemmas(ctx, s, property)
	result := complete(ctx, s, property, lemmas, settle(ctx, s, property, lemmas))
	result.Asserts, result.Duration = asserts, time.Since(start)
	result.Transient = result.Transient || slices.ContainsFunc(asserts, func(r Result) bool { return r.Transient })
	return result
}

// Conclude gives the verdict on a property from an answer about its goal. An example, unless it is nil, stands in for the answer's trial.
func Conclude(ctx context.Context, s *search.Session, property *props.Property, answer search.Answer, example *explain.Example) Result {
	return complete(ctx, s, property, nil, judge(ctx, s, property, kernel.GoalOf(property), answer, example))
}

func complete(ctx context.Context, s *search.Session, property *props.Property, lemmas []kernel.Lemma, result Result) Result {
	if result.Status() == Valid {
		result = checkPremise(ctx, s, property, lemmas, result)
	}
	result.Relies = relies(s, property)
	return result
}

// Key covers all that Prove's result depends on: the question, and what shapes a proof or an example.
func Key(s *search.Session, property *props.Property) kernel.Key {
	key := s.Key(kernel.GoalOf(property)).With(strconv.FormatBool(isStep(s, property)))
	for _, assert := range property.Asserts {
		key = key.WithFormulas(kernel.Claim(property.Formula, assert.Formula).Formula)
	}
	for _, assumption := range s.Spec.Assumptions {
		key = key.With(assumption.Name)
	}
	for _, fn := range s.Spec.Fns {
		key = key.With(fn.Signature())
	}
	for _, step := range s.Spec.Steps {
		key = key.With(step.Script)
	}
	return key
}

// Lemmas proves a property's asserts in order, and gives those that hold.
func Lemmas(ctx context.Context, s *search.Session, property *props.Property) (lemmas []kernel.Lemma, results []Result) {
	for _, assert := range property.Asserts {
		claim := kernel.Claim(property.Formula, assert.Formula)
		result := Result{}.provedBy(s.Instance(property.Formula, assert.Formula).Proof, s, kernel.GoalOf(claim))
		if !result.Proof.Holds() {
			result = settle(ctx, s, claim, lemmas)
		}
		results = append(results, result)
		if result.Proof.Holds() {
			lemmas = append(lemmas, kernel.Lemma{Formula: assert.Formula, Proof: result.Proof})
		}
	}
	return lemmas, results
}

// settle gives a verdict, but for vacuity.
func settle(ctx context.Context, s *search.Session, property *props.Property, lemmas []kernel.Lemma) Result {
	goal := kernel.GoalOf(property, lemmas...)
	return judge(ctx, s, property, goal, s.Search(ctx, goal), nil)
}

func judge(ctx context.Context, s *search.Session, property *props.Property, goal kernel.Goal, answer search.Answer, example *explain.Example) Result {
	result := Result{Find: property.Find, Doubt: answer.Doubt, Example: example}.provedBy(answer.Proof, s, goal)
	if answer.Trial != nil {
		result = result.shown(s.Across(ctx, goal, answer.Trial), s, goal)
	}
	if answer.Trial != nil && example == nil && (!property.Find || result.Split.IsEven()) {
		result.Example = explain.Plainest(ctx, s, goal, property.Formula, answer.Trial)
	} else if answer.Candidate != nil {
		result.Candidate = explain.Describe(s, answer.Candidate, property.Formula)
	}
	if answer.Trace.Used {
		result.Loops = Loops(s, answer.Trace, DefaultLoopThreshold)
	}
	return result
}

// PremiseOf says that some values of a formula's outermost variables meet its
// premise, and some other conditions. It is nil for a formula that has none.
func PremiseOf(formula *props.Expr, conditions ...*props.Expr) *props.Expr {
	if formula.Premise() == nil {
		return nil
	}
	binders, _ := formula.Outermost()
	return props.Exists.Over(binders, props.Conjunction(append([]*props.Expr{formula.Premise()}, conditions...)))
}

// proofTerms is true on every input, but brings the terms of a property's
// proof into a query, and so its instances. It speaks of the outermost variables.
func proofTerms(s *search.Session, property *props.Property, lemmas []kernel.Lemma) (formulas []*props.Expr) {
	if len(s.Plan()) == 0 {
		return nil
	}
	_, body := property.Formula.Outermost()
	mentioned := []*props.Expr{body}
	for _, assert := range property.Asserts {
		mentioned = append(mentioned, assert.Formula)
	}
	for _, lemma := range lemmas {
		formulas = append(formulas, lemma.Formula)
	}
	return append(formulas, props.Or.Of(props.True.Of(), props.Conjunction(mentioned)))
}

// checkPremise completes the verdict on a property that has been proved.
func checkPremise(ctx context.Context, s *search.Session, property *props.Property, lemmas []kernel.Lemma, result Result) Result {
	premise := PremiseOf(property.Formula, proofTerms(s, property, lemmas)...)
	if premise == nil {
		return result
	}
	switch answer := s.Reach(ctx, kernel.Where(premise)); {
	case answer.Cause == search.ToolBug:
		return Result{Doubt: answer.Doubt}
	case answer.None():
		result.Vacuous = true
	case !answer.Reachable():
		result.Warnings = []string{"it may be vacuous: no input that meets its premise was found, as " + answer.Reason}
		result.Transient = answer.Transient
	}
	return result
}

// Query is the exact question about a property, as a file for any SMT solver:
// "unsat" means that a prop is valid, or that a find is impossible.
func Query(ctx context.Context, s *search.Session, property *props.Property) string {
	return smt.Pose(ctx, s.Pose(ctx, kernel.GoalOf(property, instancesIn(s, property)...)).Grounded().Formula).Standalone()
}

// instancesIn gives the asserts that need no solver.
func instancesIn(s *search.Session, property *props.Property) (instances []kernel.Lemma) {
	for _, assert := range property.Asserts {
		if lemma := s.Instance(property.Formula, assert.Formula); lemma.Proof.Holds() {
			instances = append(instances, lemma)
		}
	}
	return instances
}
