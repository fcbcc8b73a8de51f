package trigger

import (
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
	switch {
	case formula.Kind == props.Binding && formula.Name == "forall":
		if formula != quantifier && !slices.ContainsFunc(formula.Binders, func(b *props.Binder) bool { return values[b] != nil }) {
			return around(Instantiate(formula.Args[0], quantifier, values))
		}
		body := formula.Args[0]
		if formula != quantifier {
			body = Instantiate(body, quantifier, values)
		}
		return guarded(formula.Binders, body, values)
	case formula.Kind == props.Operator && formula.Name == "=>":
		return around(Instantiate(formula.Args[1], quantifier, values))
	case formula.Kind == props.Operator && formula.Name == "and":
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
			body = props.Operate("=>", props.Operate("in", binder.Use(), binder.Pattern), body)
		}
	}
	return props.Substitute(body, values)
}

// IsInstance reports whether a claim is, word for word, an instance of an
// assumption. Such a claim needs no proof, whatever the triggers are.
func IsInstance(assumption, claim *props.Expr) bool {
	for _, quantifier := range triggered(assumption) {
		placeholders := map[*props.Binder]*props.Expr{}
		for _, binder := range slices.Concat(props.Free(quantifier), quantifier.Binders) {
			placeholders[binder] = binder.Use()
		}
		m := matcher{placeholders, map[*props.Binder]*props.Expr{}}
		if general := Instantiate(assumption, quantifier, placeholders); general != nil && m.match(general, claim) {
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
		return e.Type == pattern.Type && isSurelyInLedger(e)
	}
	// Quantifiers inside are left to the solver, so no variable here can be captured.
	if pattern.Kind != e.Kind || pattern.Kind == props.Binding || pattern.Step != e.Step || pattern.Binder != e.Binder ||
		pattern.Name != e.Name || len(pattern.Args) != len(e.Args) {
		return false
	}
	for i, arg := range pattern.Args {
		if !m.match(arg, e.Args[i]) {
			return false
		}
	}
	return true
}

// isSurelyInLedger is false for a name put together at run time, which may be no account at all.
func isSurelyInLedger(e *props.Expr) bool {
	switch {
	case e.Type == props.Int || e.Kind == props.Bound || e.Kind == props.Apply || e.Kind == props.Variable:
		return true
	case e.Kind == props.AccountName:
		return !slices.ContainsFunc(e.Args, func(part *props.Expr) bool { return part.Kind == props.Variable && part.Type == props.String })
	}
	return false
}
