package term

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/num"
)

// Mul multiplies. It distributes over a rational side, so that p*x and
// (1-p)*x share one product.
func Mul(a, b *Term) *Term {
	// A product of many sums would double with each.
	const maxParts = 64
	short := max(1, len(a.factors))*max(1, len(b.factors)) <= maxParts
	switch {
	case a.IsConst():
		return Scale(a.value.Num, b)
	case b.IsConst():
		return Scale(b.value.Num, a)
	case short && a.op == OpSum && a.sort == Real:
		constant, parts := a.Parts()
		for i := range parts {
			parts[i].Atom = Mul(parts[i].Atom, b)
		}
		return Combine(num.Num{}, append(parts, Part{constant, b}))
	case short && b.op == OpSum && b.sort == Real:
		return Mul(b, a)
	}
	return identify(Term{
		op: OpProduct, sort: max(a.sort, b.sort), args: ordered(a, b), nonNegative: a.nonNegative && b.nonNegative,
	})
}

// Quo is the exact a / b, and 0 when b is 0.
func Quo(a, b *Term) *Term {
	if b.IsConst() {
		return Scale(num.Int(1).Quo(b.value.Num), a)
	}
	return identify(Term{op: OpQuotient, sort: Real, args: []*Term{a, b}})
}

// Floor rounds down.
func Floor(t *Term) *Term {
	if t.sort == Int {
		return t
	}
	if t.IsConst() {
		return Number(t.value.Num.Floor())
	}
	if whole := wholePart(t); !whole.Is(Zero) {
		return Add(whole, Floor(Sub(t, whole)))
	}
	if divisor, ok := integral(t); ok {
		dividend := Scale(divisor, t)
		return identify(Term{
			op: OpDiv, sort: Int, args: []*Term{dividend}, value: Value{Num: divisor}, nonNegative: t.nonNegative,
		})
	}
	return identify(Term{op: OpFloor, sort: Int, args: []*Term{t}, nonNegative: t.nonNegative})
}

// wholePart is the nearest integer combination of a sum's Int atoms. Taking it
// out makes x - floor(97% * x) and ceil(3% * x) one term.
func wholePart(t *Term) *Term {
	half := num.Int(1).Quo(num.Int(2))
	_, parts := t.Parts()
	for i, part := range parts {
		parts[i].Factor = part.Factor.Add(half).Floor()
		if part.Atom.sort == Real || part.Factor.Cmp(half) == 0 {
			parts[i].Factor = num.Num{}
		}
	}
	return Combine(num.Num{}, parts)
}

// Ceil rounds up.
func Ceil(t *Term) *Term { return Neg(Floor(Neg(t))) }

// Min is the lesser of two.
func Min(a, b *Term) *Term {
	if lesser, _, ok := sorted(a, b); ok {
		return lesser
	}
	return identify(Term{
		op: OpMin, sort: max(a.sort, b.sort), args: ordered(a, b), nonNegative: a.nonNegative && b.nonNegative,
	})
}

// Max is the greater of two.
func Max(a, b *Term) *Term {
	if _, greater, ok := sorted(a, b); ok {
		return greater
	}
	return identify(Term{
		op: OpMax, sort: max(a.sort, b.sort), args: ordered(a, b), nonNegative: a.nonNegative || b.nonNegative,
	})
}

// sorted orders two numbers where that shows at a glance.
func sorted(a, b *Term) (lesser, greater *Term, ok bool) {
	below := func(a, b *Term) bool {
		if a.IsConst() && b.IsConst() {
			return a.value.Num.Cmp(b.value.Num) <= 0
		}
		return a.Is(b) || b.op == OpMax && slices.ContainsFunc(b.args, a.Is) ||
			a.op == OpMin && slices.ContainsFunc(a.args, b.Is) ||
			a.IsConst() && a.value.Num.Sign() <= 0 && b.nonNegative
	}
	if below(a, b) {
		return a, b, true
	}
	return b, a, below(b, a)
}

// Le is a <= b.
func Le(a, b *Term) *Term {
	difference := Sub(a, b)
	if difference.IsConst() {
		return Boolean(difference.value.Num.Sign() <= 0)
	}
	left, bound, flipped := isolate(difference)
	switch {
	case left.sort == Real && flipped:
		return atMost(Neg(left), bound.Neg())
	case left.sort == Real:
		return atMost(left, bound)
	case flipped:
		return Not(atMost(left, bound.Neg().Floor().Neg().Sub(num.Int(1))))
	}
	return atMost(left, bound.Floor())
}

// Lt is a < b.
func Lt(a, b *Term) *Term { return Not(Le(b, a)) }

// IsNegative is t < 0.
func IsNegative(t *Term) *Term { return Lt(t, Zero) }

// IsPositive is t > 0.
func IsPositive(t *Term) *Term { return Lt(Zero, t) }

func atMost(left *Term, bound num.Num) *Term {
	if left.nonNegative && bound.Sign() < 0 {
		return False
	}
	return identify(Term{op: OpAtMost, sort: Bool, args: []*Term{left}, value: Value{Num: bound}})
}

func isZero(t *Term) *Term {
	if t.IsConst() {
		return Boolean(t.value.Num.Is(0))
	}
	left, value, _ := isolate(t)
	if left.sort == Int && !value.IsInt() || left.nonNegative && value.Sign() < 0 {
		return False
	}
	return identify(Term{op: OpEqual, sort: Bool, args: []*Term{left}, value: Value{Num: value}})
}

// isolate rewrites "t compared with 0" as "left compared with right", so that
// all ways to write a comparison give one term: left has no constant, and its
// factors are coprime integers of which the first is positive. flipped reports
// that this took a negative multiple of t.
func isolate(t *Term) (left *Term, right num.Num, flipped bool) {
	if t.op != OpSum {
		return t, num.Num{}, false
	}
	constant, parts := t.Parts()
	unit := parts[0].Factor.Abs()
	for _, part := range parts[1:] {
		unit = num.GCD(unit, part.Factor)
	}
	flipped = parts[0].Factor.Sign() < 0
	if flipped {
		unit = unit.Neg()
	}
	for i := range parts {
		parts[i].Factor = parts[i].Factor.Quo(unit)
	}
	return Combine(num.Num{}, parts), constant.Neg().Quo(unit), flipped
}
