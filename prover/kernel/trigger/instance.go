package trigger

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
)

// Instantiate gives what an assumption says once one of its quantifiers is
// replaced by its body at some values. That follows from the assumption. It is
// nil if the quantifier is not a forall that the assumption asserts.
func Instantiate(formula, quantifier *props.Expr, values map[*props.Binder]*props.Expr) *props.Expr {
	formula = formula.Unalias()
	around := func(inner *props.Expr) *props.Expr {
		if inner == nil {
			return nil
		}
		copied := *formula
		copied.Args = append(slices.Clone(formula.Args[:len(formula.Args)-1]), inner)
		return &copied
	}
	switch formula.Op {
	case props.Forall:
		if formula != quantifier && !slices.ContainsFunc(formula.Binders, func(b *props.Binder) bool { return values[b] != nil }) {
			return around(Instantiate(formula.Args[0], quantifier, values))
		}
		body := formula.Args[0]
		if formula != quantifier {
			body = Instantiate(body, quantifier, values)
		}
		return guarded(formula.Binders, body, values)
	case props.Implies:
		return around(Instantiate(formula.Args[1], quantifier, values))
	case props.And:
		if left := Instantiate(formula.Args[0], quantifier, values); left != nil {
			return left
		}
		return Instantiate(formula.Args[1], quantifier, values)
	}
	return nil
}

func guarded(binders []*props.Binder, body *props.Expr, values map[*props.Binder]*props.Expr) *props.Expr {
	if body == nil || slices.ContainsFunc(binders, func(b *props.Binder) bool { return values[b] == nil }) {
		return nil
	}
	for _, binder := range slices.Backward(binders) {
		if binder.Pattern != nil {
			body = props.Implies.Of(props.In.Of(binder.Use(), binder.Pattern), body)
		}
	}
	return props.Substitute(body, values)
}

// IsInstance reports whether a claim is, word for word, an instance of an
// assumption. Such a claim needs no proof, whatever the triggers are.
// inLedger says which accounts and assets the quantifiers are sure to cover.
func IsInstance(assumption, claim *props.Expr, inLedger func(*props.Expr) bool) bool {
	for _, quantifier := range triggered(assumption) {
		placeholders := map[*props.Binder]*props.Expr{}
		for _, binder := range slices.Concat(props.Free(quantifier), quantifier.Binders) {
			placeholders[binder] = binder.Use()
		}
		m := matcher{placeholders, map[*props.Binder]*props.Expr{}}
		if general := Instantiate(assumption, quantifier, placeholders); general == nil || !m.match(general, claim) {
			continue
		}
		// A variable that the claim leaves open may have nothing to range over.
		if !slices.ContainsFunc(slices.Collect(maps.Keys(placeholders)), func(b *props.Binder) bool {
			return b.Type != props.Int && (m.values[b] == nil || !inLedger(m.values[b]))
		}) {
			return true
		}
	}
	return false
}

type matcher struct{ variables, values map[*props.Binder]*props.Expr }

func (m matcher) match(pattern, e *props.Expr) bool {
	pattern, e = pattern.Unalias(), e.Unalias()
	if pattern.Kind == props.Bound && m.variables[pattern.Binder] != nil {
		if known := m.values[pattern.Binder]; known != nil {
			return matcher{}.match(known, e)
		}
		m.values[pattern.Binder] = e
		return e.Type == pattern.Type
	}
	// Quantifiers inside are left to the solver, so no variable here can be captured.
	if pattern.Kind != e.Kind || pattern.Kind == props.Binding || pattern.Step != e.Step || pattern.Binder != e.Binder ||
		pattern.Name != e.Name || pattern.Op != e.Op || len(pattern.Args) != len(e.Args) {
		return false
	}
	for i, arg := range pattern.Args {
		if !m.match(arg, e.Args[i]) {
			return false
		}
	}
	return true
}
