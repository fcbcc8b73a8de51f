package speculate

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/prover/search"
)

// Bounds on the search for hints.
const (
	maxAsserts = 6
	maxSeeds   = 12
)

// Hints searches for the smallest hints that prove an undecided property, best first.
func Hints(ctx context.Context, session *search.Session, property *props.Property) []Hint {
	if property.Find || len(session.Plan()) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*session.Timeout)
	defer cancel()
	s := newSubject(ctx, session, property)
	before := s.try(ctx, change{})
	if before.Proved {
		return nil
	}
	var hints []Hint
	offer := func(c change) {
		if len(c.instances)+len(c.attributes) > 0 {
			hints = append(hints, s.hint(c))
		}
	}
	offer(s.findBlock(ctx, before))
	offer(s.findInstances(ctx))
	offer(s.findTriggers(ctx, before))
	return hints
}

// findInstances proves the property with far more instances than its triggers
// make, and keeps those that the proof needs.
func (s *subject) findInstances(ctx context.Context) change {
	goal := kernel.GoalOf(s.property).Given(s.lemmas)
	widened := goal
	widened.Widened = true
	seeded := widened
	seeded.Seeds = s.seeds()
	for _, goal := range []kernel.Goal{widened, seeded} {
		wide := s.attempt(ctx, s.session, goal)
		if !wide.Proved {
			continue
		}
		// Instances that cannot be written down have to come from the triggers.
		var nameless, nameable []*ground.Instance
		for _, instance := range wide.Trace.Made {
			if s.canName(wide.claim(instance)) {
				nameable = append(nameable, instance)
			} else {
				nameless = append(nameless, instance)
			}
		}
		needed := wide.needed(ctx, nameless, nameable)
		var c change
		for _, instance := range needed {
			c.instances = append(c.instances, wide.claim(instance))
		}
		if s.try(ctx, c).Proved {
			c.instances = search.Fewest(c.instances, func(some []*props.Expr) bool { return s.try(ctx, change{instances: some}).Proved })
			if len(c.instances) <= maxAsserts {
				return s.tidied(ctx, c)
			}
		}
	}
	return change{}
}

// tidied adds up the constants in instances, if the asserts then still prove.
func (s *subject) tidied(ctx context.Context, c change) change {
	var tidy change
	for _, instance := range c.instances {
		tidy.instances = append(tidy.instances, props.Tidy(instance))
	}
	_, property := s.changed(tidy)
	if lemmas, _ := prover.Lemmas(ctx, s.session, property); len(lemmas) == len(s.lemmas)+len(c.instances) {
		return tidy
	}
	return c
}

// seeds are the values that a person would try: the property's variables and
// arguments, the script's, then the constants.
func (s *subject) seeds() []*props.Expr {
	var seeds, constants []*props.Expr
	for _, binder := range s.outer {
		seeds = append(seeds, binder.Use())
	}
	formulas := []*props.Expr{s.property.Formula}
	for _, assumption := range s.session.Spec.Assumptions {
		formulas = append(formulas, assumption.Formula)
	}
	for _, formula := range formulas {
		props.Walk(formula, func(e *props.Expr) bool {
			switch {
			case e.Kind == props.Apply:
				seeds = append(seeds, e.Args...)
			case e.Kind == props.Number:
				constants = append(constants, e)
			case e.Kind == props.Variable || e.Kind == props.AccountName || e.Kind == props.Alias || trigger.IsApplication(e):
				seeds = append(seeds, e)
			}
			return true
		})
	}
	seeds = slices.Concat(seeds, s.session.Amounts(), s.session.Parties(s.property.Formula))
	seen, counts := map[string]bool{}, map[props.Type]int{}
	return slices.DeleteFunc(slices.Concat(seeds, []*props.Expr{props.Whole(0)}, constants), func(e *props.Expr) bool {
		if !s.canName(e) || e.Kind == props.Wildcard || seen[e.String()] || counts[e.Type] == maxSeeds {
			return true
		}
		seen[e.String()] = true
		counts[e.Type]++
		return false
	})
}

// findTriggers adds every trigger that cannot loop, and keeps those that the proof needs.
func (s *subject) findTriggers(ctx context.Context, before *attempt) change {
	earlier := len(before.loops(prover.DefaultLoopThreshold))
	works := func(attributes []attribute) bool {
		after := s.try(ctx, change{attributes: attributes})
		return after.Proved && len(after.loops(prover.DefaultLoopThreshold)) <= earlier
	}
	var safe, together []attribute
	plan := s.session.Plan()
	for on, quantifier := range s.quantifiers {
		for _, terms := range trigger.Candidates(quantifier.Expr) {
			if plan.Has(quantifier.Expr, terms) || plan.Loops(quantifier.Expr, terms) || len(unmentioned(quantifier.Expr, terms)) > 0 {
				continue
			}
			a := attribute{on: on, trigger: terms}
			safe = append(safe, a)
			if session, _ := s.changed(change{attributes: together}); !session.Plan().Loops(trigger.Quantifiers(session.Spec.Assumptions)[on].Expr, terms) {
				together = append(together, a)
			}
		}
	}
	for _, a := range safe {
		if ctx.Err() == nil && works([]attribute{a}) {
			return change{attributes: []attribute{a}}
		}
	}
	if len(together) > 1 && works(together) {
		return change{attributes: search.Fewest(together, works)}
	}
	return change{}
}

// findBlock cuts the loops that use up the budget, as deep as will do.
func (s *subject) findBlock(ctx context.Context, before *attempt) change {
	if !before.Trace.Starved {
		return change{}
	}
	works := func(attributes []attribute) bool { return s.try(ctx, change{attributes: attributes}).Proved }
	for _, depth := range []int{3, 2, 4} {
		var blocks []attribute
		for on, quantifier := range s.quantifiers {
			if prover.LoopOf(before.Trace, quantifier.Expr, prover.DefaultLoopThreshold) == nil {
				continue
			}
			var known []string
			for _, instance := range before.Trace.Made {
				if instance.Quantifier != quantifier.Expr || instance.Round() != depth {
					continue
				}
				for _, matched := range instance.Matched() {
					if shape := shapeOf(matched, depth); shape.Kind == props.Apply && height(shape) > 1 && !slices.Contains(known, shape.String()) {
						known, blocks = append(known, shape.String()), append(blocks, attribute{on: on, block: shape})
					}
				}
			}
		}
		const maxBlocks = 8
		if len(blocks) > 0 && len(blocks) <= maxBlocks && works(blocks) {
			return change{attributes: search.Fewest(blocks, works)}
		}
	}
	return change{}
}

// shapeOf keeps a term's calls down to a depth, and puts "_" for the rest.
func shapeOf(e *props.Expr, depth int) *props.Expr {
	e = e.Unalias()
	if e.Kind != props.Apply || depth == 0 {
		return &props.Expr{Kind: props.Wildcard, Type: e.Type, Name: "_"}
	}
	shape := *e
	shape.Args = nil
	for _, arg := range e.Args {
		shape.Args = append(shape.Args, shapeOf(arg, depth-1))
	}
	return &shape
}

func height(shape *props.Expr) int {
	tallest := 0
	for _, arg := range shape.Args {
		tallest = max(tallest, height(arg))
	}
	if shape.Kind == props.Apply {
		tallest++
	}
	return tallest
}
