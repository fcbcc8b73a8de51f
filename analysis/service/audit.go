package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// Audit starts that of each ledger that has a file under the paths. They choose what is shown, and never what is
// assumed.
func (s Service) Audit(ctx context.Context, request Request) (*Run, error) {
	r, err := s.newRunner(ctx, baseline.Audit, request)
	if err != nil {
		return nil, err
	}
	return &Run{Parts: r.start(r.audit)}, nil
}

func (r *runner) audit() {
	if err := r.Engine.Start(); err != nil {
		r.say(problemsOf(err)...)
		return
	}
	found := r.Projects.Discover(project.Selection{})
	r.say(problemsOf(found.Errors...)...)
	var ledgers []*project.Ledger
	isShown, inTests := map[string]bool{}, map[project.ScriptID]bool{}
	for _, target := range found.Targets {
		subject := r.Projects.SubjectOf(target)
		if target.IsTest {
			_, entries := subject.Host()
			for _, entry := range entries {
				inTests[entry.ID()] = true
			}
			continue
		}
		for _, path := range append(subject.Paths(), subject.Main) {
			isShown[project.Absolute(path)] = true
		}
		for _, l := range r.Projects.LedgersOf(subject) {
			if !slices.ContainsFunc(ledgers, l.Is) {
				ledgers = append(ledgers, l)
			}
		}
	}
	for _, l := range worthShowing(ledgers) {
		results := r.Engine.Audit(r.ctx, l, &engine.Claim{})
		if results == nil {
			return
		}
		results.InTests = len(inTests)
		results.Show(func(path string) bool {
			isAbove := func(given string) bool { return project.IsBelow(given, path) }
			return isShown[project.Absolute(path)] || slices.ContainsFunc(r.Projects.Paths(), isAbove)
		})
		r.baselines.Mark(results)
		r.send(Part{Results: results})
	}
	if ledgers == nil && found.Errors == nil {
		r.say(nothingToAudit(len(inTests), len(found.Excluded)))
	}
}

// worthShowing leaves out a file with no script that was read, if another ledger lists its scripts already.
func worthShowing(ledgers []*project.Ledger) []*project.Ledger {
	isListed := map[project.ScriptID]bool{}
	list := func(l *project.Ledger) (isNews bool) {
		for _, entry := range l.Inventory() {
			isNews, isListed[entry.ID()] = isNews || !isListed[entry.ID()], true
		}
		return isNews
	}
	for _, l := range ledgers {
		if !l.IsBlank() {
			list(l)
		}
	}
	return slices.DeleteFunc(slices.Clone(ledgers), func(l *project.Ledger) bool { return l.IsBlank() && !list(l) })
}

func nothingToAudit(inTests, excluded int) source.Diagnostic {
	const message = "there is no script or schema to audit"
	if inTests+excluded == 0 {
		return source.ProblemsOf(errors.New(message))[0]
	}
	return source.Diagnostic{
		Severity: source.Warning, Code: engine.CodeNothingToCheck,
		Message: fmt.Sprintf("%s, apart from %d in tests and fixtures and %d excluded", message, inTests, excluded),
	}
}
