// Package repair searches for changes that make a failing property valid.
package repair

import (
	"cmp"
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// Bounds on the search for a condition.
const (
	maxParts   = 4
	maxProofs  = 40
	maxChoices = 20_000
	maxOffers  = 3
)

// Conditions gives readable conditions, weakest first, under which a property
// is valid and which still let an ordinary run through.
func Conditions(ctx context.Context, session *search.Session, property *props.Property) (conditions []*props.Expr) {
	if property.Find {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, session.Timeout)
	defer cancel()
	s := newConditionSearch(ctx, session, property)
	var offers []choice
	for range maxProofs {
		next := s.best(offers)
		if next == nil || ctx.Err() != nil || len(offers) == maxOffers ||
			len(offers) > 0 && s.score(next) < s.score(offers[0])*4/5 {
			break
		}
		if s.restates(ctx, conclusion(property), next) {
			s.rejected = append(s.rejected, next)
		} else if s.addsTo(ctx, offers, next) && s.works(ctx, next) {
			offers = append(offers, next)
		}
	}
	for _, offer := range offers {
		// A cap on a payment caps its fee too, but nobody would choose it for that.
		if !slices.ContainsFunc(offers, func(other choice) bool {
			return !other.includes(offer) && s.usuallyImplies(ctx, offer, other) && !s.usuallyImplies(ctx, other, offer)
		}) {
			conditions = append(conditions, props.And.Chain(offer.formulas()))
		}
	}
	return conditions
}

// usuallyImplies reports whether each ordinary run that meets one choice meets another.
func (s *conditionSearch) usuallyImplies(ctx context.Context, c, other choice) bool {
	return s.session.Search(ctx, s.ordinary.And(c.formulas()...).And(props.Not.Of(props.And.Chain(other.formulas())))).None()
}

// candidate is a condition with what it does to the trials that we know.
type candidate struct {
	formula *props.Expr
	rank    int
	holds   func(*search.Trial) bool
	// keeps follows conditionSearch.good, and excludes conditionSearch.bad.
	keeps, excludes []bool
}

// choice is a conjunction of candidates, in order of rank.
type choice []*candidate

func (c choice) formulas() []*props.Expr {
	formulas := make([]*props.Expr, len(c))
	for i, each := range c {
		formulas[i] = each.formula
	}
	return formulas
}

func (c choice) includes(other choice) bool {
	return !slices.ContainsFunc(other, func(each *candidate) bool { return !slices.Contains(c, each) })
}

// conditionSearch looks for conjunctions that exclude every counterexample seen
// so far. Each one that the prover refutes brings another counterexample.
type conditionSearch struct {
	session  *search.Session
	property *props.Property
	// failing describes a counterexample, and ordinary a run that a condition must let through.
	failing, ordinary kernel.Goal
	candidates        []*candidate
	bad               int
	// weights says how much it is worth to keep each sample on which the property holds.
	weights []int
	// rejected are choices that leave no ordinary run, or that were not decided.
	rejected []choice
}

func newConditionSearch(ctx context.Context, session *search.Session, property *props.Property) *conditionSearch {
	s := &conditionSearch{session: session, property: property, failing: kernel.GoalOf(property), ordinary: ordinaryRun(ctx, session, property)}
	for rank, formula := range candidates(ctx, session, property) {
		s.candidates = append(s.candidates,
			&candidate{formula: formula, rank: rank, holds: session.Meeting(kernel.Where(formula))})
	}
	assumed, fails, isOrdinary := session.Meeting(kernel.Goal{}), session.Meeting(s.failing), session.Meeting(s.ordinary)
	for trial := range session.Samples(ctx) {
		switch {
		case fails(trial):
			s.exclude(trial)
		case isOrdinary(trial):
			s.keep(trial, 4)
		case assumed(trial):
			s.keep(trial, 1)
		}
	}
	if s.bad == 0 {
		if trial := session.Search(ctx, s.failing).Trial; trial != nil {
			s.exclude(trial)
		}
	}
	return s
}

func (s *conditionSearch) keep(trial *search.Trial, weight int) {
	s.weights = append(s.weights, weight)
	for _, c := range s.candidates {
		c.keeps = append(c.keeps, c.holds(trial))
	}
}

func (s *conditionSearch) exclude(trial *search.Trial) {
	s.bad++
	for _, c := range s.candidates {
		c.excludes = append(c.excludes, !c.holds(trial))
	}
}

// score is what a choice keeps, less a price for each part that must be read.
func (s *conditionSearch) score(c choice) int {
	const pricePerPart = 6
	score := -pricePerPart * len(c)
	for i, weight := range s.weights {
		if !slices.ContainsFunc(c, func(each *candidate) bool { return !each.keeps[i] }) {
			score += weight
		}
	}
	return score
}

// best gives the highest-scoring choice that may work and adds to the offers.
func (s *conditionSearch) best(offers []choice) choice {
	var best choice
	bestScore, budget := 0, maxChoices
	var extend func(c choice, size int)
	extend = func(c choice, size int) {
		score := s.score(c)
		budget--
		if budget < 0 || best != nil && score <= bestScore ||
			slices.ContainsFunc(offers, c.includes) || slices.ContainsFunc(s.rejected, c.includes) {
			return
		}
		missed := s.firstMissed(c)
		if missed < 0 {
			best, bestScore = slices.Clone(c), score
			return
		}
		for _, next := range s.candidates {
			if len(c) < size && next.excludes[missed] {
				extend(append(c, next), size)
			}
		}
	}
	for size := 1; size <= maxParts && s.bad > 0; size++ {
		extend(nil, size)
	}
	slices.SortFunc(best, func(a, b *candidate) int { return cmp.Compare(a.rank, b.rank) })
	return best
}

func (s *conditionSearch) firstMissed(c choice) int {
	for i := range s.bad {
		if !slices.ContainsFunc(c, func(each *candidate) bool { return each.excludes[i] }) {
			return i
		}
	}
	return -1
}

// restates reports whether a choice alone gives a part of the conclusion that no run has any bearing on.
func (s *conditionSearch) restates(ctx context.Context, conclusion *props.Expr, c choice) bool {
	assets := assetConditions(conclusion)
	return slices.ContainsFunc(props.Conjuncts(conclusion), func(part *props.Expr) bool {
		if slices.Contains(assets, part) {
			return false
		}
		ofRun := props.Contains(part, func(e *props.Expr) bool {
			return e.Kind == props.Apply || e.IsRunAtom() && e.Op != props.Before || e.Kind == props.Variable && slices.Contains(s.session.Spec.Computed, e.Name)
		})
		return !ofRun && s.session.Search(ctx, kernel.Goal{True: c.formulas(), False: []*props.Expr{part}}).None() &&
			!s.session.Search(ctx, kernel.Goal{False: []*props.Expr{part}}).None()
	})
}

// addsTo rejects a choice that is only a stronger form of one on offer.
func (s *conditionSearch) addsTo(ctx context.Context, offers []choice, c choice) bool {
	for _, offer := range offers {
		if !slices.ContainsFunc(offer.formulas(), func(part *props.Expr) bool {
			return !s.session.Search(ctx, kernel.Goal{True: c.formulas(), False: []*props.Expr{part}}).None()
		}) {
			s.rejected = append(s.rejected, c)
			return false
		}
	}
	return true
}

func (s *conditionSearch) works(ctx context.Context, c choice) bool {
	answer := s.session.Search(ctx, s.failing.And(c.formulas()...))
	if answer.Trial != nil {
		s.exclude(answer.Trial)
		return false
	}
	if answer.None() && s.session.Search(ctx, s.ordinary.And(c.formulas()...)).Reachable() && !DriesUp(ctx, s.session, s.session, s.property, c.formulas()...) {
		return true
	}
	s.rejected = append(s.rejected, c)
	return false
}
