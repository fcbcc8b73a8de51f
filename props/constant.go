package props

import (
	"math/big"
	"slices"
)

// Constant gives the value of a checked expression made of numbers, lets and
// arithmetic alone. The caller owns the result.
func Constant(e *Expr) (*big.Rat, bool) {
	switch e.Kind {
	case Number:
		return new(big.Rat).Set(e.Value), true
	case Alias:
		return Constant(e.Args[0])
	case Amount:
		return Constant(e.Args[1])
	case Operator, Builtin:
		values := make([]*big.Rat, len(e.Args))
		for i, arg := range e.Args {
			var ok bool
			if values[i], ok = Constant(arg); !ok {
				return nil, false
			}
		}
		value := fold(e.Op, values)
		return value, value != nil
	default:
		return nil, false
	}
}

// fold computes an operator or builtin, or gives nil if it is not arithmetic.
func fold(op Op, values []*big.Rat) *big.Rat {
	result := new(big.Rat)
	switch op {
	case Plus:
		return result.Add(values[0], values[1])
	case Negate:
		return result.Neg(values[0])
	case Minus:
		return result.Sub(values[0], values[1])
	case Times:
		return result.Mul(values[0], values[1])
	case Quotient, Remainder, Ratio:
		return divide(op, values[0], values[1])
	case Min:
		return slices.MinFunc(values, (*big.Rat).Cmp)
	case Max:
		return slices.MaxFunc(values, (*big.Rat).Cmp)
	case Floor:
		return floor(values[0])
	case Ceil:
		return result.Neg(floor(result.Neg(values[0])))
	}
	return nil
}

func divide(op Op, dividend, divisor *big.Rat) *big.Rat {
	switch {
	case divisor.Sign() == 0:
		return nil
	case op == Quotient:
		return new(big.Rat).SetInt(new(big.Int).Div(dividend.Num(), divisor.Num()))
	case op == Remainder:
		return new(big.Rat).SetInt(new(big.Int).Mod(dividend.Num(), divisor.Num()))
	}
	return new(big.Rat).Quo(dividend, divisor)
}

func floor(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }
