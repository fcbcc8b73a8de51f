package repair

import (
	"context"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/source"
)

// premiseBounds moves a constant in a premise just far enough to leave every
// ordinary counterexample out, as in "before(@a) is at least 150, not 100".
func premiseBounds(ctx context.Context, session *prover.Session, property *props.Property) []source.Fix {
	premise := property.Formula.Premise()
	if premise == nil {
		return nil
	}
	var fixes []source.Fix
	for _, e := range props.Conjuncts(premise) {
		if e.Kind != props.Operator || mirrored[e.Name] == "" || e.Args[0].Type != props.Int || len(props.Free(e)) > 0 {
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
			return props.Call("true", props.Bool)
		})
		failing := prover.GoalOf(&props.Property{Formula: relaxed}).And(prover.Formulas(session.Norms(property.Formula))...)
		for _, sign := range []int64{1, -1} {
			strict := map[int64]string{1: ">", -1: "<"}[sign]
			if e.Name != "==" && e.Name[:1] != strict {
				continue
			}
			value, ok := extreme(ctx, session, failing, e.Args[0], sign)
			if e.Name != strict {
				value = value.Add(num.Int(sign))
			}
			// A premise that leaves only 0 is no use to anyone.
			if ok && value.Cmp(old) != 0 && (sign > 0 || value.Sign() > 0) {
				fixes = append(fixes, claim{quantity: e.Args[0]}.fix(e.Name, literal, value.String()))
			}
		}
	}
	return fixes
}
