package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
	"golang.org/x/text/unicode/norm"
)

// Baseline is one file of accepted faults, which need not exist. It is safe for concurrent use.
type Baseline struct {
	path, folder string
	// file is nil if there is none, or if unreadable says why.
	file       *source.File
	unreadable error

	parsing sync.Once
	entries []entry
	// allowed says how many faults of each identity are accepted.
	allowed map[string]int
	err     error
}

// Above gives the baseline of a file, or nil if no folder above it has a baseline or settings.
func Above(read project.Reader, path string) *Baseline {
	path = project.BaselineAbove(path, func(path string) bool {
		_, err := read(path)
		return !errors.Is(err, fs.ErrNotExist)
	})
	if path == "" {
		return nil
	}
	return open(read, path)
}

// open leaves the parsing until the baseline is used.
func open(read project.Reader, path string) *Baseline {
	b := &Baseline{path: path, folder: project.Absolute(filepath.Dir(path))}
	if b.file, b.unreadable = read(path); errors.Is(b.unreadable, fs.ErrNotExist) {
		b.unreadable = nil
	}
	return b
}

// SameText takes nil for no baseline.
func (b *Baseline) SameText(other *Baseline) bool {
	if b == nil || other == nil {
		return b == other
	}
	return b.path == other.path && fmt.Sprint(b.unreadable) == fmt.Sprint(other.unreadable) &&
		(b.file == other.file || b.file != nil && other.file != nil && b.file.Text == other.file.Text)
}

// load says why the baseline accepts nothing, if it is broken.
func (b *Baseline) load() error {
	b.parsing.Do(func() {
		if b.err = b.unreadable; b.file != nil {
			b.entries, b.err = parse(b.file)
		}
		// Two owners that list one finding still accept only one.
		b.allowed = map[string]int{}
		counts := map[[2]any]int{}
		for _, e := range b.entries {
			id := e.identity()
			counts[[2]any{e.owner(), id}]++
			b.allowed[id] = max(b.allowed[id], counts[[2]any{e.owner(), id}])
		}
	})
	return b.err
}

// Applied gives an editor's report with what is accepted marked, or with the baseline's error among its problems.
// The baseline may be nil.
func (b *Baseline) Applied(report engine.Report) engine.Report {
	if b == nil || b.file == nil && b.unreadable == nil {
		return report
	}
	if err := b.load(); err != nil {
		problem := source.Errorf(report.Top(), code, "nothing is accepted here: %v", err)
		if bad, ok := errors.AsType[source.BadInput](err); ok {
			problem.Message = "nothing is accepted here while " + project.BaselineName + " has an error"
			problem.Related = []source.Related{{Span: bad[0].Span, Message: bad[0].Message}}
		}
		report.Problems = append([]source.Diagnostic{problem}, report.Problems...)
		return report
	}
	b.marker(false).report(&report)
	if report.Audit != nil {
		report.Audit = new(*report.Audit)
		b.marker(false).audit(report.Audit)
	}
	return report
}

// relative spells a path as the file does. macOS may give an accent in a name as a character of its own.
func (b *Baseline) relative(path string) string {
	if below, err := filepath.Rel(b.folder, project.Absolute(path)); err == nil {
		path = below
	}
	return norm.NFC.String(filepath.ToSlash(path))
}
