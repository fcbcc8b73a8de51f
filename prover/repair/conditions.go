// Package repair searches for changes that make a failing property valid.
package repair

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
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
func Conditions(ctx context.Context, session *prover.Session, property *props.Property) []string {
	if property.Find {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, session.Timeout)
	defer cancel()
	search := newConditionSearch(ctx, session, property)
	var offers []choice
	for range maxProofs {
		next := search.best(offers)
		if next == nil || ctx.Err() != nil || len(offers) == maxOffers ||
			len(offers) > 0 && search.score(next) < search.score(offers[0])*4/5 {
			break
		}
		if search.addsTo(ctx, offers, next) && search.works(ctx, next) {
			offers = append(offers, next)
		}
	}
	texts := make([]string, len(offers))
	for i, offer := range offers {
		texts[i] = offer.text()
	}
	return texts
}

// candidate is a condition with what it does to the trials that we know.
type candidate struct {
	formula *props.Expr
	rank    int
	holds   func(*prover.Trial) bool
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

func (c choice) text() string {
	parts := make([]string, len(c))
	for i, each := range c {
		if parts[i] = each.formula.String(); len(c) > 1 && each.formula.Kind == props.Binding {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, " and ")
}

func (c choice) includes(other choice) bool {
	return !slices.ContainsFunc(other, func(each *candidate) bool { return !slices.Contains(c, each) })
}

// conditionSearch looks for conjunctions that exclude every counterexample seen
// so far. Each one that the prover refutes brings another counterexample.
type conditionSearch struct {
	session *prover.Session
	// failing describes a counterexample, and ordinary a run that a condition must let through.
	failing, ordinary prover.Goal
	candidates        []*candidate
	bad               int
	// weights says how much it is worth to keep each sample on which the property holds.
	weights []int
	// rejected are choices that leave no ordinary run, or that were not decided.
	rejected []choice
}

func newConditionSearch(ctx context.Context, session *prover.Session, property *props.Property) *conditionSearch {
	s := &conditionSearch{session: session, failing: session.Failing(property), ordinary: OrdinaryRun(ctx, session, property)}
	for rank, formula := range candidates(ctx, session, property) {
		s.candidates = append(s.candidates,
			&candidate{formula: formula, rank: rank, holds: session.Meeting(prover.Goal{}.And(formula))})
	}
	assumed, fails, isOrdinary := session.Meeting(prover.Goal{}), session.Meeting(s.failing), session.Meeting(s.ordinary)
	for _, trial := range session.Samples() {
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

// OrdinaryRun describes an ordinary input that meets a property's premise and,
// as far as there is one, moves money.
func OrdinaryRun(ctx context.Context, session *prover.Session, property *props.Property) prover.Goal {
	var goal prover.Goal
	if premise := prover.PremiseOf(property); premise != nil {
		goal = goal.And(premise)
	}
	moves := session.Read(prover.MovesMoney)
	for _, wish := range [][]*props.Expr{{moves}, prover.Formulas(session.Norms(property.Formula))} {
		if !session.Search(ctx, goal.And(wish...)).None {
			goal = goal.And(wish...)
		}
	}
	return goal
}

func (s *conditionSearch) keep(trial *prover.Trial, weight int) {
	s.weights = append(s.weights, weight)
	for _, c := range s.candidates {
		c.keeps = append(c.keeps, c.holds(trial))
	}
}

func (s *conditionSearch) exclude(trial *prover.Trial) {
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
		if budget--; budget < 0 || best != nil && score <= bestScore ||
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

// addsTo rejects a choice that is only a stronger form of one on offer.
func (s *conditionSearch) addsTo(ctx context.Context, offers []choice, c choice) bool {
	for _, offer := range offers {
		if !slices.ContainsFunc(offer.formulas(), func(part *props.Expr) bool {
			return !s.session.Search(ctx, prover.Goal{True: c.formulas(), False: []*props.Expr{part}}).None
		}) {
			s.rejected = append(s.rejected, c)
			return false
		}
	}
	return true
}

func (s *conditionSearch) works(ctx context.Context, c choice) bool {
	finding := s.session.Search(ctx, s.failing.And(c.formulas()...))
	if finding.Trial != nil {
		s.exclude(finding.Trial)
		return false
	}
	if finding.None && s.session.Search(ctx, s.ordinary.And(c.formulas()...)).Reach() == prover.Reachable {
		return true
	}
	s.rejected = append(s.rejected, c)
	return false
}
