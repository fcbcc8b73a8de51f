package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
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
	// allowed says how many faults of each identity are accepted, by the text of their script.
	allowed map[string]map[string]int
	err     error
}

// Above gives the baseline of a file, or nil if it has none.
func Above(read project.Reader, path string) *Baseline {
	path = project.BaselineAbove(path, func(path string) bool {
		_, err := read(path)
		return !errors.Is(err, fs.ErrNotExist)
	})
	if path == "" {
		return nil
	}
	if b := open(read, path); b.file != nil || b.unreadable != nil {
		return b
	}
	return nil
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
		b.allowed = map[string]map[string]int{}
		counts := map[[3]any]int{}
		for _, e := range b.entries {
			id, listing := e.identity(), [3]any{e.owner(), e.identity(), e.Text}
			if counts[listing]++; b.allowed[id] == nil {
				b.allowed[id] = map[string]int{}
			}
			b.allowed[id][e.Text] = max(b.allowed[id][e.Text], counts[listing])
		}
	})
	return b.err
}

// allows says how many faults like one are accepted, if each stands for so many statements.
// An entry that knows the script's text takes in all that the text had. One that does not, takes one statement.
func (b *Baseline) allows(e entry, statements int) int {
	byText := b.allowed[e.identity()]
	if count, isUnsure := byText[""]; isUnsure && len(byText) == 1 {
		return count / statements
	}
	return byText[e.Text]
}

// Finder looks up the baselines of an editor's files, each once. It is safe for concurrent use.
type Finder struct {
	Read project.Reader

	mu       sync.Mutex
	byFolder map[string]*Baseline
}

// Above gives the baseline of a file, or nil if no folder above it has one.
func (f *Finder) Above(path string) *Baseline {
	f.mu.Lock()
	defer f.mu.Unlock()
	folder := filepath.Dir(path)
	if b, isKnown := f.byFolder[folder]; isKnown {
		return b
	}
	if f.byFolder == nil {
		f.byFolder = map[string]*Baseline{}
	}
	b := Above(f.Read, path)
	for _, known := range f.byFolder {
		if known.SameText(b) {
			b = known
		}
	}
	f.byFolder[folder] = b
	return b
}

// Mark notes what is accepted in an editor's results, and adds the error of their baseline if that is broken.
func Mark(results *engine.Results, above func(path string) *Baseline) {
	mark(results, above, false)
	if results.Ledger != nil {
		return
	}
	if b := above(results.Path); b != nil && b.load() != nil {
		problem := source.Errorf(results.Subject.Top(), code, "nothing is accepted here: %v", b.load())
		if bad, ok := errors.AsType[source.BadInput](b.load()); ok {
			problem.Message = "nothing is accepted here while " + project.BaselineName + " has an error"
			problem.Related = []source.Related{{Span: bad[0].Span, Message: bad[0].Message}}
		}
		results.List = slices.Insert(results.List, 0, engine.Result(&engine.Problem{Diagnostic: problem}))
	}
}

// relative spells a path as the file does. macOS may give an accent in a name as a character of its own.
func (b *Baseline) relative(path string) string {
	if below, err := filepath.Rel(b.folder, project.Absolute(path)); err == nil {
		path = below
	}
	return norm.NFC.String(filepath.ToSlash(path))
}
