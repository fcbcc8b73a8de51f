package fix

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/speculate"
	"github.com/numprove/numprove/source"
)

// ParseHypothesis reads a hypothesis in JSON, which may hold the loopThreshold
// too. No text, null and {} ask for the candidates.
func ParseHypothesis(text []byte) (speculate.Request, error) {
	var fields struct {
		speculate.Hypothesis
		LoopThreshold *int `json:"loopThreshold"`
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&fields); err != nil && !errors.Is(err, io.EOF) {
		return speculate.Request{}, fmt.Errorf("the hypothesis does not read: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return speculate.Request{}, errors.New("the hypothesis does not read: text follows its JSON object")
	}
	request := speculate.Request{LoopThreshold: fields.LoopThreshold}
	if fields.Hypothesis != (speculate.Hypothesis{}) {
		request.Hypothesis = &fields.Hypothesis
	}
	return request, nil
}

// Speculate probes the named property of the first check that has it. It
// uses the solver of the searches, and no verdict of a probe is cached.
func Speculate(ctx context.Context, checks []*engine.Check, name string, request speculate.Request) (speculate.Reply, error) {
	var problems source.BadInput
	var names []string
	for _, check := range checks {
		report := check.Report()
		for _, verdict := range report.Verdicts {
			if verdict.Name == name {
				return probe(ctx, check, verdict, request)
			}
			names = append(names, verdict.Name)
		}
		problems = append(problems, source.Errors(report.Problems)...)
	}
	if len(problems) > 0 {
		return speculate.Reply{}, problems
	}
	return speculate.Reply{}, fmt.Errorf("there is no property %q; there are: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
}

func probe(ctx context.Context, c *engine.Check, verdict engine.Verdict, request speculate.Request) (reply speculate.Reply, err error) {
	if verdict.IsInvariant {
		return reply, fmt.Errorf("%s is about an invariant, which has no `by` block to take a hint: name a property", verdict.Name)
	}
	err = c.Engine.Aside(ctx, 1, func(solver *kernel.Solver) (err error) {
		// Assumptions that contradict each other would prove anything.
		s, surveyed := c.Open(solver), engine.Report{Subject: c.Report().Subject}
		surveyed.TakeSurveys([]*engine.Unit{verdict.Unit}, []prover.Survey{s.Survey(ctx, verdict.Unit)})
		if source.HasErrors(surveyed.Problems) {
			return source.Errors(surveyed.Problems)
		}
		reply, err = speculate.Probe(ctx, s.Of[verdict.Unit], verdict.Property, request)
		return err
	})
	return reply, err
}
