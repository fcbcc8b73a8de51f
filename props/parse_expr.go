package props

import (
	"strings"

	"github.com/numprove/numprove/source"
)

// formula reads a whole expression that is safe to walk recursively.
func (p *parser) formula() *Expr {
	e := p.expr(iffLevel)
	if tallerThan(e, MaxDepth) {
		p.fail(tooDeep(e.Span))
		return &Expr{Span: e.Span}
	}
	return e
}

func tallerThan(e *Expr, height int) bool {
	taller := height == 0
	e.eachChild(func(child *Expr) { taller = taller || tallerThan(child, height-1) })
	return taller
}

// expr reads operators that bind at least as tightly as loosest.
func (p *parser) expr(loosest level) *Expr {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > MaxDepth {
		p.fail(tooDeep(p.span(p.peek())))
	}
	left := p.prefixed(loosest)
	for {
		operator := p.peek()
		at := infixLevel(operator.text)
		if at == noLevel && foreignOperators[operator.text] != "" && operator.text != "!" {
			p.misspelled(foreignOperators[operator.text])
		}
		if at < loosest {
			return left
		}
		p.next()
		leftLevel, rightLevel := at.operands()
		right := p.expr(rightLevel)
		if operator.text == "in" && right.Kind == AccountName {
			right.Kind = Pattern
		}
		left = &Expr{Span: p.since(left.Start), NameSpan: p.span(operator), Kind: Operator, Op: Op(operator.text), Name: operator.text, Args: []*Expr{left, right}}
		if leftLevel > at && infixLevel(p.peek().text) == at {
			p.chained(right)
		}
	}
}

// chained fails at the second operator of `a < middle < b`.
func (p *parser) chained(middle *Expr) {
	operator := p.peek()
	if operator.text == "<=>" {
		p.fail(source.Errorf(p.span(operator), CodeSyntax, "`<=>` does not chain; add parentheses"))
		return
	}
	repeated := "and " + middle.Text() + " " + operator.text
	d := withFix(source.Errorf(p.span(operator), CodeSyntax, "comparisons do not chain; write `... %s ...`", repeated), repeated)
	if middle.End == operator.start {
		d.Fixes[0].Edits[0].NewText = " " + repeated
	}
	p.fail(d)
}

func (p *parser) prefixed(loosest level) *Expr {
	operator := p.peek()
	at := prefixLevel(operator.text)
	if at == noLevel {
		return p.atom()
	}
	if at < loosest {
		p.fail(source.Errorf(p.span(operator), CodeSyntax, "put parentheses around `%s` and its operand here", operator.text))
	}
	p.next()
	operand := p.expr(at)
	op := map[level]Op{notLevel: Not, negateLevel: Negate}[at]
	return &Expr{Span: p.since(operator.start), NameSpan: p.span(operator), Kind: Operator, Op: op, Name: operator.text, Args: []*Expr{operand}}
}

func (p *parser) atom() *Expr {
	t := p.peek()
	if p.accept("(") {
		inner := p.expr(iffLevel)
		p.expect(")")
		inner.Span = p.since(t.start)
		return inner
	}
	if t.isName() && !isKeyword(t) && p.ahead(1).text == "." {
		return p.stepAtom()
	}
	e := &Expr{NameSpan: p.span(t), Name: t.text}
	switch {
	case t.text == "if":
		p.conditional(e)
	case t.kind == numberToken:
		p.number(e)
	case t.kind == accountToken:
		p.account(e)
	case t.kind == stringToken:
		e.Kind, e.Name = Text, p.next().text[1:len(t.text)-1]
	case t.kind == variableToken:
		e.Kind, e.Name = Variable, p.next().text[1:]
	case t.text == "[":
		p.amount(e)
	case t.text == "forall" || t.text == "exists":
		p.next()
		p.binding(e)
	case t.text == "sum" && p.ahead(1).text == "(":
		p.at += 2
		p.binding(e)
		p.expect(")")
	case t.kind == wordToken && !isKeyword(t) && p.ahead(1).text == "(":
		p.at += 2
		e.Kind, e.Called = Word, true
		if p.peek().text != ")" {
			e.Args = p.list()
		}
		p.closeList(")")
	case t.kind == assetToken:
		e.Kind, e.Name = AssetName, p.next().text
	case t.kind == wordToken && !isKeyword(t):
		e.Kind, e.Name = Word, p.next().text
	case t.text == "!":
		p.misspelled("not")
	case t.text == "'":
		p.fail(source.Errorf(p.span(t), CodeSyntax, "strings take double quotes"))
	default:
		p.expected("an expression")
	}
	e.Span = p.since(t.start)
	if e.Kind == Bad {
		return &Expr{Span: e.Span}
	}
	return e
}

// stepAtom reads first.success, first.sent(...) or first.$name.
func (p *parser) stepAtom() *Expr {
	label := p.next()
	p.next()
	if t := p.peek(); t.kind != variableToken && (t.kind != wordToken || isKeyword(t) || t.text == "sum") || p.ahead(1).text == "." {
		p.expected("a variable or an atom such as `success`")
		return &Expr{Span: p.since(label.start)}
	}
	e := p.atom()
	e.Span, e.Step = p.since(label.start), label.text
	return e
}

func (p *parser) list() []*Expr {
	items := make([]*Expr, 0, 2)
	for more := true; more; more = p.accept(",") {
		items = append(items, p.expr(iffLevel))
	}
	return items
}

func (p *parser) closeList(closer string) {
	if !p.accept(closer) {
		p.expected("`,` or `" + closer + "`")
	}
}

// amount stops its asset before any `-`, which is the sign of the number.
func (p *parser) amount(e *Expr) {
	p.next()
	asset := p.expr(colorLevel)
	e.Kind, e.Name, e.Args = Amount, "", []*Expr{asset, p.expr(addLevel)}
	p.expect("]")
}

// binding reads `a in D, b in D: hints body`.
func (p *parser) binding(e *Expr) {
	e.Kind, e.Op = Binding, Op(e.Name)
	for more := true; more; more = p.accept(",") {
		e.Binders = append(e.Binders, p.binder())
	}
	if last := e.Binders[len(e.Binders)-1].Pattern; last != nil && p.peek().text != ":" && strings.Contains(last.Text(), ":") {
		p.fail(source.Errorf(last.Span, CodeSyntax, "expected `:` and a space after the pattern"))
	}
	p.expect(":")
	for p.accept("#!") {
		p.hint(e)
	}
	e.Args = []*Expr{p.expr(iffLevel)}
}

var domainTypes = map[string]Type{"accounts": Account, "assets": Asset, "ints": Int, "ids": String}

func (p *parser) binder() *Binder {
	var name Decl
	first := p.peek()
	if first.kind == variableToken {
		name.Name, name.NameSpan = first.text, p.span(p.next())
	} else {
		p.valueName(&name, "in", "a bound variable")
	}
	p.expect("in")
	binder := &Binder{Name: name.Name, NameSpan: name.NameSpan, Type: domainTypes[p.peek().text]}
	switch {
	case first.kind == variableToken && binder.Type != String:
		p.expected("`ids`, since the name starts with `$`")
	case first.kind != variableToken && binder.Type == String:
		p.fail(withFix(source.Errorf(name.NameSpan, CodeSyntax, "the name of an id starts with `$`; write `$%s`", name.Name), "$"+name.Name))
	case binder.Type != "":
		p.next()
	case p.peek().kind == accountToken:
		binder.Type, binder.Pattern = Account, p.atom()
		binder.Pattern.Kind = Pattern
	default:
		p.expected("`accounts`, `assets`, `ints` or a pattern such as `@users:*`")
	}
	binder.Span = p.since(first.start)
	return binder
}

func (p *parser) hint(e *Expr) {
	p.expect("[")
	switch {
	case p.accept("trigger"):
		e.Triggers = append(e.Triggers, p.list())
		p.closeList("]")
	case p.accept("block"):
		shape := p.formula()
		Walk(shape, func(part *Expr) bool {
			if part.Kind == Word && part.Name == "_" && !part.Called {
				part.Kind = Wildcard
			}
			return true
		})
		e.Blocks = append(e.Blocks, shape)
		p.expect("]")
	default:
		p.expected("`trigger` or `block`")
	}
}
