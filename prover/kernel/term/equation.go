package term

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
)

// equalTexts decides what it can from the shapes of two texts, and leaves the
// smallest equation that says the same.
func equalTexts(a, b *Term) *Term {
	if a.op == OpIf {
		return inEachCase(a, func(t *Term) *Term { return Eq(t, b) })
	}
	if b.op == OpIf {
		return equalTexts(b, a)
	}
	if a.op == OpConcat || b.op == OpConcat {
		left, right, possible := trimShared(a.pieces(), b.pieces())
		if !possible {
			return False
		}
		if shorterA, shorterB := Concat(left...), Concat(right...); !shorterA.Is(a) {
			return Eq(shorterA, shorterB)
		}
	}
	if a.IsConst() || b.op != OpConcat && !b.IsConst() {
		a, b = b, a
	}
	switch {
	case b.IsConst():
		return spells(a.pieces(), b.value.Text)
	case a.op == OpRender && b.op == OpRender && a.language == b.language:
		return Eq(a.args[0], b.args[0])
	case a.op == OpConcat:
		return equalConcats(a, b)
	case Matches(b, a.language) == False:
		return False
	case slices.ContainsFunc(b.pieces(), a.Is) && slices.ContainsFunc(b.pieces(), (*Term).IsConst):
		return False
	}
	return Same(a, b)
}

// equalConcats compares piecewise where a separator can only be in one place.
func equalConcats(a, b *Term) *Term {
	piecewise := func(separator string, without *lang.Language) *Term {
		headA, tailA, okA := a.Cut(separator)
		headB, tailB, okB := b.Cut(separator)
		if okA && okB && And(Matches(headA, without), Matches(headB, without)) == True {
			return And(Eq(headA, headB), Eq(tailA, tailB))
		}
		return nil
	}
	return cmp.Or(piecewise(":", lang.WithoutColon()), piecewise(" ", lang.WithoutSpace()), Same(a, b))
}

// Cut splits a text at the first separator in its literals.
func (t *Term) Cut(separator string) (head, tail *Term, found bool) {
	return t.cutAt(separator, strings.Index, slices.All(t.pieces()))
}

// CutLast splits a text at the last separator in its literals.
func (t *Term) CutLast(separator string) (head, tail *Term, found bool) {
	return t.cutAt(separator, strings.LastIndex, slices.Backward(t.pieces()))
}

func (t *Term) cutAt(separator string, index func(string, string) int, order func(func(int, *Term) bool)) (head, tail *Term, found bool) {
	pieces := t.pieces()
	for i, piece := range order {
		if at := index(piece.value.Text, separator); at >= 0 {
			before, after := Literal(piece.value.Text[:at]), Literal(piece.value.Text[at+len(separator):])
			return Concat(Concat(pieces[:i]...), before), Concat(after, Concat(pieces[i+1:]...)), true
		}
	}
	return nil, nil, false
}

// trimShared drops what two texts start and end with alike.
func trimShared(a, b []*Term) (left, right []*Term, possible bool) {
	a, b = slices.Clone(a), slices.Clone(b)
	for _, cut := range []func(string, string) (string, bool){strings.CutPrefix, strings.CutSuffix} {
		for len(a) > 0 && len(b) > 0 {
			if a[0].Is(b[0]) {
				a, b = a[1:], b[1:]
				continue
			}
			if !a[0].IsConst() || !b[0].IsConst() {
				break
			}
			if rest, ok := cut(a[0].value.Text, b[0].value.Text); ok {
				a[0], b = Literal(rest), b[1:]
			} else if rest, ok := cut(b[0].value.Text, a[0].value.Text); ok {
				a, b[0] = a[1:], Literal(rest)
			} else {
				return nil, nil, false
			}
		}
		slices.Reverse(a)
		slices.Reverse(b)
	}
	return a, b, true
}

// spells is true when pieces come to text: one case for each way to share it out.
func spells(pieces []*Term, text string) *Term {
	if len(pieces) == 1 && !pieces[0].IsConst() {
		return atomSpells(pieces[0], text)
	}
	done := map[[2]int]*Term{}
	var from func(piece, at int) *Term
	from = func(piece, at int) *Term {
		switch {
		case piece == len(pieces):
			return Boolean(at == len(text))
		case pieces[piece].IsConst():
			if literal := pieces[piece].value.Text; strings.HasPrefix(text[at:], literal) {
				return from(piece+1, at+len(literal))
			}
			return False
		}
		key := [2]int{piece, at}
		if done[key] == nil {
			var ways []*Term
			for end := at; end <= len(text); end++ {
				if end < len(text) && !utf8.RuneStart(text[end]) {
					continue
				}
				if rest := from(piece+1, end); rest != False {
					ways = append(ways, And(atomSpells(pieces[piece], text[at:end]), rest))
				}
			}
			done[key] = Or(ways...)
		}
		return done[key]
	}
	return from(0, 0)
}

func atomSpells(atom *Term, text string) *Term {
	if !atom.language.Has(text) {
		return False
	}
	if atom.op != OpRender {
		return Same(atom, Literal(text))
	}
	value, _ := new(big.Rat).SetString(text)
	if rendered(num.FromRat(value), atom.language) != text {
		return False
	}
	return Eq(atom.args[0], Number(num.FromRat(value)))
}
