package props

import (
	"slices"

	"github.com/numprove/numprove/source"
)

// A comparison with a literal such as [USD/2 5] is one of money, and not only of numbers. Checking writes
// that out as a condition on the assets, so whatever reads a checked formula needs no rule for it.

// money is a part of a number that is counted in an asset.
type money struct {
	amount, asset *Expr
	// when are the conditions of the `if` branches that it is in, and binders those of the sums.
	when    []*Expr
	binders []*Binder
	// scaled marks one that is multiplied or divided.
	scaled bool
}

func (m money) isLiteral() bool { return m.amount.Kind == Amount }

// moneyIn lists the parts of a checked number, which is within outer.
func (c *checker) moneyIn(e *Expr, outer money) (parts []money) {
	e = e.Unalias()
	inner := outer
	switch {
	case e.Kind == Amount:
		inner.amount, inner.asset = e, e.Args[0]
	case e.Kind == Variable && c.spec.typeOf(e) == Monetary:
		inner.amount, inner.asset = e, AssetOf.Of(e)
	case e.Op.ReadsLedger():
		inner.amount, inner.asset = e, new(*e.Args[len(e.Args)-1])
		inner.asset.Implicit = false
	case e.Op == If:
		inner.when = append(slices.Clip(outer.when), e.Args[0])
		outer.when = append(slices.Clip(outer.when), Not.Of(e.Args[0]))
		return append(c.moneyIn(e.Args[1], inner), c.moneyIn(e.Args[2], outer)...)
	case e.Op == Sum:
		inner.binders = slices.Concat(outer.binders, e.Binders)
	case e.Op == Times || e.Op == Quotient || e.Op == Remainder:
		inner.scaled = true
	case !slices.Contains([]Op{Plus, Minus, Negate, Min, Max, Floor, Ceil}, e.Op):
		return nil
	}
	if inner.amount != nil {
		return []money{inner}
	}
	for _, arg := range e.Args {
		parts = append(parts, c.moneyIn(arg, inner)...)
	}
	return parts
}

// sameAssets says that all the money in two numbers is in the asset of each literal among them.
// It gives nil if there is no literal, or that is so on every input.
func (c *checker) sameAssets(at source.Span, left, right *Expr) *Expr {
	parts := withoutRepeats(slices.Concat(c.moneyIn(left, money{}), c.moneyIn(right, money{})))
	if !slices.ContainsFunc(parts, money.isLiteral) || !c.canCompare(len(parts), at) {
		return nil
	}
	var facts []*Expr
	for i, literal := range parts {
		for j, other := range parts {
			if !literal.isLiteral() || other.isLiteral() && j <= i {
				continue
			} else if fact := other.inAssetOf(literal); fact != nil {
				facts = append(facts, fact)
			}
		}
	}
	if facts == nil {
		return nil
	}
	return Conjunction(Unique(facts))
}

// withoutRepeats drops the parts that say no more about assets than an earlier one. It keeps a long sum cheap.
func withoutRepeats(parts []money) []money {
	type kind struct {
		asset           string
		literal, scaled bool
	}
	seen := map[kind]bool{}
	return slices.DeleteFunc(parts, func(part money) bool {
		key := kind{part.asset.String(), part.isLiteral(), part.scaled}
		repeated := seen[key] && part.binders == nil
		seen[key] = seen[key] || part.when == nil && part.binders == nil
		return repeated
	})
}

func (c *checker) canCompare(amounts int, at source.Span) bool {
	if amounts > MaxAmounts {
		c.fail(source.Errorf(at, CodeLimit,
			"this compares the assets of more than %d amounts; use plain numbers", MaxAmounts))
	}
	return amounts <= MaxAmounts
}

// inAssetOf gives nil if nothing needs to be said.
func (m money) inAssetOf(literal money) *Expr {
	asset, wanted := m.asset, literal.asset
	if wanted.Unalias().Op != Colored {
		asset = uncolored(asset)
	}
	// A product that goes from one named asset to another is an exchange at a rate.
	isExchange := (m.scaled || literal.scaled) && literalAsset(asset) != "" && literalAsset(wanted) != ""
	if isExchange || asset.Unalias().Is(wanted.Unalias()) {
		return nil
	}
	fact, when := Equal.Of(asset, wanted), slices.Concat(literal.when, m.when)
	var binders []*Binder
	for _, part := range []money{literal, m} {
		if Mentions(part.asset, part.binders...) || Mentions(Conjunction(part.when), part.binders...) {
			// A term of 0 adds nothing to a sum, whatever its asset.
			when = append(when, Unequal.Of(part.amount, Whole(0)))
			binders = append(slices.DeleteFunc(binders, func(b *Binder) bool {
				return slices.Contains(part.binders, b)
			}), part.binders...)
		}
	}
	if when != nil {
		fact = Implies.Of(Conjunction(when), fact)
	}
	return Forall.Over(binders, fact)
}

// withAssets gives a checked comparison, or a `distinct`, its meaning. Amounts in different assets are
// unequal, and neither is the greater.
func (c *checker) withAssets(comparison typed) typed {
	if !comparison.hasAmount || c.broken || !fits(comparison.Args[0].Type, Portion) {
		return comparison
	}
	if comparison.Op == Distinct {
		comparison.Expr = c.distinctMoney(comparison.Expr)
	} else {
		comparison.Expr = c.comparedMoney(comparison.Expr)
	}
	return comparison
}

func (c *checker) comparedMoney(comparison *Expr) *Expr {
	switch same := c.sameAssets(comparison.Span, comparison.Args[0], comparison.Args[1]); {
	case same == nil:
		return comparison
	case comparison.Op == Unequal:
		return widened(Or, Not.Of(same), comparison)
	default:
		return widened(And, same, comparison)
	}
}

func (c *checker) distinctMoney(distinct *Expr) *Expr {
	if !c.canCompare(len(distinct.Args), distinct.Span) {
		return distinct
	}
	var pairs []*Expr
	for i, arg := range distinct.Args {
		for _, earlier := range distinct.Args[:i] {
			pair := Unequal.Of(earlier, arg)
			pair.Span = distinct.Span
			pairs = append(pairs, c.comparedMoney(pair))
		}
	}
	return widened(Or, Conjunction(pairs), distinct)
}

// widened joins a condition to a comparison, and is spelled as that alone.
func widened(op Op, condition, comparison *Expr) *Expr {
	e := op.Of(condition, comparison)
	e.Span, e.NameSpan, e.OfAssets = comparison.Span, comparison.NameSpan, true
	return e
}

// claimed gives a formula as a prop or an invariant claims it. Readers take `not (a > [USD/2 5])` to
// mean `a <= [USD/2 5]`, so another asset must not be what makes such a claim true.
func claimed(formula typed) *Expr {
	if !formula.hasAmount {
		return formula.Expr
	}
	return strengthened(formula.Expr, true, false)
}

// strengthened changes a part of a claim only in the way that makes the whole harder to meet.
// wanted says that e being true helps the claim, and negated that e is under an odd number of `not`.
func strengthened(e *Expr, wanted, negated bool) *Expr {
	args := slices.Clone(e.Args)
	switch {
	case e.OfAssets:
		if e.Op == And && e.Args[1].Op != Equal && negated && !wanted {
			return widened(Or, Not.Of(e.Args[0]), e.Args[1])
		}
	case e.Op == Not:
		args[0] = strengthened(args[0], !wanted, !negated)
	case e.Op == Implies:
		args[0], args[1] = strengthened(args[0], !wanted, negated), strengthened(args[1], wanted, negated)
	case e.Op == If:
		args[1], args[2] = strengthened(args[1], wanted, negated), strengthened(args[2], wanted, negated)
	case e.Op == And || e.Op == Or || e.Op == Forall || e.Op == Exists || e.Kind == Alias && e.Args[0].Invariant == "":
		for i, arg := range args {
			args[i] = strengthened(arg, wanted, negated)
		}
	}
	if slices.Equal(args, e.Args) {
		return e
	}
	changed := *e
	if changed.Args = args; e.Kind == Alias {
		// Values are remembered by their let.
		changed.Let = &Let{Decl: e.Let.Decl, Value: args[0]}
	}
	return &changed
}
