package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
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
	session *search.Session
	words   map[term.ID]word
}

// spell gives "" for a term that has no short spelling.
func (s speller) spell(t *term.Term) string {
	if size(t) > maxSpelledTerms {
		return ""
	}
	write := s.number
	if t.Sort() == term.Bool {
		write = s.formula
	}
	if text := write(t); len(text) <= maxSpelledBytes && s.session.Spec.Read(text) != nil {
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
	negated := t.Op() == term.OpNot
	if negated {
		t = t.Arg(0)
	}
	either := func(plain, opposite string) string {
		if negated {
			return opposite
		}
		return plain
	}
	switch t.Op() {
	case term.OpAnd:
		var parts []string
		for _, arg := range t.AllArgs() {
			parts = append(parts, s.formula(term.Eq(arg, term.Boolean(!negated))))
		}
		return joined(slices.SortedFunc(slices.Values(parts), plainestFirst), either("and", "or"), " ")
	case term.OpEqual:
		return s.comparison(t.Arg(0), either("==", "!="), t.Value().Num)
	case term.OpAtMost:
		return s.comparison(t.Arg(0), either("<=", ">"), t.Value().Num)
	case term.OpSame:
		kind := props.Account
		for _, arg := range t.AllArgs() {
			if known, ok := s.words[arg.ID()]; ok {
				kind = known.kind
			}
		}
		sides := []string{s.text(t.Arg(0), kind).String(), s.text(t.Arg(1), kind).String()}
		if t.Arg(0).IsConst() || !t.Arg(1).IsConst() && sides[0] > sides[1] {
			slices.Reverse(sides)
		}
		return strings.Join(sides, either(" == ", " != "))
	case term.OpMatches:
		if t.Language().ID() == lang.Ledger3Assets().ID() {
			storable := props.Matches.Of(s.text(t.Arg(0), props.Asset), props.Quoted(props.Ledger3AssetRegex))
			return either("", "not ") + storable.String()
		}
	case term.OpUnknown:
		if role, _ := model.RoleOf(t); role == model.HasMeta {
			return either("", "not ") + props.HasMeta.Of(s.account(t.Arg(0), t.Arg(1)), s.text(t.Arg(2), props.String)).String()
		}
	}
	return unspellable
}

// comparison puts each summand on the side where it is positive, and balances on the left.
func (s speller) comparison(sum *term.Term, operator string, bound num.Num) string {
	_, parts := sum.Parts()
	left := term.Combine(num.Num{}, slices.DeleteFunc(parts, func(p term.Part) bool { return p.Factor.Sign() < 0 }))
	right := term.Sub(left, sum)
	if strict := map[string]string{"<=": "<", ">": ">="}[operator]; strict != "" && sum.Sort() == term.Int {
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
		a, operator, b = b, cmp.Or(string(props.Op(operator).Mirrored()), operator), a
	}
	return a + " " + operator + " " + b
}

// text gives a Bad expression for a name that has no spelling.
func (s speller) text(t *term.Term, kind props.Type) *props.Expr {
	if known, ok := s.words[t.ID()]; ok && known.kind == kind {
		return &props.Expr{Kind: props.Word, Name: known.text}
	}
	switch {
	case kind == props.Account:
		name := ""
		for _, piece := range t.Pieces() {
			if piece.Op() == term.OpRender {
				piece = piece.Arg(0)
			}
			name += cmp.Or(piece.Value().Text, s.words[piece.ID()].text, unspellable)
		}
		return props.AccountNamed(name)
	case !t.IsConst():
		return &props.Expr{}
	case kind == props.Asset:
		return props.AssetNamed(t.Value().Text)
	}
	return props.Quoted(t.Value().Text)
}

func (s speller) account(name, scope *term.Term) *props.Expr {
	if scope.Is(term.Empty) {
		return s.text(name, props.Account)
	}
	return props.Scoped.Of(s.text(name, props.Account), s.text(scope, props.String))
}

// atom writes before(), sent() and the like.
func (s speller) atom(op props.Op, account, asset *props.Expr) string {
	return s.session.Spec.Atom(op, account, asset).String()
}
