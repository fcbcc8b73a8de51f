package props

import (
	"slices"

	"github.com/numprove/numprove/source"
)

// implicit makes meaning an argument of e. Only its root is marked, so that it
// still prints whole.
func (c *checker) implicit(e, meaning *Expr) typed {
	if meaning.Kind == Bad {
		return c.refuse(e, source.Errorf(e.Span, CodeUnsupported, "`%s` depends on an account or asset of the script that a property cannot name", e.Name))
	}
	root := *meaning
	root.Implicit = true
	return typed{Expr: &root, height: 1, nodes: 1}
}

// distinctAccounts keeps an account that is a step's own apart only within that
// step, since another step may well compute or be given the same one.
func (s *Spec) distinctAccounts() *Expr {
	facts := []*Expr{allDistinct(slices.DeleteFunc(slices.Clone(s.Parties), isOwn))}
	for _, step := range s.Steps {
		if parties := s.spelled(step.Name, s.scripts[step.Name].Parties); slices.ContainsFunc(parties, isOwn) {
			facts = append(facts, step.guard(allDistinct(Unique(parties))))
		}
	}
	if i := slices.IndexFunc(facts, func(fact *Expr) bool { return fact.Kind == Bad }); i >= 0 {
		return facts[i]
	}
	return Conjunction(facts)
}

// isOwn reports whether e depends on a value that one step computes, or that is free there.
func isOwn(e *Expr) bool {
	return Contains(e, func(part *Expr) bool { return part.Step != "" || part.Kind == Variable && IsHidden(part.Name) })
}

func allDistinct(accounts []*Expr) *Expr {
	parties := slices.Clone(accounts)
	if !slices.ContainsFunc(parties, World.Is) {
		parties = append(parties, World)
	}
	var facts []*Expr
	if len(parties) > 1 {
		facts = append(facts, Distinct.Of(parties...))
	}
	for _, party := range accounts {
		if party.Kind == Bad {
			return party
		}
		if name := unscoped(party); name != party && !name.Is(World) {
			facts = append(facts, Unequal.Of(name, World))
		}
	}
	return Conjunction(facts)
}

func (s *Spec) plainIDs() *Expr {
	var facts []*Expr
	for _, id := range s.ids() {
		facts = append(facts, Matches.Of(id, Quoted(SegmentRegex)))
	}
	return Conjunction(facts)
}

// ids lists the strings and accounts that are interpolated into an account. In
// a scenario these are variables still: a literal argument is what it is.
func (s *Spec) ids() (ids []*Expr) {
	for _, name := range s.Interpolated {
		if t := s.Vars[name]; t == String || t == Account {
			ids = append(ids, Input{name, t}.Use())
		}
	}
	for _, step := range s.Steps {
		for _, id := range s.spelled(step.Name, s.scripts[step.Name].ids()) {
			Walk(id, func(part *Expr) bool {
				if part.Kind == Variable && part.Type != Int {
					ids = append(ids, part)
				}
				return true
			})
		}
	}
	return Unique(ids)
}

func unscoped(e *Expr) *Expr {
	for e.Op == Scoped {
		e = e.Args[0]
	}
	return e
}
