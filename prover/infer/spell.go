package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/term"
)

// The most that is worth reading in one expression.
const (
	maxSpelledTerms = 40
	maxSpelledBytes = 260
)

// unspellable stands for a term that properties have no words for. No formula parses with it.
const unspellable = "?"

// word is a term's spelling in properties.
type word struct {
	text string
	kind props.Type
}

// speller writes terms as source.
type speller struct {
	session *prover.Session
	words   map[term.ID]word
}

// spell gives "" for a term that has no short spelling.
func (s speller) spell(t *term.Term) string {
	if size(t) > maxSpelledTerms {
		return ""
	}
	write := s.number
	if t.Sort == term.Bool {
		write = s.formula
	}
	if text := write(t); len(text) <= maxSpelledBytes && s.session.Read(text) != nil {
		return text
	}
	return ""
}

func plainestFirst(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// joined brackets the parts that hold the other connective.
func joined(parts []string, connective, space string) string {
	other := map[string]string{"and": " or ", "or": " and "}[connective]
	parts = slices.Clone(parts)
	for i, part := range parts {
		if len(parts) > 1 && strings.Contains(part, other) {
			parts[i] = "(" + part + ")"
		}
	}
	return strings.Join(parts, space+connective+" ")
}

func (s speller) formula(t *term.Term) string {
	negated := t.Op == term.OpNot
	if negated {
		t = t.Args[0]
	}
	either := func(plain, opposite string) string {
		if negated {
			return opposite
		}
		return plain
	}
	switch t.Op {
	case term.OpAnd:
		var parts []string
		for _, arg := range t.Args {
			parts = append(parts, s.formula(term.Eq(arg, term.Boolean(!negated))))
		}
		return joined(slices.SortedFunc(slices.Values(parts), plainestFirst), either("and", "or"), " ")
	case term.OpEqual:
		return s.comparison(t.Args[0], either("==", "!="), t.Value.Num)
	case term.OpAtMost:
		return s.comparison(t.Args[0], either("<=", ">"), t.Value.Num)
	case term.OpSame:
		kind := props.Account
		for _, arg := range t.Args {
			if known, ok := s.words[arg.ID]; ok {
				kind = known.kind
			}
		}
		sides := []string{s.text(t.Args[0], kind), s.text(t.Args[1], kind)}
		if t.Args[0].IsConst() || !t.Args[1].IsConst() && sides[0] > sides[1] {
			slices.Reverse(sides)
		}
		return strings.Join(sides, either(" == ", " != "))
	case term.OpUnknown:
		if role, _ := encode.RoleOf(t); role == encode.HasMeta {
			return either("", "not ") + "has_meta(" + s.account(t.Args[0], t.Args[1]) + ", " + s.text(t.Args[2], props.String) + ")"
		}
	}
	return unspellable
}

var mirrored = map[string]string{"==": "==", "!=": "!=", "<=": ">=", ">=": "<=", "<": ">", ">": "<"}

// comparison puts each summand on the side where it is positive, and balances on the left.
func (s speller) comparison(sum *term.Term, operator string, bound num.Num) string {
	_, parts := sum.Parts()
	left := term.Combine(num.Num{}, slices.DeleteFunc(parts, func(p term.Part) bool { return p.Factor.Sign() < 0 }))
	right := term.Sub(left, sum)
	if strict := map[string]string{"<=": "<", ">": ">="}[operator]; strict != "" && sum.Sort == term.Int {
		if next := bound.Add(num.Int(1)); next.Is(0) || operator == ">" && !bound.Is(0) {
			operator, bound = strict, next
		}
	}
	if right.IsConst() || bound.Sign() > 0 {
		right = term.Add(right, term.Number(bound))
	} else {
		left = term.Sub(left, term.Number(bound))
	}
	a, b := s.number(left), s.number(right)
	if strings.Count(b, "before(") > strings.Count(a, "before(") {
		a, operator, b = b, mirrored[operator], a
	}
	return a + " " + operator + " " + b
}

func (s speller) text(t *term.Term, kind props.Type) string {
	if known, ok := s.words[t.ID]; ok && known.kind == kind {
		return known.text
	}
	switch {
	case kind == props.Account:
		name := "@"
		for _, piece := range t.Pieces() {
			if piece.Op == term.OpRender {
				piece = piece.Args[0]
			}
			name += cmp.Or(piece.Value.Text, s.words[piece.ID].text, unspellable)
		}
		return name
	case !t.IsConst():
		return unspellable
	case kind == props.Asset:
		return t.Value.Text
	}
	return `"` + t.Value.Text + `"`
}

func (s speller) account(name, scope *term.Term) string {
	if scope.Is(term.Empty) {
		return s.text(name, props.Account)
	}
	return "scoped(" + s.text(name, props.Account) + ", " + s.text(scope, props.String) + ")"
}

// atom writes before(), sent() and the like, without the asset where that goes without saying.
func (s speller) atom(function, account, asset string) string {
	if asset == s.session.Spec.Env.DefaultAsset {
		return function + "(" + account + ")"
	}
	return function + "(" + account + ", " + asset + ")"
}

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
			if _, fewer := rest.Parts(); part.Atom.Op == term.OpDiv && len(fewer) < len(parts)-1 {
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
	if t.Op != term.OpDiv && t.Op != term.OpFloor {
		return ratio, nil
	}
	constant, parts := t.Args[0].Parts()
	ratio = num.Int(1)
	if t.Op == term.OpDiv {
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
	if base = term.Scale(num.Int(1).Quo(ratio), t.Args[0]); t.Op == term.OpDiv {
		ratio = ratio.Quo(t.Value.Num)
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
	if known, ok := s.words[t.ID]; ok {
		return known.text
	}
	call := func(name string) string {
		args := []string{s.number(t.Args[0]), s.number(t.Args[1])}
		slices.SortFunc(args, plainestFirst)
		return name + "(" + strings.Join(args, ", ") + ")"
	}
	switch t.Op {
	case term.OpConst, term.OpSum, term.OpDiv, term.OpFloor:
		return "(" + s.number(t) + ")"
	case term.OpMin:
		return call("min")
	case term.OpMax:
		return call("max")
	case term.OpProduct:
		if t.Args[1].Sort == term.Real {
			return s.factor(t.Args[1]) + " * " + s.factor(t.Args[0])
		}
		return s.factor(t.Args[0]) + " * " + s.factor(t.Args[1])
	case term.OpUnknown:
		if role, _ := encode.RoleOf(t); role == encode.Balance {
			asset := s.text(t.Args[2], props.Asset)
			if !t.Args[3].Is(term.Empty) {
				asset += ` \ ` + s.text(t.Args[3], props.String)
			}
			return s.atom("before", s.account(t.Args[0], t.Args[1]), asset)
		}
	}
	return unspellable
}
