package num

import (
	"math/big"
	"regexp"
	"strings"
)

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
