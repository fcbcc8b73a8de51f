package baseline

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
)

// formulas gives that of a verdict and then those of its asserts.
func formulas(v engine.Verdict) []string {
	checked := v.Property.Formula
	if v.IsInvariant && v.Unit != nil {
		if invariant := v.Unit.Spec.Invariant(v.Property.Name); invariant != nil {
			checked = invariant.Before
		}
	}
	texts := []string{v.Property.Formula.String() + lets(checked)}
	for _, assert := range v.Property.Asserts {
		texts = append(texts, "assert "+assert.Formula.String()+lets(assert.Formula))
	}
	return texts
}

// lets defines the names in a checked formula, since a change to one is a change to the formula.
func lets(formula *props.Expr) string {
	var definitions []string
	props.Walk(formula, func(e *props.Expr) bool {
		if e.Kind == props.Alias {
			definitions = append(definitions, "; let "+e.Name+" = "+e.Args[0].String())
		}
		return true
	})
	slices.Sort(definitions)
	return strings.Join(slices.Compact(definitions), "")
}

// openFormulas gives those that a verdict leaves with no answer.
func openFormulas(v engine.Verdict) (texts []string) {
	parts := append([]engine.Verdict{v}, v.Steps()...)
	for i, formula := range formulas(v) {
		if i >= len(parts) || parts[i].Status() == prover.Unknown || parts[i].IsPending() {
			texts = append(texts, formula)
		}
	}
	return texts
}
