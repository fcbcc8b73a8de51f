package repair

import (
	"context"
	"math/big"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

var zero, whole = props.Whole(0), &props.Expr{Kind: props.Number, Type: props.Portion, Name: "100%", Value: big.NewRat(1, 1)}

// candidates lists the conditions that a missing one may be made of. Of two
// that keep the same samples, the earlier is the weaker or the more readable.
func candidates(ctx context.Context, session *search.Session, property *props.Property) []*props.Expr {
	spec := session.Spec
	norms := explain.Formulas(explain.Norms(session, property.Formula))
	var outcome, ids, metadata, functions []*props.Expr
	// A property about the outcome is not mended by assuming the outcome.
	if !props.Contains(conclusion(property), func(e *props.Expr) bool { return e.Op == props.Success || e.Op == props.Fails }) {
		outcome = append(outcome, props.Success.Of())
	}
	for _, name := range spec.Interpolated {
		ids = append(ids, props.Input{Name: name, Type: spec.Vars[name]}.Use())
	}
	for _, v := range session.Variables {
		if call := v.Meta(); call != nil {
			metadata = append(metadata, spec.Read("has_meta("+call.Args[0].Where().Text()+", "+call.Args[1].Where().Text()+")"))
		}
	}
	props.Walk(property.Formula, func(e *props.Expr) bool {
		if e.Kind == props.Apply {
			x := spec.Fresh("x", props.Int).Name
			functions = append(functions, spec.Read("forall "+x+" in ints: "+e.Fn.Name+"("+x+") >= 0"))
		}
		return true
	})
	formulas := slices.Concat(outcome, assetConditions(property.Formula), pairs(ids, props.Unequal),
		[]*props.Expr{spec.Read("plain_ids")}, norms, chartedIDs(session.Program),
		[]*props.Expr{spec.Read("distinct_accounts")}, pairs(spec.Assets[:min(4, len(spec.Assets))], props.Equal, props.Unequal),
		storable(session), []*props.Expr{noNegativeBalance(spec)},
		quantities(ctx, session, property, norms), metadata, functions)
	// A condition is pasted as text, so it must read.
	return props.Unique(slices.DeleteFunc(formulas, func(e *props.Expr) bool {
		return e == nil || spec.Read(e.String()) == nil || prover.MayHide(session, property, e)
	}))
}

// storable says of each asset in a variable that ledger 3 can store it, where that is in question.
func storable(session *search.Session) (conditions []*props.Expr) {
	for _, asset := range session.Spec.Assets {
		if session.Limits.Assets && asset.HasVariable() {
			conditions = append(conditions, props.Matches.Of(asset, props.Quoted(props.Ledger3AssetRegex)))
		}
	}
	return conditions
}

// assetConditions lists what a formula's comparisons with literal amounts ask of assets.
func assetConditions(formula *props.Expr) (conditions []*props.Expr) {
	props.Walk(formula, func(e *props.Expr) bool {
		if e.OfAssets && e.Op == props.And && len(props.Free(e.Args[0])) == 0 {
			conditions = append(conditions, props.Conjuncts(e.Args[0])...)
		}
		return true
	})
	return conditions
}

func conclusion(property *props.Property) *props.Expr {
	_, body := property.Formula.Outermost()
	for body = body.Unalias(); body.Op == props.Implies; {
		body = body.Args[1].Unalias()
	}
	return body
}

func pairs(sides []*props.Expr, operators ...props.Op) (formulas []*props.Expr) {
	sides = sides[:min(8, len(sides))]
	for i, a := range sides {
		for _, b := range sides[i+1:] {
			for _, operator := range operators {
				if a.HasVariable() || b.HasVariable() {
					formulas = append(formulas, operator.Of(a, b))
				}
			}
		}
	}
	return formulas
}

func noNegativeBalance(spec *props.Spec) *props.Expr {
	binders, asset := []*props.Binder{spec.Fresh("a", props.Account)}, spec.DefaultAsset
	if asset == nil {
		binders = append(binders, spec.Fresh("x", props.Asset))
		asset = binders[1].Use()
	}
	account := binders[0].Use()
	return props.Forall.Over(binders, props.Implies.Of(props.Unequal.Of(account, props.World), props.AtLeast.Of(spec.Atom(props.Before, account, asset), zero)))
}

// quantities compares amounts, portions and balances with each other and with
// the tightest constants that would do for ordinary inputs.
func quantities(ctx context.Context, session *search.Session, property *props.Property, norms []*props.Expr) []*props.Expr {
	amounts, portions := amountsButIDs(session), session.Portions()
	var balances, found []*props.Expr
	for _, party := range session.Parties(property.Formula) {
		// To assume funds where a script does not ask for any would hide that it does not.
		if !isOverdrawn(session, party) {
			balances = append(balances, session.Balances(party)...)
		}
	}
	balances = balances[:min(6, len(balances))]
	for _, balance := range balances {
		for _, amount := range amounts {
			found = append(found, props.AtLeast.Of(balance, amount))
		}
		if len(amounts) > 1 {
			found = append(found, props.AtLeast.Of(balance, props.Plus.Chain(amounts)))
		}
	}
	for _, amount := range amounts {
		found = append(found, props.Greater.Of(amount, zero))
	}
	// Amounts of two assets are not to be compared.
	alike := map[*props.Expr][]*props.Expr{}
	for _, pair := range pairs(amounts, props.Equal) {
		a, b := pair.Args[0], pair.Args[1]
		if same := sameAsset(session, a, b); same == nil || session.Search(ctx, kernel.Where(props.Not.Of(same), props.Success.Of())).Trial == nil {
			found = append(found, props.AtMost.Of(a, b), props.AtLeast.Of(a, b), props.Less.Of(a, b), props.Greater.Of(a, b), pair)
			alike[a], alike[b] = append(alike[a], b), append(alike[b], a)
		}
	}
	for _, amount := range amounts {
		if parts := alike[amount]; len(parts) > 1 {
			found = append(found, props.AtMost.Of(props.Plus.Chain(parts), amount), props.Equal.Of(props.Plus.Chain(parts), amount))
		}
	}
	for _, c := range claims(property.Formula) {
		for _, amount := range amounts {
			found = append(found, c.heldBy(amount)...)
		}
	}
	for _, portion := range portions {
		found = append(found, props.Greater.Of(portion, zero), props.Less.Of(portion, whole))
	}
	if len(portions) > 1 {
		found = append(found, props.AtMost.Of(props.Plus.Chain(portions), whole), props.Equal.Of(props.Plus.Chain(portions), whole))
	}
	failing := kernel.GoalOf(property).And(norms...)
	for _, quantity := range slices.Concat(amounts[:min(4, len(amounts))], balances) {
		found = append(found, thresholds(ctx, session, failing, quantity)...)
	}
	for _, balance := range balances {
		found = append(found, props.Equal.Of(balance, zero))
	}
	// No caller can keep to even amounts. That a split is exact for them is worth saying, and no more.
	if !slices.ContainsFunc(claims(property.Formula), func(c claim) bool { return c.operator == props.Equal && !c.isConstant() }) {
		return found
	}
	for _, amount := range amounts {
		for _, divisor := range []int64{2, 3, 4, 5, 10, 100} {
			found = append(found, props.Equal.Of(props.Remainder.Of(amount, props.Whole(divisor)), zero))
		}
	}
	return found
}

// thresholds gives the bounds on a quantity that exclude every input of a goal.
func thresholds(ctx context.Context, session *search.Session, failing kernel.Goal, quantity *props.Expr) (bounds []*props.Expr) {
	if greatest, ok := extreme(ctx, session, failing, quantity, 1); ok {
		bounds = append(bounds, props.AtLeast.Of(quantity, props.Integer(greatest.Add(num.Int(1)).BigInt())))
	}
	// A bound that leaves only 0 is no use to anyone.
	if least, ok := extreme(ctx, session, failing, quantity, -1); ok && least.Cmp(num.Int(1)) > 0 {
		bounds = append(bounds, props.AtMost.Of(quantity, props.Integer(least.Sub(num.Int(1)).BigInt())))
	}
	return bounds
}

// extreme gives the greatest value of an integer expression on the inputs of a
// goal, or with the sign -1 the least. It fails if there is none in reach.
func extreme(ctx context.Context, session *search.Session, goal kernel.Goal, e *props.Expr, sign int64) (num.Num, bool) {
	unit := num.Int(sign)
	valueOn := func(trial *search.Trial) num.Num { return session.Evaluator(trial, e).Evaluate(e).Num.Mul(unit) }
	reaches := func(bound num.Num) search.Answer {
		operator := map[int64]props.Op{1: props.AtLeast, -1: props.AtMost}[sign]
		return session.Search(ctx, goal.And(operator.Of(e, props.Integer(bound.Mul(unit).BigInt()))))
	}
	high := num.PowerOfTen(18)
	first := session.Search(ctx, goal).Trial
	if first == nil || !reaches(high).None() {
		return num.Num{}, false
	}
	// Gallop upwards, then halve: low is reached and high is not.
	low, step := valueOn(first), num.Int(1)
	for high.Sub(low).Cmp(num.Int(1)) > 0 {
		next := num.Min(low.Add(step), low.Add(high).Div(num.Int(2)))
		switch answer := reaches(next); {
		case answer.None():
			high = next
		case answer.Trial != nil:
			low, step = num.Max(next, valueOn(answer.Trial)), step.Mul(num.Int(8))
		default:
			return num.Num{}, false
		}
	}
	return low.Mul(unit), true
}

// amountsButIDs leaves out the numbers that a script writes into an account's name.
func amountsButIDs(session *search.Session) []*props.Expr {
	return slices.DeleteFunc(session.Amounts(), func(amount *props.Expr) bool { return slices.Contains(session.Spec.Interpolated, amount.Name) })
}

func isOverdrawn(session *search.Session, party *props.Expr) (overdrawn bool) {
	if p := session.Program; p != nil {
		inspect(p.Script, func(_ *script.Send, node script.Node) {
			from, ok := node.(*script.FromAccount)
			overdrawn = overdrawn || ok && from.Unbounded && p.Name(from.Account) != nil && party.Is(p.Name(from.Account))
		})
	}
	return overdrawn
}

// heldBy gives what makes an amount meet a claim, if it is the one that moves: that it keeps to the same limit, or is all that an account has.
func (c claim) heldBy(amount *props.Expr) []*props.Expr {
	switch quantity := c.quantity.Unalias(); {
	case len(props.Free(c.comparison)) > 0 || props.Contains(c.limit, (*props.Expr).IsRunAtom):
	case c.operator != props.Equal && !c.isConstant():
		return []*props.Expr{c.operator.Of(amount, c.limit)}
	case c.operator == props.Equal && quantity.Op == props.After && c.limit.Is(zero):
		before := *quantity
		before.Op, before.Name = props.Before, string(props.Before)
		return []*props.Expr{props.Equal.Of(&before, amount), props.Equal.Of(props.Negate.Of(&before), amount)}
	}
	return nil
}
