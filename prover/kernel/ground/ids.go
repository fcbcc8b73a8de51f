package ground

import (
	"maps"
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
)

// idsFor picks the values at which a quantifier's ids are worth stating. No choice
// can be unsound, since an instance says nothing of a text that is no id.
func (g *grounder) idsFor(quantifier *quantifier) []map[*props.Binder]member {
	tuples := []map[*props.Binder]member{{}}
	for _, binder := range quantifier.expr.Binders {
		if binder.Type != props.String {
			continue
		}
		var longer []map[*props.Binder]member
		choices := g.choices(quantifier, binder)
		for _, tuple := range tuples {
			if _, chosen := tuple[binder]; chosen {
				longer = append(longer, tuple)
				continue
			}
			for _, choice := range choices[:min(len(choices), max(0, MaxInstances-len(longer)))] {
				longer = append(longer, maps.Clone(choice))
				maps.Copy(longer[len(longer)-1], tuple)
			}
		}
		tuples = longer
	}
	return tuples
}

// choices gives values for an id, each with those of the ids beside it in an
// account: what known accounts have in their places, and what it is compared with.
func (g *grounder) choices(quantifier *quantifier, binder *props.Binder) (choices []map[*props.Binder]member) {
	seen := map[term.ID]bool{}
	add := func(parts []*props.Expr, texts []*term.Term, from origin) {
		choice, key := map[*props.Binder]member{}, []*term.Term{}
		for i, part := range parts {
			if at := slices.Index(quantifier.expr.Binders, part.Binder); at >= 0 {
				choice[part.Binder], key = member{Value: model.Value{Name: texts[i]}, held: term.True, origin: from, isRead: true}, append(key, term.Integer(at), texts[i])
			}
		}
		if id := term.Key(key...); !seen[id] {
			seen[id], choices = true, append(choices, choice)
		}
	}
	alone := []*props.Expr{binder.Use()}
	props.Walk(quantifier.expr, func(e *props.Expr) bool {
		switch {
		case !slices.ContainsFunc(e.Args, func(arg *props.Expr) bool { return arg.Binder == binder }):
		case e.Kind == props.AccountName || e.Kind == props.Pattern:
			for _, m := range slices.Concat(g.spelled, g.domain(props.Account).members) {
				if m.isRead || !g.lean {
					if segments := g.segmentsOf(m.Name, e); segments != nil {
						add(e.Args, segments, m.origin)
					}
				}
			}
		default:
			for _, other := range e.Args {
				if other.Type != props.Bool && !slices.ContainsFunc(props.Free(other), func(b *props.Binder) bool { return !quantifier.in.binds(b) }) {
					add(alone, []*term.Term{g.lower(other, &scope{outer: quantifier.in, generic: true}).Name}, quantifier.origin)
				}
			}
			for _, witness := range g.witnesses {
				for i, value := range witness.Values {
					if witness.Quantifier.Binders[i].Type == props.String {
						add(alone, value.Terms(), witness.origin)
					}
				}
			}
		}
		return true
	})
	// There are always ids, so a body that is false of all of them must show it.
	if len(choices) == 0 && !g.lean {
		add(alone, model.UnknownOf(otherWitness+" id", props.String).Terms(), origin{})
	}
	return choices
}

// segmentsOf gives what a name has for each part of an account or pattern, if it may fit.
func (g *grounder) segmentsOf(name *term.Term, shape *props.Expr) []*term.Term {
	regex := patternRegex(shape.Args...)
	fits := g.matches(name, regex)
	segments, all := cut(name)
	switch {
	case fits == term.False:
		return nil
	case len(segments) >= len(shape.Args) && (all || g.lean):
		return segments
	case g.lean:
		return nil
	}
	// A name that fits is made of some such texts, so naming them claims nothing more.
	segments = make([]*term.Term, len(shape.Args))
	for i, part := range shape.Args {
		if segments[i] = term.Literal(part.Name); part.Kind != props.Text {
			segments[i] = term.UnknownText(model.Label(otherWitness+" segment "+strconv.Itoa(i), term.Literal(regex), name), wildcardLanguage(part))
		}
	}
	if fact := term.Implies(fits, term.Eq(name, model.JoinSegments(segments))); !slices.ContainsFunc(g.facts, fact.Is) {
		g.facts = append(g.facts, fact)
	}
	return segments
}
