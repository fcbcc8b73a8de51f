package diff

import (
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/replay"
)

func (p *Pair) Compare(ctx context.Context) (*Comparison, error) {
	result, err := prover.Compare(ctx, p.Solver, p.Programs, p.Specs)
	if err != nil {
		return nil, err
	}
	runtimes := slices.Compact([]string{p.Programs[0].Runtime.Title, p.Programs[1].Runtime.Title})
	c := &Comparison{
		Old: p.paths[0], New: p.paths[1], Runtime: strings.Join(runtimes, " and the "), Assumed: p.assumed, Result: result,
	}
	switch {
	case result.Status() == prover.Counterexample && BothFail(result.Example):
		p.beyondFailures(ctx, c)
	case result.Status() == prover.Counterexample:
		c.show(result)
	}
	return c, nil
}

// show makes a counterexample the comparison's result.
func (c *Comparison) show(result prover.Result) {
	steps := result.Example.Steps
	c.Result, c.how = result, "in "+replay.Difference(steps[0].Outcome, steps[1].Outcome)+"."
}

func BothFail(example *explain.Example) bool {
	return example.Steps[0].Outcome.Failure != nil && example.Steps[1].Outcome.Failure != nil
}

// beyondFailures looks for a difference where either script succeeds, since
// that matters more than one in how they fail, and says so if there is none.
func (p *Pair) beyondFailures(ctx context.Context, c *Comparison) {
	how, proved := "only in how they fail: they succeed on the same inputs, and then do the same.", true
	for i := range p.Specs {
		specs, succeeding := p.Specs, *p.Specs[i]
		succeeding.Assumptions = append(slices.Clip(succeeding.Assumptions), &props.Assumption{Formula: props.Success.Of()})
		specs[i] = &succeeding
		// The only error left is that this script never succeeds.
		result, err := prover.Compare(ctx, p.Solver, p.Programs, specs)
		if result.Status() == prover.Counterexample {
			c.show(result)
			return
		}
		if err == nil && result.Status() != prover.Valid {
			how, proved = "in how they fail. Whether they differ otherwise is not known: "+result.Reason+".", false
		}
	}
	c.how, c.OnlyInFailing, c.Example.Note = how, proved, "They differ "+how
}
