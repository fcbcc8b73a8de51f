package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/specs"
	"github.com/numprove/numprove/source"
)

// SavedTest adds an example to the tests that `numscript test` runs.
type SavedTest struct {
	source.Fix
	// Creates is set if the file does not exist yet.
	Creates bool
	// Refusal says why there are no edits.
	Refusal error
}

// SavedTests gives one for each example that is known and touches a span.
func (s *Snapshot) SavedTests(span source.Span) []SavedTest {
	var tests []SavedTest
	for _, r := range s.runs {
		report, _ := r.report()
		for _, verdict := range report.Verdicts {
			if verdict.Example == nil || verdict.IsInvariant || !verdict.PlaceIn(span.File.Path).Touches(span) {
				continue
			}
			// A test is one run of a script that has a file of its own.
			if m := verdict.Unit.Script; m != nil && !m.IsIR && m.Template == nil {
				tests = append(tests, s.savedTest(m, verdict))
			}
		}
	}
	return tests
}

func (s *Snapshot) savedTest(m *engine.Member, verdict engine.Verdict) SavedTest {
	var test SavedTest
	test.Title = fmt.Sprintf("Save as a test: the %s for %s", verdict.Status(), verdict.Name)
	path := m.File.Path + specs.Extension
	file, err := s.files.read(path)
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
