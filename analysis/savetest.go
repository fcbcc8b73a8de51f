package analysis

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/numprove/numprove/analysis/specs"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// SavedTest adds an example to the tests that `numscript test` runs.
type SavedTest struct {
	source.Fix
	// Creates is set if the file does not exist yet.
	Creates bool
	// Version is nil if the file is not open.
	Version *int32
	// Refusal says why there are no edits.
	Refusal error
}

// IsTests reports whether a path is named like a script's official tests.
func IsTests(path string) bool { return strings.HasSuffix(path, specs.Extension) }

// SavedTests gives one for each example that is known and touches a span.
func (w *Workspace) SavedTests(snapshot *Snapshot, span source.Span) []SavedTest {
	var tests []SavedTest
	for _, r := range snapshot.runs {
		report, _ := r.report()
		for _, verdict := range report.Verdicts {
			if verdict.Example != nil && touches(verdict.placeIn(span.File.Path), span) && isTestable(verdict) {
				tests = append(tests, w.savedTest(verdict.unit.script, verdict))
			}
		}
	}
	return tests
}

// isTestable reports whether the example is one run of a script that has a file of its own.
func isTestable(v Verdict) bool {
	return ofScript(v) && !ir.IsPath(v.unit.script.file.Path) && !schema.IsPath(v.unit.script.file.Path)
}

func (w *Workspace) savedTest(m *member, verdict Verdict) SavedTest {
	var test SavedTest
	test.Title = fmt.Sprintf("Save as a test: the %s for %s", verdict.Status, verdict.Name)
	path := m.file.Path + specs.Extension
	w.mu.Lock()
	file, err := w.read(path)
	if open, ok := w.documents[path]; ok {
		test.Version = &open.version
	}
	w.mu.Unlock()
	if test.Creates = errors.Is(err, fs.ErrNotExist); test.Creates {
		file, err = source.NewFile(path, ""), nil
	}
	if err == nil {
		test.Edits, err = specs.Add(file, fmt.Sprintf("%s for %s", verdict.Status, verdict.Name), m.program.Script, verdict.Example.Input)
	}
	if err != nil {
		test.Refusal = fmt.Errorf("cannot add to %s: %w", filepath.Base(path), err)
	}
	return test
}
