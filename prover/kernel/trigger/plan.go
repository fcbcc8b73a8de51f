package trigger

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
)

// Plan gives the triggers of each quantifier that needs them, which may be none.
type Plan map[*props.Expr][][]*props.Expr

// With adds the quantifiers of some formulas. Written triggers are obeyed.
// Otherwise it takes every candidate that cannot start a loop.
func (p Plan) With(formulas ...*props.Expr) Plan {
	added := slices.DeleteFunc(triggered(formulas...), func(e *props.Expr) bool { _, known := p[e]; return known })
	if len(added) == 0 {
		return p
	}
	plan := Plan{}
	maps.Copy(plan, p)
	for _, quantifier := range added {
		plan[quantifier] = quantifier.Triggers
	}
	// Each gets one trigger before any gets a second, so that none is crowded out.
	for _, most := range []int{1, maxCandidates} {
		for _, quantifier := range added {
			for _, candidate := range Candidates(quantifier) {
				if len(quantifier.Triggers) == 0 && len(plan[quantifier]) < most && !plan.Has(quantifier, candidate) && !plan.Loops(quantifier, candidate) {
					plan[quantifier] = append(plan[quantifier], candidate)
				}
			}
		}
	}
	for _, quantifier := range added {
		// Needing all of the body's terms, this one can bring in none.
		if all := terms(quantifier); len(plan[quantifier]) == 0 && covers(quantifier, all) && !plan.Loops(quantifier, all) {
			plan[quantifier] = [][]*props.Expr{all}
		}
	}
	return plan
}

// Widened adds every candidate, those that loop too.
func (p Plan) Widened() Plan {
	plan := Plan{}
	for quantifier, triggers := range p {
		plan[quantifier] = slices.Concat(triggers, Candidates(quantifier))
	}
	return plan
}

// Has reports whether a quantifier has a trigger already.
func (p Plan) Has(quantifier *props.Expr, trigger []*props.Expr) bool {
	return slices.ContainsFunc(p[quantifier], func(known []*props.Expr) bool {
		return slices.Equal(slices.Sorted(slices.Values(props.Texts(known))), slices.Sorted(slices.Values(props.Texts(trigger))))
	})
}

const maxCandidates = 16

// Candidates are the smallest sets of a body's terms that could be a trigger.
func Candidates(quantifier *props.Expr) [][]*props.Expr {
	const maxTerms = 3
	all := terms(quantifier)
	var found [][]*props.Expr
	var extend func(chosen []*props.Expr, from, size int)
	extend = func(chosen []*props.Expr, from, size int) {
		if len(chosen) == size && covers(quantifier, chosen) {
			found = append(found, slices.Clone(chosen))
		}
		for i := from; i < min(len(all), maxCandidates) && len(chosen) < size && len(found) < maxCandidates; i++ {
			extend(append(chosen, all[i]), i+1, size)
		}
	}
	for size := 1; size <= maxTerms && len(found) == 0; size++ {
		extend(nil, 0, size)
	}
	return found
}

// terms lists the applications in a body that a query's terms could match.
func terms(quantifier *props.Expr) []*props.Expr {
	outer := props.Free(quantifier)
	return slices.DeleteFunc(applications(quantifier.Args[0]), func(e *props.Expr) bool {
		return !props.Mentions(e, quantifier.Binders...) || !isPattern(e, quantifier.Binders) ||
			slices.ContainsFunc(props.Free(e), func(b *props.Binder) bool {
				return !slices.Contains(quantifier.Binders, b) && !slices.Contains(outer, b)
			})
	})
}

func applications(body *props.Expr) (found []*props.Expr) {
	props.Walk(body, func(e *props.Expr) bool {
		if IsApplication(e) && !slices.Contains(props.Texts(found), e.String()) {
			found = append(found, e)
		}
		return true
	})
	return found
}

// IsApplication reports whether e is a call of a fn or a balance atom.
func IsApplication(e *props.Expr) bool {
	return e.Kind == props.Apply || e.Op.ReadsLedger()
}

// isPattern reports whether matching e tells the value of each variable in it.
func isPattern(e *props.Expr, binders []*props.Binder) bool {
	switch {
	case e.Kind == props.Bound || !props.Mentions(e, binders...):
		return true
	case IsApplication(e):
		return !slices.ContainsFunc(e.Args, func(arg *props.Expr) bool { return !isPattern(arg, binders) })
	case e.Op == props.Plus || e.Op == props.Minus:
		return !props.Mentions(e.Args[1], binders...) && isPattern(e.Args[0], binders) ||
			e.Op == props.Plus && !props.Mentions(e.Args[0], binders...) && isPattern(e.Args[1], binders)
	}
	return false
}

// Missing lists the variables that neither some terms nor the guard's equalities settle.
func Missing(quantifier *props.Expr, settled func(*props.Binder) bool) []*props.Binder {
	given := slices.DeleteFunc(slices.Clone(quantifier.Binders), func(b *props.Binder) bool { return !settled(b) })
	fixed := Fixed(quantifier, given...)
	return slices.DeleteFunc(slices.Clone(quantifier.Binders), func(b *props.Binder) bool { return settled(b) || fixed[b] != nil })
}

func covers(quantifier *props.Expr, trigger []*props.Expr) bool {
	return len(trigger) > 0 && len(Missing(quantifier, func(b *props.Binder) bool {
		return slices.ContainsFunc(trigger, func(e *props.Expr) bool { return props.Mentions(e, b) })
	})) == 0
}
