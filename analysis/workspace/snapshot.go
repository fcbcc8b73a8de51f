package workspace

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// ErrStale says that the text changed before there was an answer.
var ErrStale = errors.New("the text has changed")

// Snapshot is one version of a document and of all other files. A request reads none but through it.
type Snapshot struct {
	Path   string
	File   *source.File
	engine *engine.Engine
	family
	// all has the runs of the families that share a file with this one.
	all []*run
}

// Action is a fix with the diagnostic that it answers, if there is one.
type Action struct {
	source.Fix
	Diagnostic source.Diagnostic
}

// Version is nil for a file that is not open.
func (s *Snapshot) Version(path string) *int32 {
	if open, ok := s.files.documents[path]; ok {
		return &open.version
	}
	return nil
}

// paths lists the family's files, its script last, and says if its proofs are done, and its audit.
// It is not ready until all are loaded.
func (s *Snapshot) paths() (paths []string, done, audited, ready bool) {
	done, audited = true, true
	for _, r := range s.runs {
		report, ok := r.report()
		if !ok {
			return nil, false, false, false
		}
		done, audited = done && report.Done, audited && report.Audit != nil
		if !report.Foreign || report.Props != nil {
			own := report.Paths()
			paths = append(slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(own, path) }), own...)
		}
	}
	return paths, done, audited, true
}

// state merges what all the runs say about a file.
func (s *Snapshot) state(path string) FileState {
	state := FileState{Path: path, Version: s.Version(path), Versions: map[string]*int32{path: s.Version(path)}, Done: true, Audited: true}
	var scripts []string
	for _, r := range involving(s.all, path) {
		report, _ := r.report()
		state.Done, state.Audited = state.Done && report.Done, state.Audited && report.Audit != nil
		if report.Foreign && report.Props == nil {
			continue
		}
		state.Diagnostics = source.Merged(state.Diagnostics, within(path, report.Diagnostics()))
		if report.Props != nil && report.Props.Path == path {
			// Through links, one file may be about several scripts, or about one by two paths.
			if !slices.Contains(scripts, report.Path()) {
				if scripts = append(scripts, report.Path()); state.Verdicts == nil && report.Unchecked == nil {
					state.Verdicts = report.Verdicts
				} else {
					state.Verdicts = slices.Concat(state.Verdicts, report.Verdicts, report.Unchecked)
				}
			}
			for _, read := range report.Paths() {
				state.Versions[read] = s.Version(read)
			}
		}
	}
	return state
}

func involving(runs []*run, path string) []*run {
	return slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return !slices.Contains(r.subject.Paths(), path) })
}

func within(path string, diagnostics []source.Diagnostic) []source.Diagnostic {
	return slices.DeleteFunc(slices.Clone(diagnostics), func(d source.Diagnostic) bool {
		return d.Span.File == nil || d.Span.File.Path != path
	})
}

// Actions gives the fixes for what touches a span of the document, repairs first.
// If there is none yet it waits for the proofs, which may bring some.
func (s *Snapshot) Actions(ctx context.Context, span source.Span) ([]Action, error) {
	var repairs, weakeners, silencers []Action
	var known []project.Subject
	for _, r := range s.all {
		known = append(known, r.subject)
	}
	for _, r := range s.runs {
		// Most requests are far from any fault, and need read nothing.
		others := sync.OnceValue(func() []project.Subject { return project.Reader(s.files.read).Others(r.subject, known...) })
		for _, stage := range []chan struct{}{r.loaded, r.finished, r.audited} {
			if err := r.await(ctx, stage); err != nil {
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
	return slices.EqualFunc(a.Edits, other.Edits, func(a, b source.Edit) bool { return a.Span.Is(b.Span) && a.NewText == b.NewText })
}

func (r *run) actions(ctx context.Context, span source.Span, others func() []project.Subject) ([]Action, error) {
	report, _ := r.report()
	var actions []Action
	problems := report.Problems
	for _, f := range report.Findings {
		if problem := f.Diagnostic(); problem.Span.Touches(span) {
			checked, err := r.searchOnce(ctx, [2]any{f.Span, f.Message}, others(), func(ctx context.Context) ([]source.Fix, error) {
				return fix.ForFinding(ctx, r.check, f, others()...)
			})
			if err != nil {
				return nil, err
			}
			problem.Fixes = slices.Concat(checked, f.PlacedFixes())
			problems = append(slices.Clip(problems), problem)
		}
	}
	for _, problem := range problems {
		if problem.Span.Touches(span) {
			for _, each := range problem.Fixes {
				actions = append(actions, Action{each, problem})
			}
		}
	}
	for _, pasted := range fix.PasteInferred(report, span) {
		actions = append(actions, Action{Fix: pasted})
	}
	for _, verdict := range report.Verdicts {
		if verdict.Grade() != engine.Failed && verdict.Status() != prover.Unknown || verdict.PlaceAt(span).File == nil {
			continue
		}
		fixes, err := r.searchOnce(ctx, [2]any{verdict.Property, verdict.Unit}, others(), func(ctx context.Context) ([]source.Fix, error) {
			return fix.Find(ctx, r.check, verdict, others()...)
		})
		if err != nil {
			return nil, err
		}
		for _, each := range fixes {
			// Away from the property, the title must say which one it changes.
			if verdict.Property.File.Path != span.File.Path {
				each.Title += " (for " + verdict.Name + ")"
			}
			actions = append(actions, Action{each, within(span.File.Path, verdict.Diagnostics())[0]})
		}
	}
	return actions, nil
}

// Audit gives that of the document's ledger, or nil if there is none, or with no waiting none yet.
func (s *Snapshot) Audit(ctx context.Context, wait bool) (*engine.Audit, error) {
	for _, r := range s.runs {
		// A script that other properties bring in has a ledger of its own.
		if r.subject.Path() != s.Path && !project.IsProps(s.Path) {
			continue
		}
		if wait {
			if err := r.await(ctx, r.audited); err != nil {
				return nil, err
			}
		}
		if report, _ := r.report(); !report.Foreign {
			return report.Audit, nil
		}
	}
	return nil, nil
}

// Format gives the edits that lay the document out. It has none unless it is
// a properties file without syntax errors.
func (s *Snapshot) Format() []source.Edit {
	if !project.IsProps(s.File.Path) {
		return nil
	}
	edits, _ := props.Format(s.File) // The errors are published already.
	return edits
}
