package ground

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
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
		if texts == nil {
			return
		}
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
		if !g.hasRoom() || !slices.ContainsFunc(e.Args, func(arg *props.Expr) bool { return arg.Binder == binder }) {
			return true
		}
		if e.Kind == props.AccountName || e.Kind == props.Pattern {
			for _, m := range slices.Concat(g.spelled, g.domain(props.Account).members) {
				// A sum's spare account would bring in a sum of its own, and so on.
				isSpare := e.Kind == props.Pattern && strings.HasPrefix(m.Name.Name(), otherWitness)
				if (m.isRead || !g.lean) && !isSpare {
					add(e.Args, g.likelySegments(m.Name, e), m.origin)
				}
			}
		} else {
			for _, other := range e.Args {
				if other.Type != props.Bool && !slices.ContainsFunc(props.Free(other), func(b *props.Binder) bool { return !quantifier.in.binds(b) }) {
					add(alone, []*term.Term{g.lower(other, &scope{outer: quantifier.in, generic: true}).Name}, quantifier.origin)
				}
			}
		}
		// Only an account is sure to have been spelled with the ids that witness something.
		for _, witness := range g.witnesses {
			for i, value := range witness.Values {
				if e.Kind != props.AccountName && witness.Quantifier.Binders[i].Type == props.String {
					add(alone, value.Terms(), witness.origin)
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

// likelySegments is segmentsOf, but a lean query goes only by the colons that show.
func (g *grounder) likelySegments(name *term.Term, shape *props.Expr) []*term.Term {
	if !g.lean {
		_, segments := g.segmentsOf(name, shape)
		return segments
	}
	if segments, _ := cut(name); len(segments) >= len(shape.Args) && g.matches(name, patternRegex(shape.Args...)) != term.False {
		return segments
	}
	return nil
}

// segmentsOf says whether a name has the shape of an account or pattern, with any segment for each
// variable and id. It gives what the name then has for each of those, or nil if it cannot fit.
func (q *Query) segmentsOf(name *term.Term, shape *props.Expr) (fits *term.Term, segments []*term.Term) {
	regex := patternRegex(shape.Args...)
	fits = q.matches(name, regex)
	if fits == term.False {
		return fits, nil
	}
	if shown, all := cut(name); all && len(shown) >= len(shape.Args) {
		return fits, shown
	}
	// A name that fits is made of such texts in just one way, so naming them claims nothing more.
	for i, part := range shape.Args {
		segment := term.Literal(part.Name)
		if part.Kind != props.Text {
			segment = term.UnknownText(otherWitness+" segment "+strconv.Itoa(i)+" of "+regex, wildcardLanguage(part), name)
		}
		segments = append(segments, segment)
	}
	if fact := term.Implies(fits, term.Eq(name, model.JoinSegments(segments))); !q.noted[fact.ID()] {
		q.facts, q.noted[fact.ID()] = append(q.facts, fact), true
	}
	return fits, segments
}

// cut splits a name at the colons that show. It reports whether there can be no others.
func cut(name *term.Term) (segments []*term.Term, all bool) {
	all = true
	for more := true; more; {
		var head, tail *term.Term
		if head, tail, more = name.Cut(":"); !more {
			head = name
		}
		segments, name = append(segments, head), tail
		all = all && term.Matches(head, lang.WithoutColon()) == term.True
	}
	return segments, all
}
