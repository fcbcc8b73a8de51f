package repair

import (
	"context"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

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
				fixes = append(fixes, claim{quantity: e.Args[0]}.fix(e.Op, literal, value.String()))
			}
		}
	}
	return fixes
}
