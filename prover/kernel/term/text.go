package term

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
)

// Literal is a constant Text.
func Literal(text string) *Term {
	return identify(Term{op: OpConst, sort: Text, value: Value{Text: text}})
}

// Pieces lists the literals and atoms that a Text is made of, none of them empty.
func (t *Term) Pieces() []*Term { return slices.Clone(t.pieces()) }

func (t *Term) pieces() []*Term {
	switch {
	case t.op == OpConcat:
		return t.args
	case t.Is(Empty):
		return nil
	}
	return []*Term{t}
}

// Concat joins texts.
func Concat(texts ...*Term) *Term {
	var pieces []*Term
	for i, text := range texts {
		if text.op == OpIf {
			return inEachCase(text, func(t *Term) *Term {
				return Concat(slices.Concat(texts[:i], []*Term{t}, texts[i+1:])...)
			})
		}
		for _, piece := range text.pieces() {
			if last := len(pieces) - 1; last >= 0 && piece.IsConst() && pieces[last].IsConst() {
				pieces[last] = Literal(pieces[last].value.Text + piece.value.Text)
			} else {
				pieces = append(pieces, piece)
			}
		}
	}
	switch len(pieces) {
	case 0:
		return Empty
	case 1:
		return pieces[0]
	}
	return identify(Term{op: OpConcat, sort: Text, args: pieces})
}

// inEachCase applies f to each text that a choice may come to. Choices stay
// outermost, so that reasoning about names never meets one.
func inEachCase(choice *Term, f func(*Term) *Term) *Term {
	done := map[ID]*Term{}
	var apply func(*Term) *Term
	apply = func(t *Term) *Term {
		if done[t.id] == nil {
			if t.op == OpIf {
				done[t.id] = If(t.args[0], apply(t.args[1]), apply(t.args[2]))
			} else {
				done[t.id] = f(t)
			}
		}
		return done[t.id]
	}
	return apply(choice)
}

// RenderInt is an integer in decimal.
func RenderInt(n *Term) *Term { return render(n, lang.Integers()) }

// RenderFraction is a rational in lowest terms, as "1/3" or "5/1".
func RenderFraction(n *Term) *Term { return render(n, lang.Fractions()) }

func render(n *Term, form *lang.Language) *Term {
	if n.IsConst() {
		return Literal(rendered(n.value.Num, form))
	}
	return identify(Term{op: OpRender, sort: Text, args: []*Term{n}, language: form})
}

func rendered(n num.Num, form *lang.Language) string {
	if form == lang.Fractions() {
		return n.Fraction()
	}
	return n.String()
}

// Matches is true when text is one of language's strings. It always comes down
// to conditions on the atoms of text.
func Matches(text *Term, language *lang.Language) *Term {
	switch {
	case text.IsConst():
		return Boolean(language.Has(text.value.Text))
	case language.IsEmpty() || language.IsEverything():
		return Boolean(language.IsEverything())
	case text.op == OpIf:
		return inEachCase(text, func(t *Term) *Term { return Matches(t, language) })
	case text.op == OpConcat:
		return piecesMatch(text.args, language)
	case text.language.ID() == language.ID():
		return True
	}
	if inside, outside, ok := text.language.Split(language); ok {
		if inside.IsEmpty() || outside.IsEmpty() {
			return Boolean(outside.IsEmpty())
		}
		language = inside
	}
	return identify(Term{op: OpMatches, sort: Bool, args: []*Term{text}, language: language})
}

func piecesMatch(pieces []*Term, language *lang.Language) *Term {
	type question struct {
		from     int
		language lang.ID
	}
	answers := map[question]*Term{}
	var match func(from int, language *lang.Language) *Term
	match = func(from int, language *lang.Language) *Term {
		if from == len(pieces)-1 {
			return Matches(pieces[from], language)
		}
		key := question{from, language.ID()}
		if answers[key] == nil {
			separator, next := "", from+1
			if pieces[next].IsConst() {
				separator, next = pieces[next].value.Text, next+1
			}
			var ways []*Term
			for _, cut := range language.Cuts(separator) {
				if head := Matches(pieces[from], cut.Head); head != False {
					ways = append(ways, And(head, match(next, cut.Tail)))
				}
			}
			answers[key] = Or(ways...)
		}
		return answers[key]
	}
	if first := pieces[0]; first.IsConst() {
		pieces, language = pieces[1:], language.After(first.value.Text)
	}
	if last := pieces[len(pieces)-1]; last.IsConst() {
		pieces, language = pieces[:len(pieces)-1], language.Before(last.value.Text)
	}
	return match(0, language)
}
