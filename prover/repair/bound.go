package repair

import (
	"context"
	"iter"
	"math/big"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/source"
)

var mirrored = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}

// claim is a comparison in a conclusion, read as `quantity operator limit`.
type claim struct {
	comparison, quantity, limit *props.Expr
	operator                    string
}

// Bounds yields edits that put the tightest true constant in a property's
// conclusion, or in its premise. They are not proved: the rest of it may be false too.
func Bounds(ctx context.Context, session *prover.Session, property *props.Property) iter.Seq[source.Fix] {
	return func(yield func(source.Fix) bool) {
		for _, c := range claims(property.Formula) {
			var fixes []source.Fix
			if literal, _ := constant(c.limit); literal != nil && c.quantity.Type == props.Int && len(props.Free(c.quantity)) == 0 {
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
	case e.Kind == props.Binding && e.Name == "forall":
		return claims(e.Args[0])
	case e.Kind != props.Operator:
		return nil
	case e.Name == "=>":
		return claims(e.Args[1])
	case e.Name == "and" || e.Name == "or":
		return append(claims(e.Args[0]), claims(e.Args[1])...)
	case mirrored[e.Name] == "":
		return nil
	}
	return slices.DeleteFunc([]claim{{e, e.Args[0], e.Args[1], e.Name}, {e, e.Args[1], e.Args[0], mirrored[e.Name]}},
		// A bound on the inputs alone would only repeat the premise.
		func(c claim) bool { return !props.Contains(c.quantity, isEffect) })
}

func isEffect(e *props.Expr) bool {
	return e.Kind == props.Builtin && e.Name != "before" && e.Name != "asset" && e.Name != "amount"
}

// constant gives the place and value of the integer that e is, through lets and monetaries.
func constant(e *props.Expr) (*props.Expr, num.Num) {
	switch e = e.Unalias(); {
	case e.Kind == props.Amount:
		return constant(e.Args[1])
	case e.Kind == props.Number && e.Type == props.Int && e.File != nil:
		return e, num.FromInt(e.Value.Num())
	case e.Kind == props.Operator && e.Name == "-" && len(e.Args) == 1:
		if literal, value := constant(e.Args[0]); literal != nil {
			return e, num.Int(0).Sub(value)
		}
	}
	return nil, num.Num{}
}

// extremes moves a constant to the furthest value that a counterexample has.
func (c claim) extremes(ctx context.Context, session *prover.Session, property *props.Property) []source.Fix {
	literal, old := constant(c.limit)
	failing := prover.GoalOf(property)
	var fixes []source.Fix
	for _, sign := range []int64{1, -1} {
		operator := map[int64]string{1: "<", -1: ">"}[sign]
		if c.operator != "==" && c.operator[:1] != operator {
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
		fix := c.fix(c.operator, literal, value.String())
		if fixes = append(fixes, fix); c.operator != "==" {
			continue
		}
		// An equality may give way to a bound, on the side where it fails.
		if int64(value.Cmp(old)) == sign && session.Search(ctx,
			failing.And(props.Compare(c.quantity, operator, old.BigInt()))).None {
			operator += "="
			fix = c.fix(operator, literal, value.String())
			if c.quantity != c.comparison.Args[0] {
				operator = mirrored[operator]
			}
			fix.Edits = append(fix.Edits, source.Edit{Span: c.comparison.NameSpan, NewText: operator})
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

// isTrivialFloor reports whether any script keeps the quantity at least at a value.
func (c claim) isTrivialFloor(value num.Num) bool {
	return value.Cmp(num.Int(0)) <= 0 && !props.Contains(c.quantity, func(e *props.Expr) bool {
		return e.Kind == props.Variable && (e.Type == props.Int || e.Type == props.Portion) || e.Kind == props.Operator && e.Name == "-" ||
			e.Kind == props.Builtin && slices.Contains([]string{"before", "after", "delta"}, e.Name)
	})
}

// loosened bisects a constant that has no extreme to read off: a percentage, in
// hundredths, or the limit of a quantity under a forall.
func (c claim) loosened(ctx context.Context, session *prover.Session, property *props.Property) []source.Fix {
	const wholeInHundredths = 10_000
	if c.operator == "==" {
		return nil
	}
	upper := c.operator[0] == '<'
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
	search := func(value num.Num) prover.Finding {
		changed := *property
		changed.Formula = props.Rewrite(property.Formula, func(e *props.Expr) *props.Expr {
			if e != literal {
				return nil
			}
			return &props.Expr{Kind: props.Number, Type: e.Type, Value: new(big.Rat).SetFrac(value.BigInt(), big.NewInt(scale))}
		})
		return session.Search(ctx, prover.GoalOf(&changed))
	}
	if !search(holds).None {
		return nil
	}
	for {
		middle := holds.Add(fails).Div(num.Int(2))
		if middle.Cmp(holds) == 0 || middle.Cmp(fails) == 0 {
			break
		}
		switch finding := search(middle); {
		case finding.None:
			holds = middle
		case finding.Trial != nil:
			fails = middle
		default:
			return nil
		}
	}
	if scale > 1 {
		percent := new(big.Rat).SetFrac(holds.BigInt(), big.NewInt(100)).FloatString(2)
		return []source.Fix{c.fix(c.operator, literal, strings.TrimSuffix(strings.TrimRight(percent, "0"), ".")+"%")}
	}
	if floor := map[string]num.Num{">=": holds, ">": holds.Add(num.Int(1))}; !upper && c.isTrivialFloor(floor[c.operator]) {
		return nil
	}
	return []source.Fix{c.fix(c.operator, literal, holds.String())}
}

func (c claim) fix(operator string, literal *props.Expr, value string) source.Fix {
	relation := map[string]string{"<": "below", "<=": "at most", ">": "above", ">=": "at least", "==": "exactly"}[operator]
	return source.Fix{
		Title: "Change the bound: " + c.quantity.String() + " is " + relation + " " + value + ", not " + literal.Text(),
		Edits: []source.Edit{{Span: literal.Span, NewText: value}},
	}
}
