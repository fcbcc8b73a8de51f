package analysis

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/speculate"
	"github.com/numprove/numprove/source"
)

// BadInput is the errors in the texts that keep a question from being answered.
type BadInput []source.Diagnostic

func (b BadInput) Error() string {
	var lines []string
	for _, problem := range b {
		lines = append(lines, strings.TrimPrefix(problem.Span.Location()+": "+problem.Message, ": "))
	}
	return strings.Join(lines, "\n")
}

func errorsIn(problems []source.Diagnostic) BadInput {
	return slices.DeleteFunc(slices.Clone(problems), func(d source.Diagnostic) bool { return d.Severity != source.Error })
}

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

// Speculate probes the named property of the first subject that has it. It
// uses the solver of the searches, and no verdict of a probe is cached.
func (e *Engine) Speculate(ctx context.Context, subjects []Subject, name string, request speculate.Request) (speculate.Reply, error) {
	var problems BadInput
	var names []string
	for _, subject := range subjects {
		check := e.Load(subject)
		report := check.Report()
		for _, verdict := range report.Verdicts {
			if verdict.Name == name {
				return check.probe(ctx, verdict, request)
			}
			names = append(names, verdict.Name)
		}
		problems = append(problems, errorsIn(report.Problems)...)
	}
	if len(problems) > 0 {
		return speculate.Reply{}, problems
	}
	return speculate.Reply{}, fmt.Errorf("there is no property %q; there are: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
}

func (c *Check) probe(ctx context.Context, verdict Verdict, request speculate.Request) (reply speculate.Reply, err error) {
	if !c.engine.searches.enter(ctx, 1) {
		return reply, ctx.Err()
	}
	defer c.engine.searches.leave()
	s := c.open(&c.engine.searches)
	if s.err != nil {
		return reply, s.err
	}
	if verdict.invariant {
		return reply, fmt.Errorf("%s is about an invariant, which has no `by` block to take a hint: name a property", verdict.Name)
	}
	// Assumptions that contradict each other would prove anything.
	surveyed := Report{Subject: c.Report().Subject}
	if surveyed.surveyed([]*unit{verdict.unit}, []prover.Survey{s.survey(ctx, verdict.unit)}); source.HasErrors(surveyed.Problems) {
		return reply, errorsIn(surveyed.Problems)
	}
	crash := contain(func() { reply, err = speculate.Probe(ctx, s.of[verdict.unit], verdict.Property, request) })
	return reply, cmp.Or(crash, err)
}

// Speculate probes a property of a script or a properties file, in the text that
// the editor has. It ends with ErrStale if that changes.
func (w *Workspace) Speculate(ctx context.Context, path, name string, request speculate.Request) (speculate.Reply, error) {
	script := scriptOf(path)
	w.mu.Lock()
	engine, runs, read := w.engine, w.families[script].runs, reader(w.read)
	subjects := read.subjects(script)
	if isProps(path) {
		subjects = []Subject{read.subject(script, path)}
	}
	w.mu.Unlock()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	for _, r := range runs {
		if slices.ContainsFunc(subjects, r.subject.sameTexts) {
			defer context.AfterFunc(r.ctx, func() { cancel(ErrStale) })()
		}
	}
	reply, err := engine.Speculate(ctx, subjects, name, request)
	return reply, cmp.Or(context.Cause(ctx), err)
}
