package service

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// Request says what to do with the paths of a service.
type Request struct {
	project.Selection
	// UpdateBaseline accepts the present faults.
	UpdateBaseline bool
	// Suggest and Queries ask a proof for its fixes, and for the text of its queries.
	Suggest, Queries bool
}

// Run is a proof or an audit that is under way.
type Run struct {
	// Parts come in order. The last follows the writing of any baseline, and is not sent if the context ends.
	Parts <-chan Part
	// Targets says how far each file of a proof is.
	Targets []Progress
}

// Part is the results of one file or ledger, or with no Path those of the run as a whole.
type Part struct {
	*engine.Results
	Queries []engine.Query
}

// Progress may be read while it is counted.
type Progress struct {
	Properties, Decided atomic.Int64
	Finished            atomic.Bool
}

// runner is the work behind a Run.
type runner struct {
	Service
	Request
	ctx       context.Context
	parts     chan Part
	baselines *baseline.Run
	// grade is the worst so far.
	grade engine.Grade
}

func (s Service) newRunner(ctx context.Context, command baseline.Command, request Request) (*runner, error) {
	paths := s.Projects.Paths()
	if request.UpdateBaseline && (request.Inline != nil || slices.Contains(paths, "-")) {
		return nil, errors.New(
			"--update-baseline records only what is in files, so it takes neither --prop nor standard input",
		)
	}
	baselines := &baseline.Run{Command: command, Paths: paths, Update: request.UpdateBaseline}
	return &runner{Service: s, Request: request, ctx: ctx, parts: make(chan Part), baselines: baselines}, nil
}

// start does the work in the background, and then settles the baselines.
func (r *runner) start(work func()) <-chan Part {
	go func() {
		defer close(r.parts)
		if work(); r.ctx.Err() == nil {
			news, errs := r.baselines.Finish()
			r.say(append(news, problemsOf(errs...)...)...)
		}
	}()
	return r.parts
}

func (r *runner) send(part Part) {
	if r.ctx.Err() != nil {
		return
	}
	r.grade = max(r.grade, part.Grade())
	select {
	case r.parts <- part:
	case <-r.ctx.Done():
	}
}

// say sends what is about the run as a whole.
func (r *runner) say(problems ...source.Diagnostic) {
	if len(problems) > 0 {
		r.send(Part{Results: new(engine.Results).With(problems...)})
	}
}

// problemsOf leaves out the errors that are nil.
func problemsOf(errs ...error) (problems []source.Diagnostic) {
	for _, err := range errs {
		if err != nil {
			problems = append(problems, source.ProblemsOf(err)...)
		}
	}
	return problems
}
