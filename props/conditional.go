package props

import (
	"slices"

	"github.com/numprove/numprove/source"
)

// markConditionals makes keywords of `if`, `then` and `else` where they belong together. They
// are names anywhere else. No name can follow a value, so a `then` that does settles it.
func markConditionals(tokens []token) {
	// waiting has, for each open bracket, the `if`s and `then`s that lack their next word.
	waiting := [][]int{nil}
	afterHint, hints := false, []bool{false}
	for i := range len(tokens) - 1 {
		t, previous, top := &tokens[i], tokens[max(0, i-1)], &waiting[len(waiting)-1]
		follows := previous.endsValue() && !afterHint && len(*top) > 0 && (*top)[len(*top)-1] != i-1
		afterHint = false
		switch {
		case t.text == "(" || t.text == "[":
			waiting, hints = append(waiting, nil), append(hints, previous.text == "#!")
		case (t.text == ")" || t.text == "]") && len(waiting) > 1:
			waiting, hints, afterHint = waiting[:len(waiting)-1], hints[:len(hints)-1], hints[len(hints)-1]
		case startsDeclaration(*t):
			*top = nil
		case follows && t.text == "then" && tokens[(*top)[len(*top)-1]].text == "if":
			last := &(*top)[len(*top)-1]
			tokens[*last].soft, t.soft, *last = true, true, i
		case follows && t.text == "else":
			for len(*top) > 0 && !t.soft {
				t.soft, *top = tokens[(*top)[len(*top)-1]].soft, (*top)[:len(*top)-1]
			}
		case t.text == "if" && mayOpenConditional(previous, tokens[i+1]):
			*top = append(*top, i)
		}
	}
}

// endsValue is false of the words that come before a step's name.
func (t token) endsValue() bool {
	return t.text == ")" || t.text == "]" || t.kind != symbolToken && !isKeyword(t) && !t.soft && t.text != "as" && t.text != "run"
}

// mayOpenConditional looks at the tokens around an `if`. In `[if 5]` it is an asset.
func mayOpenConditional(previous, next token) bool {
	return !slices.Contains([]string{"[", `\`, "."}, previous.text) &&
		(next.kind != symbolToken && next.kind != endToken && !isKeyword(next) || slices.Contains([]string{"(", "[", "-", "not", "forall", "exists"}, next.text))
}

// atConditional also takes an `if` that has no `then` yet, where it could not be a name.
func (p *parser) atConditional() bool {
	t, next := p.peek(), p.ahead(1)
	return t.text == "if" && (t.soft || mayOpenConditional(p.tokens[max(0, p.at-1)], next) && !slices.Contains([]string{"(", "-", "as", "with"}, next.text))
}

func (p *parser) conditional(e *Expr) {
	e.Kind, e.Op = Builtin, If
	for _, word := range []string{"if", "then", "else"} {
		p.expect(word)
		e.Args = append(e.Args, p.expr(iffLevel))
	}
}

func (c *checker) conditional(e *Expr) typed {
	condition, then, otherwise := c.want(e.Args[0], Bool), c.expr(e.Args[1]), c.expr(e.Args[2])
	t := then.Type
	if t != otherwise.Type {
		t = widest(then, otherwise)
	}
	if t == "" && then.Type != "" && otherwise.Type != "" {
		return c.refuse(e, source.Errorf(e.Span, CodeType, "both branches of `if` need one type, but `%s` is %s and `%s` is %s",
			excerpt(then.Expr), then.Type.withArticle(), excerpt(otherwise.Expr), otherwise.Type.withArticle()))
	}
	result := c.node(e, Builtin, t, condition, then, otherwise)
	if then.units.amount == otherwise.units.amount {
		result.units.amount = then.units.amount
	}
	return result
}
