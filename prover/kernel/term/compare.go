package term

import "github.com/numprove/numprove/prover/kernel/num"

// Le is a <= b.
func Le(a, b *Term) *Term {
	difference := Sub(a, b)
	if difference.IsConst() {
		return Boolean(difference.Value.Num.Sign() <= 0)
	}
	left, bound, flipped := isolate(difference)
	switch {
	case left.Sort == Real && flipped:
		return atMost(Neg(left), bound.Neg())
	case left.Sort == Real:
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
	return identify(Term{Op: OpAtMost, Sort: Bool, Args: []*Term{left}, Value: Value{Num: bound}})
}

func isZero(t *Term) *Term {
	if t.IsConst() {
		return Boolean(t.Value.Num.Is(0))
	}
	left, value, _ := isolate(t)
	if left.Sort == Int && !value.IsInt() || left.nonNegative && value.Sign() < 0 {
		return False
	}
	return identify(Term{Op: OpEqual, Sort: Bool, Args: []*Term{left}, Value: Value{Num: value}})
}

// isolate rewrites "t compared with 0" as "left compared with right", so that
// all ways to write a comparison give one term: left has no constant, and its
// factors are coprime integers of which the first is positive. flipped reports
// that this took a negative multiple of t.
func isolate(t *Term) (left *Term, right num.Num, flipped bool) {
	if t.Op != OpSum {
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
