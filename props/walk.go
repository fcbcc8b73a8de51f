package props

import "slices"

// Walk visits e and, wherever visit returns true, what is under it: patterns,
// triggers, blocks and arguments, Implicit ones too. It enters the value of
// each let once.
func Walk(e *Expr, visit func(*Expr) bool) {
	entered := map[*Expr]bool{}
	var walk func(*Expr)
	walk = func(e *Expr) {
		if !visit(e) {
			return
		}
		if e.Kind == Alias {
			if entered[e.Args[0]] {
				return
			}
			entered[e.Args[0]] = true
		}
		e.eachChild(walk)
	}
	walk(e)
}

func (e *Expr) eachChild(visit func(*Expr)) {
	for _, binder := range e.Binders {
		if binder.Pattern != nil {
			visit(binder.Pattern)
		}
	}
	for _, terms := range e.Triggers {
		for _, term := range terms {
			visit(term)
		}
	}
	for _, shape := range e.Blocks {
		visit(shape)
	}
	for _, arg := range e.Args {
		visit(arg)
	}
}

// Unalias gives the value behind any lets.
func (e *Expr) Unalias() *Expr {
	for e.Kind == Alias {
		e = e.Args[0]
	}
	return e
}

// Outermost strips the leading foralls, looking through lets and `plain_ids`.
func (e *Expr) Outermost() (binders []*Binder, body *Expr) {
	for {
		value := e.Unalias()
		if value.Op != Forall {
			return binders, e
		}
		binders, e = append(binders, value.Binders...), value.Args[0]
	}
}

// Premise is the left of the outermost `=>` under any leading foralls, or nil.
func (e *Expr) Premise() *Expr {
	_, body := e.Outermost()
	body = body.Unalias()
	if body.Op == Implies {
		return body.Args[0]
	}
	return nil
}

// Is reports whether two expressions are written the same.
func (e *Expr) Is(other *Expr) bool { return e == other || e.String() == other.String() }

// HasVariable reports whether a script's variable has a part in e.
func (e *Expr) HasVariable() bool {
	return Contains(e, func(part *Expr) bool { return part.Kind == Variable })
}

// HasBinding reports whether a quantifier or a sum is part of e.
func (e *Expr) HasBinding() bool {
	return Contains(e, func(part *Expr) bool { return part.Kind == Binding })
}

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
func Named(formulas ...*Expr) (named []*Expr) {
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

// Conjuncts lists the parts that formulas join with `and`, looking through lets and `plain_ids`.
func Conjuncts(formulas ...*Expr) []*Expr { return appendConjuncts(nil, formulas) }

func appendConjuncts(parts, formulas []*Expr) []*Expr {
	for _, formula := range formulas {
		if formula = formula.Unalias(); formula.Op == And || formula.Op == PlainIDs {
			parts = appendConjuncts(parts, formula.Args)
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

// HasSum reports whether e holds a `sum`.
func (e *Expr) HasSum() bool { return Contains(e, func(part *Expr) bool { return part.Op == Sum }) }
