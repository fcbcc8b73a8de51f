package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/replay"
)

func (p *pair) compare(ctx context.Context) (*Comparison, error) {
	result, err := p.prover.Compare(ctx, p.programs[0], p.programs[1], p.specs[0], p.specs[1])
	if err != nil {
		return nil, err
	}
	runtimes := slices.Compact([]string{p.programs[0].Runtime(), p.programs[1].Runtime()})
	c := &Comparison{
		Old: p.paths[0], New: p.paths[1], Runtime: strings.Join(runtimes, " and the "), Assumed: p.assumed, Result: result,
	}
	switch {
	case result.Status == prover.Valid && p.olderRuntime:
		c.Result = p.onOlderRuntime(ctx, result)
	case result.Status == prover.Counterexample && bothFail(result.Example):
		p.beyondFailures(ctx, c)
	case result.Status == prover.Counterexample:
		c.show(result)
	}
	return c, nil
}

// show makes a counterexample the comparison's result.
func (c *Comparison) show(result prover.Result) {
	steps := result.Example.Steps
	c.Result, c.how = result, "in "+replay.Difference(steps[0].Outcome, steps[1].Outcome)+"."
}

func bothFail(example *prover.Example) bool {
	return example.Steps[0].Outcome.Failure != nil && example.Steps[1].Outcome.Failure != nil
}

// beyondFailures looks for a difference where either script succeeds, since
// that matters more than one in how they fail, and says so if there is none.
func (p *pair) beyondFailures(ctx context.Context, c *Comparison) {
	how, proved := "only in how they fail: they succeed on the same inputs, and then do the same.", true
	for i := range p.specs {
		specs, succeeding := p.specs, *p.specs[i]
		succeeding.Assumptions = append(slices.Clip(succeeding.Assumptions), &props.Assumption{Formula: props.Call("success", props.Bool)})
		specs[i] = &succeeding
		// The only error left is that this script never succeeds.
		result, err := p.prover.Compare(ctx, p.programs[0], p.programs[1], specs[0], specs[1])
		if result.Status == prover.Counterexample {
			c.show(result)
			return
		}
		if err == nil && result.Status != prover.Valid {
			how, proved = "in how they fail. Whether they differ otherwise is not known: "+result.Reason+".", false
		}
	}
	c.how, c.onlyInFailing, c.Example.Note = how, proved, "They differ "+how
}

// onOlderRuntime keeps a proof only if neither script reaches something that
// the ledger's older runtime treats differently.
func (p *pair) onOlderRuntime(ctx context.Context, equal prover.Result) prover.Result {
	for i, program := range p.programs {
		session := p.prover.Open(program.In(prover.Setting{OlderRuntime: true}), p.specs[i])
		always := props.Operate("or", props.Call("success", props.Bool), props.Call("fails", props.Bool))
		if result := session.Prove(ctx, &props.Property{Formula: always}); result.Status != prover.Valid {
			return prover.Result{Status: result.Status, Reason: "for the " + sideNames[i] + " script, " + result.Reason}
		}
	}
	return equal
}
