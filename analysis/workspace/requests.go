package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/diff"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/specs"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/speculate"
	"github.com/numprove/numprove/source"
)

// Subjects gives the texts that the document is checked with. It waits for nothing.
func (s *Snapshot) Subjects() (subjects []project.Subject) {
	for _, r := range s.runs {
		subjects = append(subjects, r.subject)
	}
	return subjects
}

// Related adds to the subjects the others that are about one of their
// scripts: those that are open, beside the script or near it on disk.
func (s *Snapshot) Related() []project.Subject {
	subjects, read, near := s.Subjects(), project.Reader(s.files.Read), listings{}
	for _, own := range s.Subjects() {
		for _, path := range slices.DeleteFunc(own.Paths(), project.IsProps) {
			var found []project.Subject
			for _, r := range involving(s.all, path) {
				found = append(found, r.subject)
			}
			for _, main := range append(near.importers(read, path), path) {
				found = append(found, s.service().Projects.Subjects(main)...)
			}
			for _, other := range found {
				if slices.Contains(other.Paths(), path) && !slices.ContainsFunc(subjects, other.SameTexts) {
					subjects = append(subjects, other)
				}
			}
		}
	}
	return subjects
}

// Diff compares an earlier text with the document, under the assumptions beside it.
// With two properties files, it must be equal under each.
func (s *Snapshot) Diff(ctx context.Context, oldText string) (outcome diff.Outcome, err error) {
	// The name tells the old text's errors from the new one's.
	old := source.NewFile(filepath.Join(filepath.Dir(s.Path), "(old) "+filepath.Base(s.Path)), oldText)
	script, err := s.files.Read(s.Path)
	if err != nil {
		return nil, err
	}
	for _, subject := range s.service().Projects.Subjects(s.Path) {
		if subject.Unreadable != "" {
			return nil, errors.New(subject.Unreadable)
		}
		versions := [2]diff.Version{{Path: s.Path, File: old, Config: subject.Config}, {Path: s.Path, File: script, Config: subject.Config}}
		outcome, err = s.service().Compare(ctx, versions, diff.Options{Props: subject.Props})
		if err != nil || outcome.Grade() != engine.Passed {
			break
		}
	}
	return outcome, err
}

// LacksProperties reports whether the document is a script or schema that has no errors and no properties yet.
func (s *Snapshot) LacksProperties() bool {
	return project.IsHost(s.Path) && !slices.ContainsFunc(s.runs, func(r *run) bool {
		if !r.isLoaded() {
			return false
		}
		report := r.check.Peek()
		return hasText(report.Props) || report.Runtimes == nil || source.HasErrors(report.Problems)
	})
}

func hasText(file *source.File) bool { return file != nil && strings.TrimSpace(file.Text) != "" }

// StarterFile gives where starter properties would go: a new file, or one that is blank.
func (s *Snapshot) StarterFile() (file *source.File, isNew bool, err error) {
	for _, path := range project.Reader(s.files.Read).PropsBeside(s.Path) {
		if file, err = s.files.Read(path); err != nil || hasText(file) {
			return nil, false, fmt.Errorf("%s exists already", filepath.Base(path))
		}
	}
	if file != nil {
		return file, false, nil
	}
	return source.NewFile(s.Path+".props", ""), true, nil
}

// Infer gives the edit that writes starter properties.
func (s *Snapshot) Infer(ctx context.Context) (source.Fix, error) {
	file, isNew, err := s.StarterFile()
	if err != nil {
		return source.Fix{}, err
	}
	starter, err := s.service().Infer(ctx, s.Path)
	if err != nil {
		return source.Fix{}, err
	}
	return source.Fix{Edits: []source.Edit{{Span: file.Span(0, len(file.Text)), NewText: starter.Text}}, Creates: isNew}, nil
}

// Speculate probes a property of a script or a properties file. It ends with ErrStale if their text changes.
func (s *Snapshot) Speculate(ctx context.Context, name string, request speculate.Request) (speculate.Reply, error) {
	subjects := s.service().Projects.Subjects(s.Path)
	if project.IsProps(s.Path) {
		subjects = []project.Subject{s.service().Projects.Subject(project.MainOf(s.Path), s.Path)}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	for _, r := range s.runs {
		if slices.ContainsFunc(subjects, r.subject.SameTexts) {
			defer context.AfterFunc(r.ctx, func() { cancel(ErrStale) })()
		}
	}
	reply, err := s.service().Speculate(ctx, subjects, name, request)
	return reply, cmp.Or(context.Cause(ctx), err)
}

// SavedTest adds an example to the tests that `numscript test` runs.
type SavedTest struct {
	source.Fix
	// Refusal says why there are no edits.
	Refusal error
}

// SavedTests gives one for each example that is known and touches a span.
func (s *Snapshot) SavedTests(span source.Span) (tests []SavedTest) {
	for _, r := range s.runs {
		for _, verdict := range engine.All[*engine.Verdict](r.results()) {
			if verdict.Example == nil || verdict.IsInvariant || verdict.PlaceAt(span).File == nil {
				continue
			}
			// A test is one run of a script that has a file of its own, on the official module.
			if m := verdict.Unit.Script; m != nil && m.IsLone && !m.Program.Script.HasHoles && slices.Contains(verdict.Example.ReplayedBy, program.Official) {
				tests = append(tests, s.savedTest(m, *verdict))
			}
		}
	}
	return tests
}

func (s *Snapshot) savedTest(m *engine.Member, verdict engine.Verdict) SavedTest {
	var test SavedTest
	test.Title = fmt.Sprintf("Save as a test: the %s for %s", verdict.Status(), verdict.Name)
	path := m.File.Path + specs.Extension
	file, err := s.files.Read(path)
	test.Creates = errors.Is(err, fs.ErrNotExist)
	if test.Creates {
		file, err = source.NewFile(path, ""), nil
	}
	if err == nil {
		test.Edits, err = specs.Add(file, fmt.Sprintf("%s for %s", verdict.Status(), verdict.Name), m.Program.Script, verdict.Example.Input)
	}
	if err != nil {
		test.Refusal = fmt.Errorf("cannot add to %s: %w", filepath.Base(path), err)
	}
	return test
}
