package props

import "github.com/numprove/numprove/source"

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
