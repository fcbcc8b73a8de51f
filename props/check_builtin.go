package props

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

func (c *checker) builtin(word *Expr, info *BuiltinInfo) typed {
	e := new(*word)
	e.Op = Op(e.Name)
	switch n := len(e.Args); {
	case c.betweenRuns && e.IsRunAtom():
		return c.notBetweenRuns(e)
	case e.Name == "balance" && !c.mayReadBalance():
		return c.refuse(e, source.Errorf(e.NameSpan, CodeInvariant, "only an invariant can use `balance`; write `before` or `after`"))
	case e.Op == InChart && !c.spec.scriptOf(e).HasChart:
		return c.refuse(e, source.Errorf(e.Span, CodeNoChart, "`in_chart` needs a schema with a chart of accounts"))
	case n == 0 && e.Called && info.required == 0:
		return c.refuse(e, withFix(source.Errorf(e.Span, CodeArity, "write `%s` without parentheses", e.Name), e.Name))
	case n < info.required || n > len(info.params) && !info.variadic:
		return c.wrongArity(e, info.Signature)
	case e.Op == Fails && n == 1:
		return c.node(e, Builtin, Bool, c.failureKind(e.Args[0]))
	case e.Op == DistinctAccounts:
		return c.node(e, Builtin, Bool, c.implicit(e, InStep(c.spec.scriptOf(e).distinctAccounts(), e.Step)))
	case e.Op == PlainIDs:
		return c.node(e, Builtin, Bool, c.implicit(e, InStep(c.spec.scriptOf(e).plainIDs(), e.Step)))
	}
	args := make([]typed, len(e.Args), max(len(e.Args), len(info.params)))
	for i, arg := range e.Args {
		args[i] = c.want(arg, info.params[min(i, len(info.params)-1)])
	}
	if e.Name == "balance" {
		e.Op, e.Name = Before, string(Before)
	}
	if e.Op.ReadsLedger() {
		return c.ledgerAtom(e, args, len(args) < len(info.params))
	}
	result := c.node(e, Builtin, info.result, args...)
	switch e.Op {
	case Min, Max, Floor, Ceil:
		result.units = c.sameUnits(e, args...)
		if info.variadic {
			result.Type = widest(args...)
		}
		return folded(result, args...)
	case Ratio:
		c.ratio(args[0], args[1])
		return folded(result, args...)
	case Distinct:
		for _, arg := range args[1:] {
			c.comparable(arg.Expr, args[0], arg)
		}
		c.sameUnits(e, args...)
		return c.withAssets(result)
	case AssetOf:
		c.monetary(result.Expr)
	case Scoped:
		c.scope(args[1].Expr)
	}
	return result
}

func (c *checker) ledgerAtom(e *Expr, args []typed, assetOmitted bool) typed {
	if assetOmitted {
		asset := c.spec.scriptOf(e).DefaultAsset
		if asset == nil {
			return c.missingAsset(e)
		}
		args = append(args, c.implicit(e, c.spec.plain(InStep(asset, e.Step))))
	}
	result := c.node(e, Builtin, Int, args...)
	if asset := literalAsset(args[len(args)-1].Expr); asset != "" {
		result.units.atoms = []string{asset}
	}
	return result
}

// missingAsset offers each of the script's assets.
func (c *checker) missingAsset(e *Expr) typed {
	d := source.Errorf(e.Span, CodeMissingAsset, "`%s` needs an asset here, because %s", e.Name, cmp.Or(c.spec.scriptOf(e).NoDefault, "the script has no single asset"))
	if last := e.Args[len(e.Args)-1]; last.File != nil {
		for _, asset := range Texts(c.spec.Assets) {
			edit := source.Edit{Span: last.File.Span(last.End, last.End), NewText: ", " + asset}
			d.Fixes = append(d.Fixes, source.Fix{Title: "Use " + asset, Edits: []source.Edit{edit}})
		}
	}
	return c.refuse(e, d)
}

func (c *checker) failureKind(e *Expr) typed {
	if e.Kind == Word && !e.Called && slices.Contains(FailureKinds, e.Name) {
		return c.node(e, Text, String)
	}
	d := source.Errorf(e.Span, CodeUnknownName, "`%s` is not a kind of failure (%s)", excerpt(e), strings.Join(FailureKinds, ", "))
	if slices.Contains(FailureKinds, e.Name) {
		return c.refuse(e, didYouMean(d, e.Name))
	}
	return c.refuse(e, didYouMean(d, c.nearest(e.Name, func() []string { return FailureKinds })))
}

func (c *checker) ratio(numerator, denominator typed) {
	switch {
	case c.broken:
	case numerator.constant == nil:
		share := Ratio.Of(Whole(1), denominator.Expr)
		c.fail(source.Errorf(numerator.Span, CodeNonlinear, "`portion` needs constants; write `%s`", Times.Of(share, numerator.Expr)))
	case denominator.constant == nil || denominator.constant.Sign() == 0:
		c.fail(source.Errorf(denominator.Span, CodeDivisor, "`portion` needs a constant denominator other than 0"))
	}
}

// monetary checks the argument of asset(). One named through a let becomes the variable itself.
func (c *checker) monetary(call *Expr) {
	arg := call.Args[0]
	variable := *arg.Unalias()
	if variable.Kind == Variable && c.spec.typeOf(&variable) == Monetary {
		variable.Span, variable.NameSpan = arg.Span, arg.NameSpan
		call.Args[0] = &variable
	} else if arg.Type != "" {
		c.fail(source.Errorf(arg.Span, CodeType, "`asset` needs a monetary variable, which `%s` is not", excerpt(arg)))
	}
}
