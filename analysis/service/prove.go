package service

import (
	"context"
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// lookahead is how many targets for each job may be under way, or waiting for an earlier one to be taken.
const lookahead = 16

var noProperties = source.Diagnostic{
	Severity: source.Warning,
	Code:     engine.CodeNothingToCheck,
	Message:  "no properties found: write them in x.num.props beside x.num, or x.ts.props beside x.ts, or give one with --prop",
}

// Prove starts the proofs of all that is under the paths. End ctx to stop them.
func (s Service) Prove(ctx context.Context, request Request) (*Run, error) {
	r, err := s.newRunner(ctx, baseline.Prove, request)
	if err != nil {
		return nil, err
	}
	found := s.Projects.Discover(request.Selection)
	run := &Run{Targets: make([]Progress, len(found.Targets))}
	run.Parts = r.start(func() {
		r.say(problemsOf(append([]error{s.Engine.Start()}, found.Errors...)...)...)
		hasProperties := false
		for pending := range r.inOrder(found.Targets, run.Targets) {
			part := <-pending
			isChecked := func(v *engine.Verdict) bool { return v.StoppedAt == "" }
			hasProperties = hasProperties || slices.ContainsFunc(engine.All[*engine.Verdict](part.Results), isChecked)
			r.send(part)
		}
		if found.Excluded != nil {
			r.send(Part{Results: engine.Listing(found.Excluded)})
		}
		if !hasProperties && r.grade == engine.Passed {
			r.say(noProperties)
		}
	})
	return run, nil
}

// inOrder proves many targets at once, the earlier ones first.
func (r *runner) inOrder(targets []project.Target, progress []Progress) <-chan chan Part {
	pending := make(chan chan Part, lookahead*r.Engine.Jobs())
	go func() {
		defer close(pending)
		for i := 0; i < len(targets) && r.ctx.Err() == nil; i++ {
			result := make(chan Part, 1)
			pending <- result
			go func() { result <- r.prove(targets[i], -i, &progress[i]) }()
		}
	}()
	return pending
}

func (r *runner) prove(target project.Target, priority int, progress *Progress) (part Part) {
	defer progress.Finished.Store(true)
	check := r.Load(r.Projects.SubjectOf(target))
	progress.Properties.Store(int64(len(check.Peek().Verdicts)))
	check.Prove(r.ctx, priority, func() { progress.Decided.Add(1) })
	part.Results = check.Results()
	r.baselines.Mark(part.Results)
	var errs []error
	if r.Queries {
		queries, err := check.Queries(r.ctx)
		part.Queries, errs = queries, append(errs, err)
	}
	if r.Suggest {
		// Finding these walks the project, which a run that passes is spared.
		others := sync.OnceValue(func() []project.Subject { return r.Others(part.Subject) })
		for _, verdict := range engine.All[*engine.Verdict](part.Results) {
			if !verdict.Accepted && verdict.Grade() != engine.Passed {
				fixes, err := fix.Find(r.ctx, check, *verdict, others()...)
				verdict.Fixes, errs = fixes, append(errs, err)
			}
		}
	}
	part.With(problemsOf(errs...)...)
	return part
}

// Others gives the subjects that a fix of a subject's scripts must spare: those beside each script, and some that are
// known.
func (s Service) Others(subject project.Subject, known ...project.Subject) []project.Subject {
	others := s.Projects.Others(subject, known...)
	for i, other := range others {
		if other.Ledger == nil {
			others[i] = s.Projects.Surrounded(other)
		}
	}
	return others
}
