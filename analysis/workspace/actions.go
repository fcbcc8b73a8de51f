package workspace

import (
	"context"
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// Action is a fix with the diagnostic that it answers, if there is one.
type Action struct {
	source.Fix
	Diagnostic source.Diagnostic
}

// Actions gives the fixes for what touches a span of the document, repairs first.
// If there is none yet it waits for the proofs and then the audit, which may bring some.
func (s *Snapshot) Actions(ctx context.Context, span source.Span) ([]Action, error) {
	var repairs, weakeners, silencers []Action
	var known []project.Subject
	for _, r := range s.all {
		if r.isLoaded() {
			known = append(known, r.check.Peek().Subject)
		} else {
			known = append(known, r.subject)
		}
	}
	for _, r := range s.runs {
		// Most requests are far from any fault, and need read nothing.
		others := sync.OnceValue(func() []project.Subject { return s.service().Others(r.subject, known...) })
		stages := []func() error{
			func() error { return r.await(ctx, r.loaded) },
			func() error { return r.await(ctx, r.finished) },
			func() error { return r.awaitAudits(ctx, s.survey) },
		}
		for _, await := range stages {
			if err := await(); err != nil {
				return nil, err
			}
			found, err := r.actions(ctx, span, others)
			if err != nil {
				return nil, err
			}
			for _, action := range found {
				actions := &repairs
				if action.Silences {
					actions = &silencers
				} else if action.Weakens {
					actions = &weakeners
				}
				if !slices.ContainsFunc(*actions, action.sameEdits) {
					*actions = append(*actions, action)
				}
			}
			if len(found) > 0 {
				break
			}
		}
	}
	return slices.Concat(repairs, weakeners, silencers), nil
}

func (a Action) sameEdits(other Action) bool {
	return slices.EqualFunc(a.Edits, other.Edits, func(a, b source.Edit) bool {
		return a.Span.Is(b.Span) && a.NewText == b.NewText
	})
}

func (r *run) actions(
	ctx context.Context,
	span source.Span,
	others func() []project.Subject,
) (actions []Action, err error) {
	answer := func(problem source.Diagnostic, fixes []source.Fix) {
		for _, each := range fixes {
			actions = append(actions, Action{each, problem})
		}
	}
	results := r.results()
	for _, problem := range engine.All[*engine.Problem](results) {
		if problem.Span.Touches(span) {
			answer(problem.Diagnostic, problem.Fixes)
		}
	}
	for _, f := range engine.All[*engine.Finding](results) {
		if f.Silenced == "" && f.Diagnostic().Span.Touches(span) {
			answer(f.Diagnostic(), f.PlacedFixes())
		}
	}
	audits, _ := r.audited()
	for _, a := range audits {
		for _, f := range a.ledgerFindings() {
			if !f.Diagnostic().Span.Touches(span) {
				continue
			}
			key := [3]any{f.Span, f.Message, a.auditRun}
			checked, err := r.searchOnce(ctx, key, others(), func(ctx context.Context) ([]source.Fix, error) {
				return fix.ForFinding(ctx, a.engine, a.results, *f, others()...)
			})
			if err != nil {
				return nil, err
			}
			answer(f.Diagnostic(), slices.Concat(checked, f.PlacedFixes()))
		}
	}
	answer(source.Diagnostic{}, fix.PasteInferred(r.check.Peek(), span))
	for _, verdict := range engine.All[*engine.Verdict](results) {
		diagnostics := verdict.OwnDiagnostics()
		if verdict.Grade() == engine.Refused || diagnostics == nil || verdict.PlaceAt(span).File == nil {
			continue
		}
		key := [3]any{verdict.Property, verdict.Unit}
		fixes, err := r.searchOnce(ctx, key, others(), func(ctx context.Context) ([]source.Fix, error) {
			return fix.Find(ctx, r.check, *verdict, others()...)
		})
		if err != nil {
			return nil, err
		}
		for _, each := range fixes {
			// Away from the property, the title must say which one it changes.
			if verdict.Property.File.Path != span.File.Path {
				each.Title += " (for " + verdict.Name + ")"
			}
			answer(within(span.File.Path, diagnostics)[0], []source.Fix{each})
		}
	}
	return actions, nil
}
