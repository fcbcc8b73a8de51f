package term

// Simplify gives an equivalent formula in which each conjunct has been used to
// fold the others. Under `distinct_accounts` this removes all aliasing, and it
// settles many properties outright.
func Simplify(formula *Term) *Term {
	const maxPasses = 4
	for range maxPasses {
		facts := conjuncts(formula, nil)
		known := Substitution{}
		for _, fact := range facts {
			atom, value := literal(fact)
			if other, ok := known[atom.ID]; ok && other != value {
				return False
			}
			known[atom.ID] = value
		}
		// A fact is folded by the others only below its own atom, never by itself.
		var simpler []*Term
		for _, fact := range facts {
			if atom, value := literal(fact); atom.Op != OpSealed || value == False {
				simpler = append(simpler, Eq(known.applyInside(atom), value))
			}
		}
		next := And(simpler...)
		if next.IsConst() || next.Is(formula) {
			return next
		}
		formula = next
	}
	return formula
}

func conjuncts(t *Term, found []*Term) []*Term {
	switch t.Op {
	case OpAnd:
		for _, arg := range t.Args {
			found = conjuncts(arg, found)
		}
		return found
	case OpSealed:
		found = conjuncts(t.Args[0], found)
	}
	return append(found, t)
}

func literal(t *Term) (atom, value *Term) {
	if t.Op == OpNot {
		return t.Args[0], False
	}
	return t, True
}
