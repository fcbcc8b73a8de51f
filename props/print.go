package props

import (
	"cmp"
	"strings"
)

// String gives canonical source that parses back to the same tree, without
// Implicit arguments. A Bad node prints as "?".
func (e *Expr) String() string {
	var p printer
	p.expr(e, noLevel, true)
	return p.String()
}

type printer struct{ strings.Builder }

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func (e *Expr) level() level {
	switch {
	case e.Kind == Operator && len(e.Args) == 1:
		return prefixLevel(e.Name)
	case e.Kind == Operator:
		return infixLevel(e.Name)
	case e.Kind == Number && e.Name == "" && e.Value.Sign() < 0:
		return negateLevel
	}
	return atomLevel
}

// expr prints e where operators looser than loosest need parentheses. So does
// a quantifier, unless it is last: nothing follows that it would swallow. An `if` always does, as an operand.
func (p *printer) expr(e *Expr, loosest level, last bool) {
	if e.OfAssets {
		e = e.Args[1]
	}
	if e.level() < loosest || !last && e.Kind == Binding && e.Op != Sum || e.Op == If && loosest != noLevel {
		p.write("(")
		p.expr(e, noLevel, true)
		p.write(")")
		return
	}
	if e.Step != "" {
		p.write(e.Step, ".")
	}
	switch e.Kind {
	case Bad:
		p.write(cmp.Or(e.Name, "?"))
	case Number:
		p.number(e)
	case Text:
		p.write(`"`, e.Name, `"`)
	case Variable:
		p.write("$", e.Name)
	case AccountName, Pattern:
		p.write("@", strings.Join(segments(e), ":"))
	case Amount:
		p.amount(e)
	case Operator:
		p.operator(e, last)
	case Binding:
		p.binding(e)
	case Word, Builtin, Apply:
		p.call(e)
	case Wildcard, AssetName, Alias, Bound:
		p.write(e.Name)
	}
}

// number spells out a Value that was computed rather than written.
func (p *printer) number(e *Expr) {
	switch {
	case e.Name != "":
		p.write(e.Name)
	case e.Value.IsInt():
		p.write(e.Value.RatString())
	default:
		p.write("portion(", e.Value.Num().String(), ", ", e.Value.Denom().String(), ")")
	}
}

// segments spells the parts of an account or pattern.
func segments(e *Expr) []string {
	spelled := make([]string, len(e.Args))
	for i, part := range e.Args {
		spelled[i] = part.Name
		if part.Kind == Variable {
			spelled[i] = part.String()
		}
	}
	return spelled
}

func (p *printer) amount(e *Expr) {
	var asset, number printer
	asset.expr(e.Args[0], colorLevel, false)
	number.expr(e.Args[1], addLevel, true)
	// A name before a parenthesis would read as a call, and 5% before a digit as a remainder.
	kind := e.Args[0].Kind
	if number.String()[0] == '(' && kind != AssetName && kind != Variable || strings.HasSuffix(asset.String(), "%") {
		p.write("[(", asset.String(), ") ", number.String(), "]")
		return
	}
	p.write("[", asset.String(), " ", number.String(), "]")
}

func (p *printer) operator(e *Expr, last bool) {
	if len(e.Args) == 1 {
		p.write(e.Name)
		if e.Op == Not {
			p.write(" ")
		}
		p.expr(e.Args[0], e.level(), last)
		return
	}
	left, right := e.level().operands()
	p.expr(e.Args[0], left, false)
	p.write(" ", e.Name, " ")
	p.expr(e.Args[1], right, last)
}

func (p *printer) binding(e *Expr) {
	opener, closer := " ", ""
	if e.Op == Sum {
		opener, closer = "(", ")"
	}
	p.write(e.Name, opener)
	for i, binder := range e.Binders {
		if i > 0 {
			p.write(", ")
		}
		p.write(binder.Name, " in ")
		p.write(binder.domain())
	}
	p.write(": ")
	for _, terms := range e.Triggers {
		p.list("#![trigger ", terms, "] ")
	}
	for i := range e.Blocks {
		p.list("#![block ", e.Blocks[i:i+1], "] ")
	}
	p.expr(e.Args[0], noLevel, true)
	p.write(closer)
}

func (b *Binder) domain() string {
	switch {
	case b.Pattern != nil:
		return b.Pattern.String()
	case b.Type == String:
		return "ids"
	}
	return string(b.Type) + "s"
}

func (p *printer) call(e *Expr) {
	args := e.Args
	if e.Op == If {
		p.list("if ", args[:1], " then ")
		p.list("", args[1:2], " else ")
		p.expr(args[2], noLevel, true)
		return
	}
	if n := len(args); n > 0 && e.Kind == Builtin && args[n-1].Implicit {
		args = args[:n-1]
	}
	p.write(e.Name)
	switch {
	case e.Op == Fails && len(args) == 1:
		p.write("(", args[0].Name, ")")
	case len(args) > 0 || e.Called || e.Kind == Apply:
		p.list("(", args, ")")
	}
}

func (p *printer) list(opener string, items []*Expr, closer string) {
	p.write(opener)
	for i, item := range items {
		if i > 0 {
			p.write(", ")
		}
		p.expr(item, noLevel, true)
	}
	p.write(closer)
}

// Texts spells expressions.
func Texts(exprs []*Expr) []string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = e.String()
	}
	return texts
}
