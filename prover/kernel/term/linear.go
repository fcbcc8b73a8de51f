package term

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/num"
)

// Number is a numeric constant.
func Number(n num.Num) *Term {
	sort := Real
	if n.IsInt() {
		sort = Int
	}
	return identify(Term{op: OpConst, sort: sort, value: Value{Num: n}, nonNegative: n.Sign() >= 0})
}

// Integer is a small numeric constant.
func Integer(n int) *Term { return Number(num.Int(int64(n))) }

// Part is one summand of a linear form.
type Part struct {
	Factor num.Num
	Atom   *Term
}

// linear is a sum on its way to normal form: sorted atoms, each once.
type linear struct {
	constant num.Num
	parts    []Part
}

func (l *linear) add(factor num.Num, t *Term) {
	switch t.op {
	case OpConst, OpSum:
		l.constant = l.constant.Add(factor.Mul(t.value.Num))
		for i, atom := range t.args {
			l.parts = append(l.parts, Part{factor.Mul(t.factors[i]), atom})
		}
	default:
		l.parts = append(l.parts, Part{factor, t})
	}
}

func (l *linear) term() *Term {
	slices.SortFunc(l.parts, func(a, b Part) int { return compare(a.Atom, b.Atom) })
	sum := Term{op: OpSum, sort: Int, value: Value{Num: l.constant}, nonNegative: l.constant.Sign() >= 0}
	if !l.constant.IsInt() {
		sum.sort = Real
	}
	sum.args, sum.factors = make([]*Term, 0, len(l.parts)), make([]num.Num, 0, len(l.parts))
	for i := 0; i < len(l.parts); {
		atom, factor := l.parts[i].Atom, l.parts[i].Factor
		for i++; i < len(l.parts) && l.parts[i].Atom.Is(atom); i++ {
			factor = factor.Add(l.parts[i].Factor)
		}
		if factor.Is(0) {
			continue
		}
		sum.args, sum.factors = append(sum.args, atom), append(sum.factors, factor)
		sum.nonNegative = sum.nonNegative && atom.nonNegative && factor.Sign() > 0
		if atom.sort == Real || !factor.IsInt() {
			sum.sort = Real
		}
	}
	switch {
	case len(sum.args) == 0:
		return Number(l.constant)
	case len(sum.args) == 1 && sum.factors[0].Is(1) && l.constant.Is(0):
		return sum.args[0]
	}
	return identify(sum)
}

// Parts reads any number as a constant plus multiples of atoms.
func (t *Term) Parts() (constant num.Num, parts []Part) {
	var form linear
	form.add(num.Int(1), t)
	return form.constant, form.parts
}

// Combine is the inverse of Parts.
func Combine(constant num.Num, parts []Part) *Term {
	form := linear{constant: constant}
	for _, part := range parts {
		form.add(part.Factor, part.Atom)
	}
	return form.term()
}

// Add sums.
func Add(terms ...*Term) *Term {
	if len(terms) == 1 {
		return terms[0]
	}
	form := linear{parts: make([]Part, 0, len(terms)+2)}
	for _, t := range terms {
		form.add(num.Int(1), t)
	}
	return form.term()
}

// Sub is a - b.
func Sub(a, b *Term) *Term {
	if b.Is(Zero) {
		return a
	}
	return Combine(num.Num{}, []Part{{num.Int(1), a}, {num.Int(-1), b}})
}

// Neg is -t.
func Neg(t *Term) *Term { return Scale(num.Int(-1), t) }

// Scale multiplies by a constant.
func Scale(factor num.Num, t *Term) *Term {
	if factor.Is(1) {
		return t
	}
	return Combine(num.Num{}, []Part{{factor, t}})
}

// integral gives the least positive factor that makes an Int of t, if its atoms are Ints.
func integral(t *Term) (factor num.Num, ok bool) {
	constant, parts := t.Parts()
	factor = constant.Denominator()
	for _, part := range parts {
		if part.Atom.sort == Real {
			return factor, false
		}
		denominator := part.Factor.Denominator()
		factor = factor.Mul(denominator).Quo(num.GCD(factor, denominator))
	}
	return factor, true
}
