package repair

import (
	"context"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/search"
)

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
