package props

import (
	"math/big"
	"strings"

	"github.com/numprove/numprove/source"
)

// typed is a checked expression with what its parent needs to know, so that
// no let is walked twice. An empty Type follows an error, and fits anywhere.
type typed struct {
	*Expr
	// constant is nil unless Constant would give it.
	constant *big.Rat
	units    units
	// hasAmount says that a literal such as [USD/2 5] is part of it.
	hasAmount bool
	// height and nodes measure the tree with its lets written out.
	height, nodes int
}

// maxConstantBits is a little over MaxDigits digits.
const maxConstantBits = MaxDigits*10/3 + 10

// node starts the checked copy of e.
func (c *checker) node(e *Expr, kind Kind, t Type, args ...typed) typed {
	result := typed{height: 1, nodes: 1}
	result.Expr = &Expr{Span: e.Span, NameSpan: e.NameSpan, Kind: kind, Op: e.Op, Type: t, Name: e.Name, Value: e.Value, Called: e.Called, Step: e.Step}
	if len(args) > 0 {
		result.Args = make([]*Expr, len(args))
	}
	for i, arg := range args {
		result.Args[i] = arg.Expr
		result.include(arg)
	}
	return result
}

func (t *typed) include(child typed) {
	t.height, t.nodes = max(t.height, child.height+1), t.nodes+child.nodes
	t.hasAmount = t.hasAmount || child.hasAmount
}

// bad stands in for e, whose error has been reported.
func (c *checker) bad(e *Expr) typed {
	c.broken = true
	return c.node(&Expr{Span: e.Span}, Bad, "")
}

func (c *checker) refuse(e *Expr, d source.Diagnostic) typed {
	c.fail(d)
	return c.bad(e)
}

func (c *checker) expr(e *Expr) typed {
	if c.depth >= MaxDepth {
		return c.refuse(e, tooDeep(e.Span))
	}
	c.depth++
	result := c.byKind(e)
	c.depth--
	switch value := result.constant; {
	case result.height > MaxDepth:
		return c.refuse(e, tooDeep(e.Span))
	case result.nodes > MaxNodes:
		return c.refuse(e, source.Errorf(e.Span, CodeLimit, "this formula has more than %d parts once its lets are written out", MaxNodes))
	case value != nil && (value.Num().BitLen() > maxConstantBits || !value.IsInt() && value.Denom().BitLen() > maxConstantBits):
		return c.refuse(e, source.Errorf(e.Span, CodeLimit, "this constant has more than %d digits", MaxDigits))
	}
	return result
}

func (c *checker) byKind(e *Expr) typed {
	switch e.Kind {
	case Number:
		result := c.node(e, Number, Int)
		result.constant = e.Value
		if strings.HasSuffix(e.Name, "%") || !e.Value.IsInt() {
			result.Type = Portion
		}
		return result
	case Text:
		return c.node(e, Text, String)
	case Variable:
		return c.variable(e, false)
	case AccountName:
		return c.account(e)
	case Pattern:
		return c.refuse(e, source.Errorf(e.Span, CodeType, "a pattern can only follow `in`, as in `sum(a in %s: delta(a))`", e))
	case Wildcard:
		return c.refuse(e, source.Errorf(e.Span, CodeType, "`%s` is not a value", e.Name))
	case AssetName:
		return c.assetName(e)
	case Amount:
		asset, number := c.want(e.Args[0], Asset), c.want(e.Args[1], Int)
		result := c.node(e, Amount, Int, asset, number)
		result.constant, result.units.amount, result.hasAmount = number.constant, literalAsset(asset.Expr), true
		return result
	case Operator:
		return c.operator(e)
	case Binding:
		return c.binding(e)
	case Word:
		return c.word(e)
	}
	if e.Op == If {
		return c.conditional(e)
	}
	return c.bad(e)
}

// want checks e where a value of type t is needed, or of any type if t is empty.
func (c *checker) want(e *Expr, t Type) typed {
	result := c.expr(e)
	if t != "" && !fits(result.Type, t) {
		c.fail(mismatch(result.Expr, t))
		result.constant = nil
	} else if t == String {
		c.unspelled(result.Expr)
	}
	return result
}

func fits(got, want Type) bool { return got == want || got == "" || got == Int && want == Portion }

func mismatch(e *Expr, want Type) source.Diagnostic {
	wanted := want.withArticle()
	if want == Portion {
		wanted = "a number"
	}
	d := source.Errorf(e.Span, CodeType, "expected %s, but `%s` is %s", wanted, excerpt(e), e.Type.withArticle())
	switch {
	case want == Int && e.Type == Portion:
		d.Message += "; round it with `floor` or `ceil`"
	case want == Bool && fits(e.Type, Portion):
		d.Message += "; compare it with something"
	case want == Asset && e.Kind == Variable && e.Type == Int:
		d.Message += "; the asset of a monetary is `asset(" + e.String() + ")`"
	}
	return d
}

func (t Type) withArticle() string {
	if t == Int || t == Account || t == Asset {
		return "an " + string(t)
	}
	return "a " + string(t)
}

// folded computes result if all its args are constant.
func folded(result typed, args ...typed) typed {
	for _, arg := range args {
		if arg.constant == nil {
			return result
		}
	}
	values := make([]*big.Rat, len(args))
	for i, arg := range args {
		values[i] = arg.constant
	}
	result.constant = fold(result.Op, values)
	return result
}

// widest is the type of arithmetic on args.
func widest(args ...typed) Type {
	t := Int
	for _, arg := range args {
		if arg.Type != Int && arg.Type != Portion {
			return ""
		}
		if arg.Type == Portion {
			t = Portion
		}
	}
	return t
}
