package repair

import (
	"context"
	"iter"
	"math/big"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

// claim is a comparison in a conclusion, read as `quantity operator limit`.
type claim struct {
	comparison, quantity, limit *props.Expr
	operator                    props.Op
}

// Bounds yields edits that put the tightest true constant in a property's
// conclusion, or in its premise. They are not proved: the rest of it may be false too.
func Bounds(ctx context.Context, session *search.Session, property *props.Property) iter.Seq[source.Fix] {
	return func(yield func(source.Fix) bool) {
		for _, c := range claims(property.Formula) {
			var fixes []source.Fix
			if c.isConstant() && c.quantity.Type == props.Int && len(props.Free(c.quantity)) == 0 {
				fixes = c.extremes(ctx, session, property)
			} else {
				fixes = c.loosened(ctx, session, property)
			}
			for _, fix := range fixes {
				if !yield(fix) {
					return
				}
			}
		}
		for _, fix := range premiseBounds(ctx, session, property) {
			if !yield(fix) {
				return
			}
		}
	}
}

func claims(e *props.Expr) []claim {
	switch e = e.Unalias(); {
	case e.Op == props.Forall:
		return claims(e.Args[0])
	case e.Op == props.Implies:
		return claims(e.Args[1])
	case e.Op == props.And || e.Op == props.Or:
		return append(claims(e.Args[0]), claims(e.Args[1])...)
	case e.Op.Mirrored() == "":
		return nil
	}
	return slices.DeleteFunc([]claim{{e, e.Args[0], e.Args[1], e.Op}, {e, e.Args[1], e.Args[0], e.Op.Mirrored()}},
		// A bound on the inputs alone would only repeat the premise.
		func(c claim) bool { return !props.Contains(c.quantity, isEffect) })
}

func (c claim) isConstant() bool {
	literal, _ := constant(c.limit)
	return literal != nil
}

func isEffect(e *props.Expr) bool {
	return e.Kind == props.Builtin && e.Op != props.Before && e.Op != props.AssetOf
}

// constant gives the place and value of the integer that e is, through lets and monetaries.
func constant(e *props.Expr) (*props.Expr, num.Num) {
	switch e = e.Unalias(); {
	case e.Kind == props.Amount:
		return constant(e.Args[1])
	case e.Kind == props.Number && e.Type == props.Int && e.File != nil:
		return e, num.FromInt(e.Value.Num())
	case e.Op == props.Negate:
		if literal, value := constant(e.Args[0]); literal != nil {
			return e, num.Int(0).Sub(value)
		}
	}
	return nil, num.Num{}
}

// extremes moves a constant to the furthest value that a counterexample has.
func (c claim) extremes(ctx context.Context, session *search.Session, property *props.Property) []source.Fix {
	literal, old := constant(c.limit)
	failing := kernel.GoalOf(property)
	var fixes []source.Fix
	for _, sign := range []int64{1, -1} {
		operator, loose := props.Less, props.AtMost
		if sign < 0 {
			operator, loose = props.Greater, props.AtLeast
		}
		if c.operator != props.Equal && c.operator != operator && c.operator != loose {
			continue
		}
		value, ok := extreme(ctx, session, failing, c.quantity, sign)
		if !ok || sign < 0 && c.isTrivialFloor(value) {
			continue
		}
		if c.operator == operator {
			value = value.Add(num.Int(sign))
		}
		if value.Cmp(old) == 0 {
			continue
		}
		fixes = append(fixes, c.fix(literal, value.String()))
	}
	return fixes
}

// isTrivialFloor reports whether any script keeps the quantity at least at a value, or that value gives up all of a minimum.
func (c claim) isTrivialFloor(value num.Num) bool {
	maybeNegative := false
	props.Walk(c.quantity, func(e *props.Expr) bool {
		maybeNegative = maybeNegative || e.Kind == props.Variable || slices.Contains([]props.Op{props.Minus, props.Negate, props.Before, props.After, props.Delta}, e.Op)
		return !e.IsRunAtom()
	})
	_, old := constant(c.limit)
	return value.Sign() <= 0 && (!maybeNegative || old.Sign() > 0)
}

// loosened bisects a constant that has no extreme to read off: a percentage, in
// hundredths, or the limit of a quantity under a forall.
func (c claim) loosened(ctx context.Context, session *search.Session, property *props.Property) []source.Fix {
	const wholeInHundredths = 10_000
	if c.operator == props.Equal {
		return nil
	}
	upper := c.operator == props.Less || c.operator == props.AtMost
	literal, fails := constant(c.limit)
	scale, holds := int64(1), num.PowerOfTen(18)
	if !upper {
		holds = num.Int(0).Sub(holds)
	}
	if literal == nil {
		props.Walk(c.limit, func(e *props.Expr) bool {
			if e.Kind == props.Number && e.File != nil && strings.Contains(e.Text(), "%") {
				literal = e
			}
			return true
		})
		if literal == nil {
			return nil
		}
		// 0% and 100% would say nothing.
		scale, holds, fails = wholeInHundredths, num.Int(1), num.Int(wholeInHundredths)
		if upper {
			holds, fails = num.Int(wholeInHundredths-1), num.Int(0)
		}
	}
	searchAt := func(value num.Num) search.Answer {
		changed := *property
		changed.Formula = props.Rewrite(property.Formula, func(e *props.Expr) *props.Expr {
			if e != literal {
				return nil
			}
			return &props.Expr{Kind: props.Number, Type: e.Type, Value: new(big.Rat).SetFrac(value.BigInt(), big.NewInt(scale))}
		})
		return session.Search(ctx, kernel.GoalOf(&changed))
	}
	if !searchAt(holds).None() {
		return nil
	}
	for {
		middle := holds.Add(fails).Div(num.Int(2))
		if middle.Cmp(holds) == 0 || middle.Cmp(fails) == 0 {
			break
		}
		switch answer := searchAt(middle); {
		case answer.None():
			holds = middle
		case answer.Trial != nil:
			fails = middle
		default:
			return nil
		}
	}
	if scale > 1 {
		percent := new(big.Rat).SetFrac(holds.BigInt(), big.NewInt(100)).FloatString(2)
		return []source.Fix{c.fix(literal, strings.TrimSuffix(strings.TrimRight(percent, "0"), ".")+"%")}
	}
	if floor := map[props.Op]num.Num{props.AtLeast: holds, props.Greater: holds.Add(num.Int(1))}; !upper && c.isTrivialFloor(floor[c.operator]) {
		return nil
	}
	return []source.Fix{c.fix(literal, holds.String())}
}

// fix leaves the operator alone: a script that pays nothing may meet half of an equality.
func (c claim) fix(literal *props.Expr, value string) source.Fix {
	relation := map[props.Op]string{props.Less: "below", props.AtMost: "at most", props.Greater: "above", props.AtLeast: "at least", props.Equal: "exactly"}[c.operator]
	return source.Fix{
		Title:   "Change the bound: " + c.quantity.String() + " is " + relation + " " + value + ", not " + literal.Text(),
		Edits:   []source.Edit{{Span: literal.Span, NewText: value}},
		Weakens: true,
	}
}

// premiseBounds moves a constant in a premise just far enough to leave every
// ordinary counterexample out, as in "before(@a) is at least 150, not 100".
func premiseBounds(ctx context.Context, session *search.Session, property *props.Property) []source.Fix {
	premise := property.Formula.Premise()
	if premise == nil {
		return nil
	}
	var fixes []source.Fix
	for _, e := range props.Conjuncts(premise) {
		if e.Op.Mirrored() == "" || e.Args[0].Type != props.Int || len(props.Free(e)) > 0 {
			continue
		}
		literal, old := constant(e.Args[1])
		if literal == nil {
			continue
		}
		relaxed := props.Rewrite(property.Formula, func(part *props.Expr) *props.Expr {
			if part != e {
				return nil
			}
			return props.True.Of()
		})
		failing := kernel.GoalOf(&props.Property{Formula: relaxed}).And(explain.Formulas(explain.Norms(session, property.Formula))...)
		for _, sign := range []int64{1, -1} {
			strict, loose := props.Greater, props.AtLeast
			if sign < 0 {
				strict, loose = props.Less, props.AtMost
			}
			if e.Op != props.Equal && e.Op != strict && e.Op != loose {
				continue
			}
			value, ok := extreme(ctx, session, failing, e.Args[0], sign)
			if e.Op != strict {
				value = value.Add(num.Int(sign))
			}
			// A premise that leaves only 0 is no use to anyone.
			if ok && value.Cmp(old) != 0 && (sign > 0 || value.Sign() > 0) {
				fixes = append(fixes, claim{quantity: e.Args[0], operator: e.Op}.fix(literal, value.String()))
			}
		}
	}
	return fixes
}
