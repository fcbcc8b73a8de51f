package term

import "slices"

// Visit calls enter once on each distinct term under the roots, parents first,
// and goes into those for which it returns true.
func Visit(enter func(*Term) bool, roots ...*Term) {
	seen := map[ID]bool{}
	var visit func(*Term)
	visit = func(t *Term) {
		if seen[t.id] {
			return
		}
		seen[t.id] = true
		if enter(t) {
			for _, arg := range t.args {
				visit(arg)
			}
		}
	}
	for _, root := range roots {
		visit(root)
	}
}

// Size counts distinct terms, and stops at limit.
func Size(limit int, roots ...*Term) int {
	size := 0
	Visit(func(*Term) bool { size++; return size < limit }, roots...)
	return min(size, limit)
}

// Substitution replaces terms and folds what contains them. It remembers its
// work, so it must not be added to once it has been applied.
type Substitution map[ID]*Term

// Apply gives t with the replacements made.
func (s Substitution) Apply(t *Term) *Term { return s.apply(t, nil) }

// apply also passes each term that it builds through settle, unless that is nil.
func (s Substitution) apply(t *Term, settle func(*Term) *Term) *Term {
	if t.IsConst() {
		return t
	}
	if result, done := s[t.id]; done {
		return result
	}
	result := s.applyInside(t, settle)
	if settle != nil {
		result = settle(result)
	}
	s[t.id] = result
	return result
}

func (s Substitution) applyInside(t *Term, settle func(*Term) *Term) *Term {
	if t.op == OpIf {
		// The branch that is not taken may be most of a long script.
		if condition := s.apply(t.args[0], settle); condition == True {
			return s.apply(t.args[1], settle)
		} else if condition == False {
			return s.apply(t.args[2], settle)
		}
	}
	var args []*Term
	for i, arg := range t.args {
		if replaced := s.apply(arg, settle); !replaced.Is(arg) {
			if args == nil {
				args = slices.Clone(t.args)
			}
			args[i] = replaced
		}
	}
	if args == nil {
		return t
	}
	return t.with(args)
}

func (t *Term) with(args []*Term) *Term {
	switch t.op {
	case OpNot:
		return Not(args[0])
	case OpAnd:
		return And(args...)
	case OpIf:
		return If(args[0], args[1], args[2])
	case OpSame:
		return Eq(args[0], args[1])
	case OpEqual:
		return Eq(args[0], Number(t.value.Num))
	case OpAtMost:
		return Le(args[0], Number(t.value.Num))
	case OpSum:
		constant, parts := t.Parts()
		for i := range parts {
			parts[i].Atom = args[i]
		}
		return Combine(constant, parts)
	case OpProduct:
		return Mul(args[0], args[1])
	case OpQuotient:
		return Quo(args[0], args[1])
	case OpDiv:
		return Floor(Quo(args[0], Number(t.value.Num)))
	case OpFloor:
		return Floor(args[0])
	case OpMin:
		return Min(args[0], args[1])
	case OpMax:
		return Max(args[0], args[1])
	case OpSealed:
		return Seal(args[0])
	case OpConcat:
		return Concat(args...)
	case OpMatches:
		return Matches(args[0], t.language)
	case OpRender:
		return render(args[0], t.language)
	case OpRead:
		return Read(Reading(t.name), args[0])
	}
	changed := *t
	changed.args = args
	return identify(changed)
}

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
			if other, ok := known[atom.id]; ok && other != value {
				return False
			}
			known[atom.id] = value
		}
		// A fact is folded by the others only below its own atom, never by itself.
		var simpler []*Term
		for _, fact := range facts {
			if atom, value := literal(fact); atom.op != OpSealed || value == False {
				simpler = append(simpler, Eq(known.applyInside(atom, nil), value))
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
	switch t.op {
	case OpAnd:
		for _, arg := range t.args {
			found = conjuncts(arg, found)
		}
		return found
	case OpSealed:
		found = conjuncts(t.args[0], found)
	}
	return append(found, t)
}

func literal(t *Term) (atom, value *Term) {
	if t.op == OpNot {
		return t.args[0], False
	}
	return t, True
}
