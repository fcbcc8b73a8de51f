// Package kernel is the only code that can make a Proof. Strategies outside it
// propose goals, lemmas and helpers; it checks them.
package kernel

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/trigger"
)

// Proof shows that no input meets one goal under one theory. The zero Proof shows nothing.
type Proof struct {
	of Key
	by Method
}

// Method is the step that closed a proof.
type Method string

// The methods.
const (
	ByFolding   Method = "folding"
	ByTotals    Method = "totals"
	ByCases     Method = "cases"
	ByBounds    Method = "bounds"
	ByLean      Method = "lean"
	BySigns     Method = "signs"
	ByExact     Method = "exact"
	ByInstance  Method = "instance"
	ByInduction Method = "induction"
)

// Holds is false for the zero Proof.
func (p Proof) Holds() bool { return p.by != "" }

// Target names what a proof must be of: one goal under one theory. No proof is of the zero Target.
type Target struct {
	goal Key
	// kept is set for a counterexample of `P => Q`. Induction shows that there is none after any history.
	kept Key
}

// Target gives that of a goal.
func (t *Theory) Target(goal Goal) Target {
	target := Target{goal: t.Key(goal)}
	if len(goal.True) == 0 && len(goal.False) == 1 && goal.False[0].Op == props.Implies {
		target.kept = t.key().And(keptKey(goal.False[0].Args[1]))
	}
	return target
}

// Proves reports whether the proof is of a target.
func (p Proof) Proves(target Target) bool {
	if p.by == ByInduction {
		return p.of == target.kept
	}
	return p.Holds() && p.of == target.goal
}

// By is empty for the zero Proof.
func (p Proof) By() Method { return p.by }

// Goal describes an input: one that meets the assumptions, and on which some
// formulas are true and others false.
type Goal struct {
	True, False []*props.Expr

	// What follows can help or hinder a proof, but does not change what the goal means.

	// Lemmas speak of the outermost variables of the goal's first formula.
	Lemmas []Lemma
	// Widened instantiates quantifiers at every term that could be a trigger, and at the Seeds.
	Widened bool
	Seeds   []*props.Expr
	// Direct expects an input, and so spends little on shortcuts, which can only show that there is none.
	Direct bool
}

// GoalOf describes a counterexample of a prop, or a witness of a find.
func GoalOf(property *props.Property, lemmas ...Lemma) Goal {
	if property.Find {
		return Goal{True: []*props.Expr{property.Formula}, Lemmas: lemmas}
	}
	return Goal{False: []*props.Expr{property.Formula}, Lemmas: lemmas}
}

// Where describes an input on which some formulas are true.
func Where(formulas ...*props.Expr) Goal { return Goal{True: formulas} }

// And adds formulas that must be true.
func (g Goal) And(formulas ...*props.Expr) Goal {
	g.True = slices.Concat(g.True, formulas)
	return g
}

// Formulas lists the false ones and then the true.
func (g Goal) Formulas() []*props.Expr { return slices.Concat(g.False, g.True) }

// Lemma is a formula about a property's outermost variables. It is used only if
// its Proof is of the property that Claim makes of it.
type Lemma struct {
	Formula *props.Expr
	Proof   Proof
}

// Claim says that a lemma is true for all values of a formula's outermost variables.
func Claim(about, lemma *props.Expr) *props.Property {
	binders, _ := about.Outermost()
	return &props.Property{Formula: props.Forall.Over(binders, lemma)}
}

// Instance makes a lemma of a formula, proved if it is an instance of an assumption.
func (t *Theory) Instance(about, formula *props.Expr) Lemma {
	for _, assumption := range t.assumptions {
		if trigger.IsInstance(assumption, formula, t.isInLedger) {
			return Lemma{formula, Proof{t.Key(GoalOf(Claim(about, formula))), ByInstance}}
		}
	}
	return Lemma{Formula: formula}
}

// helped adds the lemmas that are proved. They are true on every input, so the same inputs meet the goal.
func (t *Theory) helped(goal Goal) Goal {
	var proved []*props.Expr
	for _, lemma := range goal.Lemmas {
		if t.proves(lemma.Proof, Claim(goal.Formulas()[0], lemma.Formula)) {
			proved = append(proved, lemma.Formula)
		}
	}
	return goal.Given(proved)
}

// Given narrows a goal to where some formulas about the outermost variables of its first one are true.
func (g Goal) Given(formulas []*props.Expr) Goal {
	if len(formulas) == 0 {
		return g
	}
	binders, body := g.Formulas()[0].Outermost()
	if len(g.False) == 0 {
		return g.And(props.Forall.Over(binders, props.Conjunction(formulas)))
	}
	g.False = append([]*props.Expr{props.Forall.Over(binders, props.Implies.Of(props.Conjunction(formulas), body))}, g.False[1:]...)
	return g
}

func (t *Theory) proves(proof Proof, property *props.Property) bool {
	return proof.Holds() && proof.of == t.Key(GoalOf(property))
}
