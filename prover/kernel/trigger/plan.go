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
	case e.Kind == props.Bound || e.Kind == props.AccountName || !props.Mentions(e, binders...):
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

// rule is one trigger, with the terms that its instances may add to a query.
type rule struct {
	binders     []*props.Binder
	needs, adds []*props.Expr
}

func ruleOf(quantifier *props.Expr, trigger []*props.Expr) rule {
	var present []string
	var given []*props.Binder
	for _, e := range trigger {
		present, given = append(present, props.Texts(applications(e))...), append(given, props.Free(e)...)
	}
	adds := applications(props.Substitute(quantifier.Args[0], Fixed(quantifier, given...)))
	return rule{quantifier.Binders, trigger, slices.DeleteFunc(adds, func(e *props.Expr) bool {
		return slices.Contains(present, e.String()) || len(props.Free(e)) == 0
	})}
}

// Loops reports whether adding a trigger could let instances feed each other
// ever larger terms. It errs towards yes.
func (p Plan) Loops(quantifier *props.Expr, trigger []*props.Expr) bool {
	rules := []rule{ruleOf(quantifier, trigger)}
	for other, triggers := range p {
		for _, each := range triggers {
			rules = append(rules, ruleOf(other, each))
		}
	}
	type visit struct {
		rule  int
		grown bool
	}
	seen := map[visit]bool{}
	var returns func(visit) bool
	returns = func(from visit) bool {
		for i, next := range rules {
			feeds, grows := rules[from.rule].feeds(next)
			to := visit{i, from.grown || grows}
			if feeds && !seen[to] {
				seen[to] = true
				if to == (visit{0, true}) || returns(to) {
					return true
				}
			}
		}
		return false
	}
	return returns(visit{})
}

func (r rule) feeds(next rule) (feeds, grows bool) {
	for _, added := range r.adds {
		for _, pattern := range next.needs {
			if matches, larger := mayMatch(pattern, added, next.binders); matches {
				feeds, grows = true, grows || larger
			}
		}
	}
	return feeds, grows
}

// mayMatch also reports whether a variable would then stand for more than a variable.
func mayMatch(pattern, e *props.Expr, binders []*props.Binder) (matches, grows bool) {
	switch {
	case !props.Mentions(pattern, binders...):
		return true, false
	case !IsApplication(pattern):
		return true, len(props.Free(e)) > 0 && (pattern.Kind != props.Bound || e.Kind != props.Bound)
	case e.Kind == props.Bound:
		return true, false
	case !IsApplication(e) || e.Name != pattern.Name:
		return false, false
	}
	for i, arg := range pattern.Args {
		matches, larger := mayMatch(arg, e.Args[i].Unalias(), binders)
		if !matches {
			return false, false
		}
		grows = grows || larger
	}
	return true, grows
}
