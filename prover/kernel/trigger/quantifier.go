// Package trigger decides, from the text of formulas alone, at which terms
// their quantifiers are instantiated.
package trigger

import (
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
)

// Quantifier is one that an assumption uses through triggers.
type Quantifier struct {
	// ID is its assumption's name, with "#2", "#3" for later ones inside it. The
	// third assumption, if it has no name, is "assume3".
	ID         string
	Expr       *props.Expr
	Assumption *props.Assumption
	// Triggers are the written ones, or else those that we chose.
	Triggers [][]*props.Expr
}

// Quantifiers lists those of some assumptions, in source order.
func Quantifiers(assumptions []*props.Assumption) (quantifiers []Quantifier) {
	var formulas []*props.Expr
	for i, assumption := range assumptions {
		name := assumption.Name
		if name == "" {
			name = "assume" + strconv.Itoa(i+1)
		}
		for n, e := range triggered(assumption.Formula) {
			id := name
			if n > 0 {
				id += "#" + strconv.Itoa(n+1)
			}
			quantifiers = append(quantifiers, Quantifier{ID: id, Expr: e, Assumption: assumption})
		}
		formulas = append(formulas, assumption.Formula)
	}
	plan := Plan{}.With(formulas...)
	for i, quantifier := range quantifiers {
		quantifiers[i].Triggers = plan[quantifier.Expr]
	}
	return quantifiers
}

func triggered(formulas ...*props.Expr) (found []*props.Expr) {
	for _, formula := range formulas {
		props.Walk(formula, func(e *props.Expr) bool {
			if needsTriggers(e) && !slices.Contains(found, e) {
				found = append(found, e)
			}
			return true
		})
	}
	return found
}

// needsTriggers reports whether a quantifier cannot simply be expanded over the ledger.
func needsTriggers(e *props.Expr) bool {
	if e.Kind != props.Binding || e.Op == props.Sum {
		return false
	}
	return len(e.Triggers)+len(e.Blocks) > 0 ||
		slices.ContainsFunc(e.Binders, func(b *props.Binder) bool { return b.Type == props.Int }) ||
		props.Contains(e.Args[0], func(part *props.Expr) bool {
			return part.Kind == props.Apply && (part.Type == props.Account || part.Type == props.Asset) && props.Mentions(part, e.Binders...)
		})
}

// Fixed gives the variables that an equality in a quantifier's guard fixes, each
// with its value in terms of the variables that are not.
func Fixed(quantifier *props.Expr, except ...*props.Binder) map[*props.Binder]*props.Expr {
	guard := quantifier.Args[0].Unalias()
	if quantifier.Op == props.Forall {
		if guard.Op != props.Implies {
			return nil
		}
		guard = guard.Args[0]
	}
	fixed := map[*props.Binder]*props.Expr{}
	for _, fact := range props.Conjuncts(guard) {
		if fact.Op != props.Equal {
			continue
		}
		for _, side := range []int{0, 1} {
			binder, value := fact.Args[side].Binder, props.Substitute(fact.Args[1-side], fixed)
			if fact.Args[side].Kind != props.Bound || !slices.Contains(quantifier.Binders, binder) || slices.Contains(except, binder) ||
				fixed[binder] != nil || value.Type != binder.Type || props.Mentions(value, binder) {
				continue
			}
			for other, earlier := range fixed {
				fixed[other] = props.Substitute(earlier, map[*props.Binder]*props.Expr{binder: value})
			}
			fixed[binder] = value
			break
		}
	}
	return fixed
}
