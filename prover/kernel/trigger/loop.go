package trigger

import (
	"slices"

	"github.com/numprove/numprove/props"
)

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
