package script

import (
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
)

// expr reads a whole expression, described as what if it is missing. See sum for yieldTo.
func (p *parser) expr(what string, yieldTo kinds) Expr {
	p.operators = 0
	return p.sum(what, yieldTo)
}

// sum reads terms joined by + and -. Where one expression may follow another,
// a minus may start the second, as in [USD/2 -5]. The official parser subtracts
// whenever the rest can still be read, so only the last minus can start one,
// and does if the tokens after it run into one of yieldTo, which cannot follow
// this expression.
func (p *parser) sum(what string, yieldTo kinds) Expr {
	left := p.quotient(what)
	for p.at(tokPlus) || p.at(tokMinus) && !p.lastMinusBefore(yieldTo) {
		operator := p.operator()
		left = binary(operator, left, p.quotient("a value"))
	}
	return left
}

func (p *parser) quotient(what string) Expr {
	left := p.operand(what)
	for p.at(tokSlash) {
		operator := p.operator()
		left = binary(operator, left, p.operand("a number"))
	}
	return left
}

func binary(operator byte, left, right Expr) Expr {
	return &Binary{Span: left.Where().To(right.Where()), Operator: operator, Left: left, Right: right}
}

func (p *parser) operator() byte {
	span := p.advance()
	p.operators++
	if p.operators > MaxOperators {
		p.stop(span, "this expression has more than %d operators, which is the limit", MaxOperators)
	}
	return span.Text()[0]
}

// lastMinusBefore looks ahead from a minus to the next subtraction or the end
// of the expression, and reports whether that is one of ends.
func (p *parser) lastMinusBefore(ends kinds) bool {
	if ends == 0 || p.failed {
		return false
	}
	for i := p.next + 1; ; i++ {
		for p.tokens[i].kind == tokMinus {
			i++
		}
		i = p.afterOperand(i)
		if k := p.tokens[i].kind; k != tokPlus && k != tokSlash {
			return ends.has(k)
		}
	}
}

func (p *parser) afterOperand(i int) int {
	switch k := p.tokens[i].kind; {
	case literals.has(k):
		return i + 1
	case openers.has(k):
		return p.afterGroup(i)
	case callNames.has(k) && p.tokens[i+1].kind == tokOpenParen:
		return p.afterGroup(i + 1)
	case k == tokAt:
		for i++; accountBits.has(p.tokens[i].kind) && p.tokens[i].kind != tokAt; {
			i++
		}
	}
	return i
}

// afterGroup passes the brackets that open at token i, or stops where they
// cannot go on.
func (p *parser) afterGroup(i int) int {
	const outside kinds = 1<<tokEOF | 1<<tokSend | 1<<tokSave | 1<<tokSource
	for depth := 0; !outside.has(p.tokens[i].kind); i++ {
		if k := p.tokens[i].kind; openers.has(k) {
			depth++
		} else if closers.has(k) {
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return i
}

func (p *parser) atCall() bool { return callNames.has(p.peek(0)) && p.peek(1) == tokOpenParen }

func (p *parser) atExpr() bool {
	return (literals | openers | 1<<tokAt | 1<<tokMinus).has(p.peek(0)) || p.atCall()
}

func (p *parser) operand(what string) Expr {
	p.enter()
	defer p.leave()
	start := p.here()
	switch p.peek(0) {
	case tokVariable:
		return p.variable()
	case tokAsset:
		return &Asset{Span: p.advance(), Name: start.Text()}
	case tokString:
		return p.stringLiteral()
	case tokNumber:
		return &Number{Span: start, Value: p.digits()}
	case tokPercent:
		_, decimals, _ := strings.Cut(strings.TrimSuffix(start.Text(), "%"), ".")
		scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(min(len(decimals), MaxDigits)+2)), nil)
		return &Percent{Span: start, Value: new(big.Rat).SetFrac(p.digits(), scale)}
	case tokAt:
		return p.account()
	case tokMinus:
		p.advance()
		operand := p.operand("a value")
		return &Negate{Span: p.since(start), Operand: operand}
	case tokOpenBracket:
		return p.monetary()
	case tokOpenParen:
		p.advance()
		inner := p.sum("a value", 0)
		p.expect(tokCloseParen)
		*spanOf(inner) = p.since(start)
		return inner
	}
	if p.atCall() {
		return p.call()
	}
	return p.bad(what)
}

// bad reports a missing part, and takes a stray word or character in its place.
func (p *parser) bad(what string, keywords ...kind) *Bad {
	p.expected(what, keywords...)
	if p.at(tokInvalid) || p.at(tokIdentifier) && !p.atDeclaration() && !p.atStatement() {
		return &Bad{p.advance()}
	}
	return &Bad{p.gap()}
}

func (p *parser) variable() *Variable {
	span := p.advance()
	return &Variable{Span: span, NameSpan: span, Name: span.Text()[1:]}
}

func (p *parser) stringLiteral() *String {
	span := p.advance()
	value := p.file.Text[span.Start+1 : span.End-1]
	if !utf8.ValidString(value) {
		// The official lexer reads each stray byte as U+FFFD.
		value = string([]rune(value))
	}
	return &String{Span: span, Value: value}
}

// digits reads the digits of a number or percentage as one integer.
func (p *parser) digits() *big.Int {
	span := p.advance()
	text := strings.Map(func(c rune) rune {
		if digits[byte(c)] {
			return c
		}
		return -1
	}, span.Text())
	value := new(big.Int)
	if len(text) > MaxDigits {
		p.stop(span, "this number has %d digits, and the limit is %d", len(text), MaxDigits)
	} else {
		value.SetString(text, 10)
	}
	return value
}

func (p *parser) account() *Account {
	start := p.advance()
	account := &Account{}
	for mark := start; ; mark = p.advance() {
		switch p.peek(0) {
		case tokAccountText:
			part := p.advance()
			account.Parts = append(account.Parts, &String{Span: part, Value: part.Text()})
		case tokAccountVariable:
			account.Parts = append(account.Parts, p.variable())
		default:
			p.fail(mark, "expected a name or a variable right after `%s`", mark.Text())
			account.Parts = append(account.Parts, &String{Span: p.gap()})
		}
		if !p.at(tokColon) {
			account.Span = p.since(start)
			return account
		}
	}
}

func (p *parser) monetary() *Monetary {
	start := p.advance()
	monetary := &Monetary{Asset: p.sum("an asset such as `USD/2`", 1<<tokCloseBracket)}
	if p.at(tokStar) {
		p.fail(p.here(), "`*` can only be the whole amount of a `send` or `save`")
		monetary.Amount = &Bad{p.advance()}
	} else {
		monetary.Amount = p.sum("a number", 0)
	}
	p.expect(tokCloseBracket)
	monetary.Span = p.since(start)
	return monetary
}

func (p *parser) call() *Call {
	name := p.advance()
	call := &Call{Name: name.Text(), NameSpan: name}
	p.advance()
	for more := !p.at(tokCloseParen); more; more = p.accept(tokComma) {
		call.Args = append(call.Args, p.sum("an argument", 0))
	}
	if !p.accept(tokCloseParen) {
		p.expected("`,` or `)`")
	}
	call.Span = p.since(name)
	return call
}

func spanOf(e Expr) *source.Span {
	switch e := e.(type) {
	case *Variable:
		return &e.Span
	case *Asset:
		return &e.Span
	case *String:
		return &e.Span
	case *Number:
		return &e.Span
	case *Percent:
		return &e.Span
	case *Account:
		return &e.Span
	case *Monetary:
		return &e.Span
	case *Negate:
		return &e.Span
	case *Binary:
		return &e.Span
	case *Call:
		return &e.Span
	}
	return &e.(*Bad).Span
}
