package props

import "slices"

// Mentions reports whether an expression uses any of the bound variables.
func Mentions(e *Expr, binders ...*Binder) bool {
	return Contains(e, func(part *Expr) bool { return part.Kind == Bound && slices.Contains(binders, part.Binder) })
}

// Contains reports whether any part of an expression passes a test.
func Contains(e *Expr, test func(*Expr) bool) bool {
	found := false
	Walk(e, func(part *Expr) bool {
		found = found || test(part)
		return !found
	})
	return found
}

// Named lists the accounts and assets that formulas name whatever their bound
// variables are. Every ledger that they speak of holds these.
func Named(formulas ...*Expr) []*Expr {
	var named []*Expr
	for _, formula := range formulas {
		Walk(formula, func(e *Expr) bool {
			isName := (e.Type == Account || e.Type == Asset) && e.Kind != Pattern && e.Kind != Wildcard
			if isName && !Contains(e, func(part *Expr) bool { return part.Kind == Bound || part.Kind == Wildcard }) {
				named = append(named, e)
			}
			return true
		})
	}
	return named
}

// Conjuncts lists the parts that formulas join with `and`, looking through lets.
func Conjuncts(formulas ...*Expr) []*Expr {
	var parts []*Expr
	for _, formula := range formulas {
		formula = formula.Unalias()
		if formula.Op == And {
			parts = append(parts, Conjuncts(formula.Args...)...)
		} else {
			parts = append(parts, formula)
		}
	}
	return parts
}

// Unique drops, in place, each expression that is written as an earlier one is.
func Unique(exprs []*Expr) []*Expr {
	seen := make(map[string]bool, len(exprs))
	return slices.DeleteFunc(exprs, func(e *Expr) bool {
		text := e.String()
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
