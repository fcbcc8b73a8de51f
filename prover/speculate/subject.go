package speculate

import (
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/prover/search"
)

// subject is a property whose proof we try to help.
type subject struct {
	session  *search.Session
	property *props.Property
	// outer are the property's outermost variables, which an assert may name.
	outer       []*props.Binder
	lemmas      []*props.Expr
	quantifiers []trigger.Quantifier
}

func newSubject(ctx context.Context, session *search.Session, property *props.Property) *subject {
	s := &subject{session: session, property: property, quantifiers: trigger.Quantifiers(session.Spec.Assumptions)}
	s.outer, _ = property.Formula.Outermost()
	ctx, cancel := context.WithTimeout(ctx, session.Timeout)
	defer cancel()
	lemmas, _ := prover.Lemmas(ctx, session, property)
	for _, lemma := range lemmas {
		s.lemmas = append(s.lemmas, lemma.Formula)
	}
	return s
}

// change is a set of hints.
type change struct {
	// instances follow from the assumptions.
	instances  []*props.Expr
	attributes []attribute
}

// attribute is a trigger or a block for the subject's quantifier at an index.
type attribute struct {
	on      int
	trigger []*props.Expr
	block   *props.Expr
}

// changed gives the session and the property as they would be with the hints pasted.
func (s *subject) changed(c change) (*search.Session, *props.Property) {
	property := *s.property
	for _, instance := range c.instances {
		property.Asserts = append(slices.Clip(property.Asserts), &props.Assert{Formula: instance})
	}
	if len(c.attributes) == 0 {
		return s.session, &property
	}
	var annotate func(e *props.Expr) *props.Expr
	annotate = func(e *props.Expr) *props.Expr {
		if e.Kind != props.Binding && e.Kind != props.Alias {
			return nil
		}
		copied := *e
		copied.Args = []*props.Expr{props.Rewrite(e.Args[0], annotate)}
		touched := copied.Args[0] != e.Args[0]
		for _, a := range c.attributes {
			if s.quantifiers[a.on].Expr != e {
				continue
			}
			touched = true
			if a.block != nil {
				copied.Blocks = append(slices.Clip(copied.Blocks), a.block)
			} else {
				copied.Triggers = append(slices.Clip(copied.Triggers), a.trigger)
			}
		}
		if !touched {
			return e
		}
		return &copied
	}
	var assumptions []*props.Assumption
	for _, assumption := range s.session.Spec.Assumptions {
		copied := *assumption
		copied.Formula = props.Rewrite(assumption.Formula, annotate)
		assumptions = append(assumptions, &copied)
	}
	return s.session.Assuming(assumptions), &property
}

// attempt is a try at the proof with some hints.
type attempt struct {
	Proved      bool
	Trace       ground.Trace
	question    *kernel.Question
	session     *search.Session
	quantifiers []trigger.Quantifier
}

func (s *subject) try(ctx context.Context, c change) *attempt {
	session, _ := s.changed(c)
	return s.attempt(ctx, session, kernel.GoalOf(s.property).Given(slices.Concat(s.lemmas, c.instances)))
}

func (s *subject) attempt(ctx context.Context, session *search.Session, goal kernel.Goal) *attempt {
	a := &attempt{question: session.Pose(ctx, goal), session: session, quantifiers: trigger.Quantifiers(session.Spec.Assumptions)}
	a.Trace = a.question.Grounded().Trace
	a.Proved = a.question.Try(ctx, session.Solver, a.Trace.Made).Holds()
	return a
}

// needed gives a minimal part of some instances that completes the proof together with others.
func (a *attempt) needed(ctx context.Context, given, candidates []*ground.Instance) []*ground.Instance {
	return search.Fewest(candidates, func(some []*ground.Instance) bool {
		return ctx.Err() == nil && a.question.Try(ctx, a.session.Solver, slices.Concat(given, some)).Holds()
	})
}

// translate gives the terms of formulas about the same values of the property's variables.
func (s *subject) translate(formulas ...*props.Expr) []*term.Term {
	return s.session.Execution().NewQuery(nil, ground.Matching{}).Formulas(s.outer, formulas)
}

func (a *attempt) loops(threshold int) []prover.Loop {
	return prover.Loops(a.session, a.Trace, threshold)
}

// claim gives an instance as a formula, or nil if no assumption asserts its quantifier.
func (a *attempt) claim(instance *ground.Instance) *props.Expr {
	at := slices.IndexFunc(a.quantifiers, func(q trigger.Quantifier) bool { return q.Expr == instance.Quantifier })
	if at < 0 {
		return nil
	}
	return trigger.Instantiate(a.quantifiers[at].Assumption.Formula, instance.Quantifier, instance.Values())
}

// made reports whether the attempt has an instance that reads as a claim does.
func (a *attempt) made(claim *props.Expr) bool {
	return slices.ContainsFunc(a.Trace.Made, func(instance *ground.Instance) bool {
		other := a.claim(instance)
		return other != nil && other.String() == claim.String()
	})
}

// canName reports whether an assert could say a claim.
func (s *subject) canName(claim *props.Expr) bool {
	return claim != nil && !slices.ContainsFunc(props.Free(claim), func(b *props.Binder) bool { return !slices.Contains(s.outer, b) })
}

func (s *subject) spell(claim *props.Expr) string { return props.Unshadow(claim, s.outer).String() }

func (s *subject) hint(c change) Hint {
	var hint Hint
	for _, instance := range c.instances {
		hint.Asserts = append(hint.Asserts, "assert "+s.spell(instance))
	}
	for _, a := range c.attributes {
		text := "#![trigger " + joined(props.Texts(a.trigger)) + "]"
		if a.block != nil {
			text = "#![block " + a.block.String() + "]"
		}
		hint.Attributes = append(hint.Attributes, Attribute{s.quantifiers[a.on].Expr, text})
	}
	return hint
}

func joined(texts []string) string { return strings.Join(texts, ", ") }
