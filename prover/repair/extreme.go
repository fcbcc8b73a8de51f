package repair

import (
	"context"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/num"
)

// thresholds gives the bounds on a quantity that exclude every input of a goal.
func thresholds(ctx context.Context, session *prover.Session, failing prover.Goal, quantity string) []string {
	e := session.Read(quantity)
	if e == nil {
		return nil
	}
	var bounds []string
	if greatest, ok := extreme(ctx, session, failing, e, 1); ok {
		bounds = append(bounds, quantity+" >= "+greatest.Add(num.Int(1)).String())
	}
	// A bound that leaves only 0 is no use to anyone.
	if least, ok := extreme(ctx, session, failing, e, -1); ok && least.Cmp(num.Int(1)) > 0 {
		bounds = append(bounds, quantity+" <= "+least.Sub(num.Int(1)).String())
	}
	return bounds
}

// extreme gives the greatest value of an integer expression on the inputs of a
// goal, or with the sign -1 the least. It fails if there is none in reach.
func extreme(ctx context.Context, session *prover.Session, goal prover.Goal, e *props.Expr, sign int64) (num.Num, bool) {
	unit := num.Int(sign)
	valueOn := func(trial *prover.Trial) num.Num { return session.Evaluator(trial, e).Evaluate(e).Num.Mul(unit) }
	reaches := func(bound num.Num) prover.Finding {
		operator := map[int64]string{1: ">=", -1: "<="}[sign]
		return session.Search(ctx, goal.And(props.Compare(e, operator, bound.Mul(unit).BigInt())))
	}
	high := num.PowerOfTen(18)
	first := session.Search(ctx, goal).Trial
	if first == nil || !reaches(high).None {
		return num.Num{}, false
	}
	// Gallop upwards, then halve: low is reached and high is not.
	low, step := valueOn(first), num.Int(1)
	for high.Sub(low).Cmp(num.Int(1)) > 0 {
		next := num.Min(low.Add(step), low.Add(high).Div(num.Int(2)))
		switch finding := reaches(next); {
		case finding.None:
			high = next
		case finding.Trial != nil:
			low, step = num.Max(next, valueOn(finding.Trial)), step.Mul(num.Int(8))
		default:
			return num.Num{}, false
		}
	}
	return low.Mul(unit), true
}
