package prover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
)

// Compare proves that two programs give the same outcome, totals and metadata on
// every input that meets both specs' assumptions, or shows an input where they do not.
func Compare(ctx context.Context, solver *kernel.Solver, programs [2]*program.Program, specs [2]*props.Spec) (Result, error) {
	start := time.Now()
	old, inputs := programs[0].Step("old", "old", "")
	changed, more := programs[1].Step("new", "new", "")
	for _, input := range more {
		at := slices.IndexFunc(inputs, func(other props.Input) bool { return other.Name == input.Name })
		if at < 0 {
			inputs = append(inputs, input)
		} else if inputs[at].Type != input.Type {
			return Result{}, fmt.Errorf("$%s has a different type in each script, so no input fits both", input.Name)
		}
	}
	s := search.Open(solver, props.Compose([]*props.Step{old, changed}, inputs, specs[:]), kernel.SameLedger, programs[:]...)
	ctx, cancel := s.Timed(ctx)
	defer cancel()
	alike := &props.Property{Formula: props.Not.Of(props.Differs.Of())}
	result := settle(ctx, s, alike, nil)
	if example := result.Example; example != nil {
		example.Falsified = nil
		example.Note = "They differ in " + replay.Difference(example.Steps[0].Outcome, example.Steps[1].Outcome) + "."
	}
	if result.Status() == Valid && len(s.Assumptions) > 0 {
		switch met := s.Reach(ctx, kernel.Goal{}); {
		case met.None():
			return Result{}, errors.New("the assumptions contradict each other: no input meets them")
		case !met.Reachable():
			result = Result{Doubt: met.Doubt}
			result.Reason = "they are equal under the assumptions, but no input that meets those was found, as " + result.Reason
		}
	}
	result.Duration = time.Since(start)
	return result, nil
}
