package prover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/replay"
)

// Compare proves that two programs give the same outcome, totals and metadata on
// every input that meets both specs' assumptions, or shows an input where they do not.
func (p *Prover) Compare(ctx context.Context, before, after *Program, beforeSpec, afterSpec *props.Spec) (Result, error) {
	start := time.Now()
	old, inputs := StepOf(before, "old", "old", "")
	changed, more := StepOf(after, "new", "new", "")
	for _, input := range more {
		at := slices.IndexFunc(inputs, func(other props.Input) bool { return other.Name == input.Name })
		if at < 0 {
			inputs = append(inputs, input)
		} else if inputs[at].Type != input.Type {
			return Result{}, fmt.Errorf("$%s has a different type in each script, so no input fits both", input.Name)
		}
	}
	spec := props.Compose([]*props.Step{old, changed}, inputs, []*props.Spec{beforeSpec, afterSpec})
	c := castOf([]*Program{before.In(Setting{Chart: before.setting.Chart}), after.In(Setting{Chart: after.setting.Chart})}, spec)
	c.play.Apart = true
	s := p.open(c, spec)
	ctx, cancel := s.timed(ctx)
	defer cancel()
	result := s.settle(ctx, &props.Property{Formula: props.Operate("not", props.Call(props.Differs, props.Bool))}, nil)
	if example := result.Example; example != nil {
		example.Falsified = nil
		example.Note = "They differ in " + replay.Difference(example.Steps[0].Outcome, example.Steps[1].Outcome) + "."
	}
	if result.Status == Valid && len(s.assumptions) > 0 {
		switch met := s.Search(ctx, Goal{lenient: true}); met.Reach() {
		case Unreachable:
			return Result{}, errors.New("the assumptions contradict each other: no input meets them")
		case Undecided:
			result = met.Doubt
			result.Reason = "they are equal under the assumptions, but no input that meets those was found, as " + result.Reason
		}
	}
	result.Duration = time.Since(start)
	return result, nil
}
