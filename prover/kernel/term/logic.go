package term

import "slices"

// Boolean is True or False.
func Boolean(holds bool) *Term {
	if holds {
		return True
	}
	return False
}

// Not negates.
func Not(t *Term) *Term {
	switch t.op {
	case OpConst:
		return Boolean(t == False)
	case OpNot:
		return t.args[0]
	}
	return identify(Term{op: OpNot, sort: Bool, args: []*Term{t}})
}

// And is true when all are.
func And(terms ...*Term) *Term {
	var args []*Term
	var last *Term
	count := 0
	for _, t := range terms {
		if t == False {
			return False
		}
		if t != True {
			last = t
			count++
		}
	}
	if count == 1 {
		return last
	}
	for _, t := range terms {
		if t.op == OpAnd {
			args = append(args, t.args...)
		} else if t != True {
			args = append(args, t)
		}
	}
	slices.SortFunc(args, compare)
	args = slices.CompactFunc(args, (*Term).Is)
	for _, t := range args {
		if t.op == OpNot {
			if _, clash := slices.BinarySearchFunc(args, t.args[0], compare); clash {
				return False
			}
		}
	}
	switch len(args) {
	case 0:
		return True
	case 1:
		return args[0]
	}
	return identify(Term{op: OpAnd, sort: Bool, args: args})
}

// Or is true when any is.
func Or(terms ...*Term) *Term {
	negated := make([]*Term, len(terms))
	for i, t := range terms {
		negated[i] = Not(t)
	}
	return Not(And(negated...))
}

// Implies is true unless premise is and conclusion is not.
func Implies(premise, conclusion *Term) *Term { return Not(And(premise, Not(conclusion))) }

// If chooses between two terms of any sort.
func If(condition, then, otherwise *Term) *Term {
	switch {
	case condition == True || then.Is(otherwise):
		return then
	case condition == False:
		return otherwise
	case condition.op == OpNot:
		return If(condition.args[0], otherwise, then)
	case then.op == OpIf && then.args[0].Is(condition):
		return If(condition, then.args[1], otherwise)
	case otherwise.op == OpIf && otherwise.args[0].Is(condition):
		return If(condition, then, otherwise.args[2])
	case then.sort == Bool && (then.IsConst() || otherwise.IsConst()):
		return Or(And(condition, then), And(Not(condition), otherwise))
	}
	return identify(Term{
		op: OpIf, sort: max(then.sort, otherwise.sort), args: []*Term{condition, then, otherwise},
		nonNegative: then.nonNegative && otherwise.nonNegative,
	})
}

// When is amount if condition holds, and 0 if not.
func When(condition, amount *Term) *Term { return If(condition, amount, Zero) }

// Eq is true when two terms of any sort are equal.
func Eq(a, b *Term) *Term {
	switch {
	case a.Is(b):
		return True
	case a.IsConst() && b.IsConst():
		return False
	case a.sort == Text:
		return equalTexts(a, b)
	case a.sort != Bool:
		return isZero(Sub(a, b))
	case a.IsConst():
		return If(a, b, Not(b))
	case b.IsConst():
		return Eq(b, a)
	case a.op == OpNot:
		return Not(Eq(a.args[0], b))
	case b.op == OpNot:
		return Not(Eq(a, b.args[0]))
	}
	return Same(a, b)
}

// Same is Eq without folding.
func Same(a, b *Term) *Term { return identify(Term{op: OpSame, sort: Bool, args: ordered(a, b)}) }

// AllEqual is true when two lists are equal place by place.
func AllEqual(a, b []*Term) *Term {
	var equal []*Term
	for i := range a {
		switch same := Eq(a[i], b[i]); same {
		case False:
			return False
		case True:
		default:
			equal = append(equal, same)
		}
	}
	return And(equal...)
}
