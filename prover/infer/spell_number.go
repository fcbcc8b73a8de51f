package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
)

type summand struct {
	factor num.Num
	text   string
}

func (s speller) number(t *term.Term) string {
	constant, summands := s.summands(t)
	slices.SortFunc(summands, func(a, b summand) int {
		return cmp.Or(cmp.Compare(b.factor.Sign(), a.factor.Sign()), plainestFirst(a.text, b.text))
	})
	if len(summands) == 0 || constant.Sign() > 0 && summands[0].factor.Sign() < 0 {
		summands = slices.Insert(summands, 0, summand{factor: constant})
	} else if !constant.Is(0) {
		summands = append(summands, summand{factor: constant})
	}
	var sum strings.Builder
	for i, part := range summands {
		switch negative := part.factor.Sign() < 0; {
		case negative && i == 0:
			sum.WriteString("-")
		case negative:
			sum.WriteString(" - ")
		case i > 0:
			sum.WriteString(" + ")
		}
		switch factor := part.factor.Abs(); {
		case part.text == "":
			sum.WriteString(rational(factor))
		case factor.Is(1):
			sum.WriteString(part.text)
		default:
			sum.WriteString(rational(factor) + " * " + part.text)
		}
	}
	return sum.String()
}

// summands undoes the way that terms write rounding: x + floor(-3% * x) is
// floor(97% * x), and -floor(-3% * x) is ceil(3% * x).
func (s speller) summands(t *term.Term) (num.Num, []summand) {
	constant, parts := t.Parts()
	var summands []summand
	for _, part := range parts {
		switch ratio, base := shareOf(part.Atom); {
		case base == nil:
			summands = append(summands, summand{part.Factor, s.factor(part.Atom)})
		case ratio.Sign() > 0:
			summands = append(summands, summand{part.Factor, "floor(" + s.share(ratio, base) + ")"})
		default:
			rest := term.Sub(t, term.Scale(part.Factor, term.Add(part.Atom, base)))
			if _, fewer := rest.Parts(); part.Atom.Op() == term.OpDiv && len(fewer) < len(parts)-1 {
				constant, summands = s.summands(rest)
				return constant, append(summands, summand{part.Factor, "floor(" + s.share(ratio.Add(num.Int(1)), base) + ")"})
			}
			summands = append(summands, summand{part.Factor.Neg(), "ceil(" + s.share(ratio.Neg(), base) + ")"})
		}
	}
	return constant, summands
}

// shareOf reads a term as floor(ratio * base). The base is nil for any other term.
func shareOf(t *term.Term) (ratio num.Num, base *term.Term) {
	if t.Op() != term.OpDiv && t.Op() != term.OpFloor {
		return ratio, nil
	}
	constant, parts := t.Arg(0).Parts()
	ratio = num.Int(1)
	if t.Op() == term.OpDiv {
		ratio = parts[0].Factor.Abs()
		for _, part := range parts[1:] {
			ratio = num.GCD(ratio, part.Factor)
		}
		if !constant.Is(0) {
			ratio = num.GCD(ratio, constant)
		}
	}
	if !slices.ContainsFunc(parts, func(p term.Part) bool { return p.Factor.Sign() > 0 }) {
		ratio = ratio.Neg()
	}
	base = term.Scale(num.Int(1).Quo(ratio), t.Arg(0))
	if t.Op() == term.OpDiv {
		ratio = ratio.Quo(t.Value().Num)
	}
	return ratio, base
}

func (s speller) share(ratio num.Num, base *term.Term) string {
	if ratio.Is(1) {
		return s.number(base)
	}
	return rational(ratio) + " * " + s.factor(base)
}

// rational writes a number that is not negative.
func rational(n num.Num) string {
	const places = 4
	switch percent := n.Mul(num.Int(100)); {
	case n.IsInt():
		return n.String()
	case percent.Mul(num.PowerOfTen(places)).IsInt():
		digits := percent.Mul(num.PowerOfTen(places)).String()
		digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
		point := len(digits) - places
		return strings.TrimSuffix(digits[:point]+"."+strings.TrimRight(digits[point:], "0"), ".") + "%"
	}
	return "portion(" + n.Mul(n.Denominator()).String() + ", " + n.Denominator().String() + ")"
}

// factor writes a number so that it can be multiplied.
func (s speller) factor(t *term.Term) string {
	if known, ok := s.words[t.ID()]; ok {
		return known.text
	}
	call := func(name string) string {
		args := []string{s.number(t.Arg(0)), s.number(t.Arg(1))}
		slices.SortFunc(args, plainestFirst)
		return name + "(" + strings.Join(args, ", ") + ")"
	}
	switch t.Op() {
	case term.OpConst, term.OpSum, term.OpDiv, term.OpFloor:
		return "(" + s.number(t) + ")"
	case term.OpMin:
		return call("min")
	case term.OpMax:
		return call("max")
	case term.OpProduct:
		if t.Arg(1).Sort() == term.Real {
			return s.factor(t.Arg(1)) + " * " + s.factor(t.Arg(0))
		}
		return s.factor(t.Arg(0)) + " * " + s.factor(t.Arg(1))
	case term.OpUnknown:
		if role, _ := model.RoleOf(t); role == model.Balance {
			asset := s.text(t.Arg(2), props.Asset)
			if !t.Arg(3).Is(term.Empty) {
				asset = props.Colored.Of(asset, s.text(t.Arg(3), props.String))
			}
			return s.atom(props.Before, s.account(t.Arg(0), t.Arg(1)), asset)
		}
	}
	return unspellable
}
