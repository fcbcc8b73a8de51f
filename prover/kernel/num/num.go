// Package num is exact rational arithmetic that does not allocate for the
// small integers that nearly all amounts are.
package num

import (
	"cmp"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// Num is an immutable rational. The zero Num is 0.
type Num struct {
	small int64
	// large is set only for what is not an integer below smallLimit.
	large *big.Rat
}

// smallLimit leaves room to add two small values without overflow.
const smallLimit = 1 << 62

// Int makes a Num of an integer.
func Int(n int64) Num {
	if -smallLimit < n && n < smallLimit {
		return Num{small: n}
	}
	return Num{large: new(big.Rat).SetInt64(n)}
}

// FromInt copies n.
func FromInt(n *big.Int) Num {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return Num{large: new(big.Rat).SetInt(n)}
}

// FromRat takes over r, which must not change afterwards.
func FromRat(r *big.Rat) Num {
	if r.IsInt() && r.Num().BitLen() <= 62 {
		return Num{small: r.Num().Int64()}
	}
	return Num{large: r}
}

// ParseInt reads a signed decimal integer.
func ParseInt(text string) (Num, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(n), true
	}
	n, ok := new(big.Int).SetString(text, 10)
	if !ok {
		return Num{}, false
	}
	return FromInt(n), true
}

func (n Num) rat() *big.Rat {
	if n.large != nil {
		return n.large
	}
	return new(big.Rat).SetInt64(n.small)
}

// BigInt gives a fresh copy of the numerator.
func (n Num) BigInt() *big.Int {
	if n.large != nil {
		return new(big.Int).Set(n.large.Num())
	}
	return big.NewInt(n.small)
}

// Int64 gives the value if it is a small integer.
func (n Num) Int64() (int64, bool) { return n.small, n.large == nil }

// IsInt reports whether the denominator is 1.
func (n Num) IsInt() bool { return n.large == nil || n.large.IsInt() }

// Is compares with a small integer.
func (n Num) Is(small int64) bool { return n.large == nil && n.small == small }

// Denominator is positive.
func (n Num) Denominator() Num {
	if n.large == nil {
		return Int(1)
	}
	return FromInt(n.large.Denom())
}

// Sign is -1, 0 or 1.
func (n Num) Sign() int {
	if n.large != nil {
		return n.large.Sign()
	}
	return cmp.Compare(n.small, 0)
}

// Cmp is the sign of n - m.
func (n Num) Cmp(m Num) int {
	if n.large == nil && m.large == nil {
		return cmp.Compare(n.small, m.small)
	}
	return n.rat().Cmp(m.rat())
}

// Add is n + m.
func (n Num) Add(m Num) Num {
	switch {
	case n.large == nil && m.large == nil:
		return Int(n.small + m.small)
	case n.Is(0):
		return m
	case m.Is(0):
		return n
	}
	return FromRat(new(big.Rat).Add(n.rat(), m.rat()))
}

// Neg is -n.
func (n Num) Neg() Num {
	if n.large == nil {
		return Num{small: -n.small}
	}
	return Num{large: new(big.Rat).Neg(n.large)}
}

// Abs is n without its sign.
func (n Num) Abs() Num { return Max(n, n.Neg()) }

// Sub is n - m.
func (n Num) Sub(m Num) Num { return n.Add(m.Neg()) }

// Mul is n * m.
func (n Num) Mul(m Num) Num {
	const half = 1 << 31
	switch {
	case n.Is(1):
		return m
	case m.Is(1):
		return n
	case n.Is(-1):
		return m.Neg()
	case n.large == nil && m.large == nil && max(n.small, -n.small, m.small, -m.small) < half:
		return Int(n.small * m.small)
	}
	return FromRat(new(big.Rat).Mul(n.rat(), m.rat()))
}

// Quo is the exact n / m, and 0 when m is 0.
func (n Num) Quo(m Num) Num {
	switch {
	case m.Is(0):
		return Num{}
	case n.large == nil && m.large == nil && n.small%m.small == 0:
		return Int(n.small / m.small)
	}
	return FromRat(new(big.Rat).Quo(n.rat(), m.rat()))
}

// Floor rounds down.
func (n Num) Floor() Num {
	if n.IsInt() {
		return n
	}
	return FromInt(new(big.Int).Div(n.large.Num(), n.large.Denom()))
}

// Div is the floor of n / m, for a positive m.
func (n Num) Div(m Num) Num {
	if n.large != nil || m.large != nil {
		return n.Quo(m).Floor()
	}
	quotient := n.small / m.small
	if n.small%m.small < 0 {
		quotient--
	}
	return Num{small: quotient}
}

// GCD is the greatest rational of which both are whole multiples.
func GCD(a, b Num) Num {
	a, b = a.Abs(), b.Abs()
	for !b.Is(0) {
		a, b = b, a.Sub(a.Div(b).Mul(b))
	}
	return a
}

// Max is the greater of two.
func Max(a, b Num) Num {
	if a.Cmp(b) >= 0 {
		return a
	}
	return b
}

// Min is the lesser of two.
func Min(a, b Num) Num {
	if a.Cmp(b) <= 0 {
		return a
	}
	return b
}

// PowerOfTen is 10 to an exponent of either sign.
func PowerOfTen(exponent int) Num {
	power := FromInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(exponent, -exponent))), nil))
	if exponent < 0 {
		return Int(1).Quo(power)
	}
	return power
}

// String reads "5" or "1/3".
func (n Num) String() string {
	if n.large == nil {
		return strconv.FormatInt(n.small, 10)
	}
	return n.large.RatString()
}

// Fraction reads "5/1" or "1/3", as the runtime renders portions.
func (n Num) Fraction() string { return n.rat().String() }

var portionText = regexp.MustCompile(`^(?:[0-9]+(?:\.[0-9]+)?%|[0-9]+\s?/\s?[0-9]+)$`)

// ParsePortion reads a portion variable as the runtime does: a percentage or a
// fraction from 0 to 1, where a fraction's leading zeros mean octal.
func ParsePortion(text string) (Num, bool) {
	if !portionText.MatchString(text) {
		return Num{}, false
	}
	digits, isPercent := strings.CutSuffix(text, "%")
	if isPercent {
		digits += "e-2"
	}
	value, ok := new(big.Rat).SetString(strings.Join(strings.Fields(digits), ""))
	if !ok || FromRat(value).Cmp(Int(1)) > 0 {
		return Num{}, false
	}
	return FromRat(value), true
}

// PortionText spells a portion as people do: "2.5%" where that is exact, else "1/3".
func (n Num) PortionText() string {
	percent := n.Mul(Int(100)).rat()
	if digits, exact := percent.FloatPrec(); exact && digits <= 4 {
		return percent.FloatString(digits) + "%"
	}
	return n.Fraction()
}
