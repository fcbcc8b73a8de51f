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
		return Goal{True: []*props.Expr{property.Formula}}.And(props.Quantify("forall", binders, conjunction(lemmas)))
	}
	return Goal{False: []*props.Expr{props.Quantify("forall", binders, props.Operate("=>", conjunction(lemmas), body))}}
}

func conjunction(formulas []*props.Expr) *props.Expr {
	whole := formulas[0]
	for _, formula := range formulas[1:] {
		whole = props.Operate("and", whole, formula)
	}
	return whole
}

// mentioning is a formula that is true, but brings the terms of others into a query.
func mentioning(formulas ...*props.Expr) *props.Expr {
	return props.Operate("or", props.Call("true", props.Bool), conjunction(formulas))
}

// DefaultLoopThreshold is how many ever deeper instances of one quantifier make a loop.
const DefaultLoopThreshold = 5

// Loops finds the quantifiers that led to instances of themselves, again and again.
func (s *Session) Loops(trace encode.Trace, threshold int) []Loop {
	var loops []Loop
	for _, quantifier := range trigger.Quantifiers(s.Spec.Assumptions) {
		if chain := LoopOf(trace, quantifier.Expr, threshold); chain != nil {
			loops = append(loops, Loop{ID: quantifier.ID, Chain: trigger.Texts(chain)})
		}
	}
	return loops
}

// LoopOf gives the growing terms that one quantifier matched, or nil if it did not loop.
func LoopOf(trace encode.Trace, quantifier *props.Expr, threshold int) []*props.Expr {
	for _, last := range slices.Backward(trace.Made) {
		var own []*encode.Instance
		for each := last; each != nil && last.Quantifier == quantifier; each = each.Parent {
			if each.Quantifier == quantifier {
				own = append(own, each)
			}
		}
		// A cycle through several quantifiers, or a wide one, is cut off before it gets far.
		cutOff := trace.Starved || last.Round() >= encode.MaxRounds-1
		if len(own) < threshold && (!cutOff || len(own) < 3 || threshold > DefaultLoopThreshold) {
			continue
		}
		var chain []*props.Expr
		for _, each := range slices.Backward(own[max(0, len(own)-DefaultLoopThreshold):]) {
			if matched := each.Matched(); len(matched) > 0 {
				chain = append(chain, slices.MaxFunc(matched, func(a, b *props.Expr) int { return len(a.String()) - len(b.String()) }))
			}
		}
		if len(chain) > 0 && (len(chain) == 1 || len(chain[len(chain)-1].String()) > len(chain[0].String()) || cutOff) {
			return chain
		}
	}
	return nil
}

// Attempt is one try at a proof, kept so that its instances can be looked at.
type Attempt struct {
	Proved bool
	Trace  encode.Trace

	session *Session
	query   *encode.Query
	ground  encode.Ground
}

// Try asks only whether no input meets a goal. It looks for no example.
func (s *Session) Try(ctx context.Context, goal Goal) *Attempt {
	query, ground := s.translate(s.matcher(goal))
	attempt := &Attempt{Trace: ground.Trace, session: s, query: query, ground: ground}
	attempt.Proved = attempt.provesWith(ctx, ground.Trace.Made)
	return attempt
}

func (a *Attempt) provesWith(ctx context.Context, instances []*encode.Instance) bool {
	return a.session.disproves(ctx, a.query, a.ground.With(instances))
}

// Needed gives a minimal part of some instances that completes the proof
// together with others, favouring early ones. It fails if they do not suffice.
func (a *Attempt) Needed(ctx context.Context, given, candidates []*encode.Instance) ([]*encode.Instance, bool) {
	if !a.provesWith(ctx, slices.Concat(given, candidates)) {
		return nil, false
	}
	// Junker's QuickXplain: halve the candidates, and keep what each half needs of the other.
	var needed func(given, candidates []*encode.Instance, grown bool) []*encode.Instance
	needed = func(given, candidates []*encode.Instance, grown bool) []*encode.Instance {
		if grown && a.provesWith(ctx, given) {
			return nil
		}
		if len(candidates) <= 1 || ctx.Err() != nil {
			return candidates
		}
		early, late := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
		fromLate := needed(slices.Concat(given, early), late, true)
		return slices.Concat(needed(slices.Concat(given, fromLate), early, len(fromLate) > 0), fromLate)
	}
	return needed(given, candidates, true), true
}

// Translate gives the terms of formulas about the same arbitrary values of some variables.
func (s *Session) Translate(variables []*props.Binder, formulas ...*props.Expr) []*term.Term {
	return s.model().scene.NewQuery(nil, encode.Matching{}).Formulas(variables, formulas)
}
