package props

import (
	"slices"

	"github.com/numprove/numprove/source"
)

func (c *checker) binding(e *Expr) typed {
	outer := len(c.bound)
	defer func() { c.bound = c.bound[:outer] }()
	if outer+len(e.Binders) > MaxDepth {
		return c.refuse(e, tooDeep(e.Span))
	}
	for _, parsed := range e.Binders {
		binder := *parsed
		if first := c.binder(binder.Name); slices.Contains(c.bound[outer:], first) {
			c.fail(duplicate(binder.Name, binder.NameSpan, first.NameSpan))
		}
		c.unshadowed(binder.Name, binder.NameSpan)
		if binder.Pattern != nil {
			binder.Pattern = c.pattern(binder.Pattern).Expr
		}
		if e.Op == Sum && !binder.OverLedger() {
			c.fail(source.Errorf(binder.Span, CodeType, "a `sum` ranges over `accounts`, `assets` or a pattern, not `%s`", binder.domain()))
		}
		c.bound = append(c.bound, &binder)
	}
	t := Bool
	if e.Op == Sum {
		t = Int
		if len(e.Triggers)+len(e.Blocks) > 0 {
			c.fail(source.Errorf(e.NameSpan, CodeTrigger, "a `sum` takes no triggers or blocks"))
		}
	}
	body := c.want(e.Args[0], t)
	result := c.node(e, Binding, t, body)
	result.Binders, result.units = slices.Clone(c.bound[outer:]), body.units
	for _, terms := range e.Triggers {
		c.trigger(&result, terms)
	}
	for _, parsed := range e.Blocks {
		shape := c.shape(parsed, "")
		result.Blocks = append(result.Blocks, shape.Expr)
		result.include(shape)
	}
	return result
}

func (c *checker) trigger(quantifier *typed, parsed []*Expr) {
	terms := make([]*Expr, len(parsed))
	mentioned := map[*Binder]bool{}
	for i := range parsed {
		term := c.expr(parsed[i])
		if !term.Op.ReadsLedger() && term.Kind != Apply && term.Kind != Bad {
			c.fail(source.Errorf(term.Span, CodeTrigger, "a trigger must be a call of a fn or a balance, such as `fee(x)` or `before(a)`"))
		}
		Walk(term.Expr, func(part *Expr) bool {
			mentioned[part.Binder] = true
			return part.Kind != Alias
		})
		terms[i] = term.Expr
		quantifier.include(term)
	}
	for _, binder := range quantifier.Binders {
		if !mentioned[binder] && !c.broken {
			c.fail(source.Errorf(terms[0].To(terms[len(terms)-1].Span), CodeTrigger, "this trigger must mention `%s`", binder.Name))
		}
	}
	quantifier.Triggers = append(quantifier.Triggers, terms)
}

// shape checks part of a #![block], where t is needed. At its root t is empty.
func (c *checker) shape(e *Expr, t Type) typed {
	fn := c.spec.fns[e.Name]
	switch {
	case e.Kind == Wildcard && t != "":
		return c.node(e, Wildcard, t)
	case e.Kind != Word || fn == nil:
		return c.refuse(e, source.Errorf(e.Span, CodeTrigger, "a block is made of calls of fns around `_`, such as `f(g(_))`"))
	}
	result := c.apply(e, fn, c.shape)
	if t != "" && !fits(result.Type, t) {
		c.fail(mismatch(result.Expr, t))
	}
	return result
}

// unspelled refuses a value that an id spells where its letters would matter.
// All ids that nothing mentions are then alike, so one can stand for them all.
func (c *checker) unspelled(value *Expr) {
	Walk(value, func(part *Expr) bool {
		if part.IsID() {
			c.fail(source.Errorf(part.Span, CodeType, "`%s` is an id, so it can only be a segment of an account, or be compared with a string or an account", part.Name))
		}
		return part.Type != Bool && part.Type != Int && (part.Kind != Builtin || part.Op == Scoped || part.Op == If)
	})
}
