package props

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/source"
)

func (c *checker) operator(e *Expr) typed {
	if len(e.Args) == 1 {
		return c.unary(e)
	}
	switch e.Op {
	case Equal, Unequal:
		left, right := c.expr(e.Args[0]), c.expr(e.Args[1])
		if !isNameOf(left.Type, right.Type) && !isNameOf(right.Type, left.Type) {
			c.comparable(e, left, right)
		} else if left.Type == Asset {
			c.unspelled(right.Expr)
		} else if right.Type == Asset {
			c.unspelled(left.Expr)
		}
		c.sameUnits(e, left, right)
		return c.withAssets(c.node(e, Operator, Bool, left, right))
	case Less, AtMost, Greater, AtLeast:
		left, right := c.want(e.Args[0], Portion), c.want(e.Args[1], Portion)
		c.sameUnits(e, left, right)
		return c.withAssets(c.node(e, Operator, Bool, left, right))
	case Plus, Minus:
		left, right := c.want(e.Args[0], Portion), c.want(e.Args[1], Portion)
		result := c.node(e, Operator, widest(left, right), left, right)
		result.units = c.sameUnits(e, left, right)
		return folded(result, left, right)
	case Times:
		return c.product(e)
	case Quotient, Remainder:
		return c.quotient(e)
	case In:
		return c.node(e, Operator, Bool, c.want(e.Args[0], Account), c.pattern(e.Args[1]))
	case Matches:
		subject := c.expr(e.Args[0])
		if !fits(subject.Type, String) && !isNameOf(String, subject.Type) {
			c.fail(source.Errorf(subject.Span, CodeType, "`matches` needs a string, an account or an asset, but `%s` is %s", excerpt(subject.Expr), subject.Type.withArticle()))
		}
		c.unspelled(subject.Expr)
		return c.node(e, Operator, Bool, subject, c.regex(e.Args[1]))
	case Colored:
		return c.colored(e)
	default:
		return c.node(e, Operator, Bool, c.want(e.Args[0], Bool), c.want(e.Args[1], Bool))
	}
}

func (c *checker) unary(e *Expr) typed {
	if e.Op == Not {
		return c.node(e, Operator, Bool, c.want(e.Args[0], Bool))
	}
	operand := c.want(e.Args[0], Portion)
	result := c.node(e, Operator, widest(operand), operand)
	result.units = operand.units
	return folded(result, operand)
}

func isNameOf(name, named Type) bool { return name == String && (named == Account || named == Asset) }

func (c *checker) comparable(e *Expr, left, right typed) {
	if !fits(left.Type, right.Type) && !fits(right.Type, left.Type) {
		c.fail(source.Errorf(e.Span, CodeType, "cannot compare `%s`, %s, with `%s`, %s",
			excerpt(left.Expr), left.Type.withArticle(), excerpt(right.Expr), right.Type.withArticle()))
	}
}

func (c *checker) product(e *Expr) typed {
	left, right := c.want(e.Args[0], Portion), c.want(e.Args[1], Portion)
	result := c.node(e, Operator, widest(left, right), left, right)
	if result.Type == Int && left.constant == nil && right.constant == nil && !c.broken {
		c.fail(source.Errorf(e.Span, CodeNonlinear, "`*` needs a constant or a portion on one side"))
	}
	for _, factor := range result.Args {
		if isLiteralFraction(factor) && factor.Args[0].Value.Cmp(factor.Args[1].Value) > 0 {
			c.warnRounded(factor)
		}
	}
	return folded(result, left, right)
}

func (c *checker) quotient(e *Expr) typed {
	left, right := c.want(e.Args[0], Int), c.want(e.Args[1], Int)
	result := c.node(e, Operator, Int, left, right)
	if right.constant == nil || right.constant.Sign() <= 0 {
		if right.Type == Int && !c.broken {
			c.fail(source.Errorf(right.Span, CodeDivisor, "`%s` needs a positive constant divisor", e.Name))
		}
		return result
	}
	if isLiteralFraction(result.Expr) && e.Args[0].Value.Cmp(right.constant) < 0 {
		c.warnRounded(result.Expr)
	}
	return folded(result, left, right)
}

// isLiteralFraction holds for 1/3, which Numscript reads as a portion, but not for 6/3.
func isLiteralFraction(e *Expr) bool {
	if e.Op != Quotient || e.Args[0].Kind != Number || e.Args[1].Kind != Number || e.Args[0].Type != Int || e.Args[1].Type != Int {
		return false
	}
	ratio := divide(Ratio, e.Args[0].Value, e.Args[1].Value)
	return ratio != nil && !ratio.IsInt()
}

func (c *checker) warnRounded(e *Expr) {
	value, _ := Constant(e)
	d := source.Errorf(e.Span, CodeIntegerDivision, "`%s` is %s, because `/` rounds down", e, value.RatString())
	c.Add(asWarning(didYouMean(d, "portion("+e.Args[0].String()+", "+e.Args[1].String()+")")))
}

// units are the literal assets that a number is counted in. A product has
// none, since its factor may be an exchange rate.
type units struct {
	// amount is that of a literal such as [USD/2 100].
	amount string
	// atoms are those of balances and totals. Two are enough to clash with any amount.
	atoms []string
}

// sameUnits refuses a literal amount beside another asset, and gives the units of them all.
func (c *checker) sameUnits(e *Expr, args ...typed) units {
	var all units
	other := ""
	for _, arg := range args {
		all.amount = cmp.Or(all.amount, arg.units.amount)
		if arg.units.amount != "" && arg.units.amount != all.amount {
			other = arg.units.amount
		}
		for _, asset := range arg.units.atoms {
			if len(all.atoms) < 2 && !slices.Contains(all.atoms, asset) {
				all.atoms = append(all.atoms, asset)
			}
		}
	}
	for _, asset := range all.atoms {
		if asset != all.amount {
			other = asset
		}
	}
	if all.amount == "" || other == "" {
		return all
	}
	c.fail(source.Errorf(e.Span, CodeAssetMismatch, "this mixes an amount of %s with one of %s", all.amount, other))
	return units{}
}

// literalAsset gives the name of a literal asset, colour aside, or "".
func literalAsset(e *Expr) string {
	e = uncolored(e)
	if e.Kind == AssetName {
		return e.Name
	}
	return ""
}

func uncolored(e *Expr) *Expr {
	for e = e.Unalias(); e.Op == Colored; {
		e = e.Args[0].Unalias()
	}
	return e
}
