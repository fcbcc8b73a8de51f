package props

import (
	"math/big"
	"strings"

	"github.com/numprove/numprove/source"
)

func (p *parser) number(e *Expr) {
	t := p.next()
	written, percent := strings.CutSuffix(t.text, "%")
	whole, fraction, decimal := strings.Cut(written, ".")
	digits := strings.ReplaceAll(whole, "_", "") + fraction
	switch {
	case len(digits) > MaxDigits:
		p.fail(source.Errorf(p.span(t), CodeLimit, "this number has more than %d digits", MaxDigits))
	case strings.HasSuffix(whole, "_") || strings.Contains(whole, "__"):
		p.fail(source.Errorf(p.span(t), CodeSyntax, "`_` can only stand between two digits"))
	case decimal && !percent:
		p.fail(source.Errorf(p.span(t), CodeSyntax,
			"`%s` is not a whole number; write an amount in minor units, a percentage such as `%[1]s%%`, or `portion(%s, 1%s)`",
			written, decimalInt(digits), strings.Repeat("0", len(fraction))))
	case percent:
		e.Kind, e.Value = Number, new(big.Rat).SetFrac(decimalInt(digits), decimalInt("100"+strings.Repeat("0", len(fraction))))
	default:
		e.Kind, e.Value = Number, new(big.Rat).SetInt(decimalInt(digits))
	}
}

func decimalInt(digits string) *big.Int {
	n, _ := new(big.Int).SetString(digits, 10)
	return n
}

// account gives e one part for each segment.
func (p *parser) account(e *Expr) {
	t := p.next()
	e.Kind, e.Name = AccountName, ""
	e.Args = make([]*Expr, 0, strings.Count(t.text, ":")+1)
	start := t.start + len("@")
	for segment := range strings.SplitSeq(t.text[1:], ":") {
		at := p.file.Span(start, start+len(segment))
		start = at.End + len(":")
		part := &Expr{Span: at, NameSpan: at, Kind: Text, Name: segment}
		if step, rest, dotted := strings.Cut(segment, "."); dotted && step != "" && !strings.ContainsAny(step, "$*-") {
			part.Step, segment = step, rest
		}
		name, variable := strings.CutPrefix(segment, "$")
		switch {
		case segment == "":
			p.fail(source.Errorf(p.span(t), CodeSyntax, "expected an account name after `@`"))
		case segment == "**" && at.End != t.end():
			p.fail(source.Errorf(at, CodeSyntax, "`**` can only end a pattern; `*` stands for one segment"))
		case segment == "*" || segment == "**":
			e.Kind, part.Kind = Pattern, Wildcard
		case variable && name != "" && !strings.ContainsAny(name, "$*-"):
			part.Kind, part.Name = Variable, name
		case strings.ContainsAny(segment, "$*"):
			p.fail(source.Errorf(at, CodeSyntax, "a variable or `*` must be a whole segment, as in `@users:$id:*`"))
		}
		e.Args = append(e.Args, part)
	}
}
