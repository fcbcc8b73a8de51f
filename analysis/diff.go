package analysis

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// Comparison says whether two scripts do the same. It is Valid if they do.
type Comparison struct {
	// Old and New are the paths.
	Old, New string
	Runtime  string
	Assumed  []Assumed
	prover.Result

	// how completes "they differ ..." for a Counterexample.
	how string
	// onlyInFailing is set when it is proved that they differ in nothing but how they fail.
	onlyInFailing bool
}

// Assumed is an assumption that a comparison rests on.
type Assumed struct {
	Formula string `json:"formula"`
	// Only is "old" or "new" if it fits just that script.
	Only string `json:"only,omitempty"`
}

// Grade ranks the comparison.
func (c *Comparison) Grade() Grade { return Verdict{Result: c.Result}.Grade() }

// Label is "equal", "different", or the status that says why it is neither.
func (c *Comparison) Label() string {
	return cmp.Or(map[prover.Status]string{prover.Valid: "equal", prover.Counterexample: "different"}[c.Status], string(c.Status))
}

// Summary says what the comparison found.
func (c *Comparison) Summary() string {
	switch c.Status {
	case prover.Valid:
		inputs := "every input"
		if len(c.Assumed) > 0 {
			inputs += " that meets the assumptions"
		}
		return "The scripts are equal: they give the same outcome, totals and metadata on " + inputs + "."
	case prover.Counterexample:
		return "The scripts differ " + c.how
	}
	return "Whether the scripts are equal is not known: " + strings.TrimSuffix(c.Reason, ".") + "."
}

// Diff compares two scripts on disk, under the assumptions at propsPath unless it is empty.
func (e *Engine) Diff(ctx context.Context, oldPath, newPath, propsPath string) (*Comparison, error) {
	var files [3]*source.File
	for i, path := range []string{oldPath, newPath, propsPath} {
		if i == 2 && path == "" {
			break
		}
		var err error
		if files[i], err = readDisk(path); err != nil {
			return nil, errors.New(cannotRead(path, err))
		}
	}
	return e.diff(ctx, [2]*source.File{files[0], files[1]}, files[2])
}

// Diff compares an older text with the script that the editor has, under the
// assumptions beside it. With two properties files, it must be equal under each.
func (w *Workspace) Diff(ctx context.Context, path, oldText string) (comparison *Comparison, err error) {
	w.mu.Lock()
	engine, read := w.engine, reader(w.read)
	script, err := read(path)
	var assumptions []*source.File
	for _, beside := range read.propsBeside(path) {
		if err == nil {
			var file *source.File
			file, err = read(beside)
			assumptions, path = append(assumptions, file), beside
		}
	}
	w.mu.Unlock()
	if err != nil {
		return nil, errors.New(cannotRead(path, err))
	}
	if assumptions == nil {
		assumptions = []*source.File{nil}
	}
	// The name tells the old text's errors from the new one's, and keeps the extension.
	old := source.NewFile(filepath.Join(filepath.Dir(script.Path), "(old) "+filepath.Base(script.Path)), oldText)
	for _, file := range assumptions {
		if comparison, err = engine.diff(ctx, [2]*source.File{old, script}, file); err != nil || comparison.Status != prover.Valid {
			break
		}
	}
	return comparison, err
}

func (e *Engine) diff(ctx context.Context, scripts [2]*source.File, assumptions *source.File) (comparison *Comparison, err error) {
	if !e.searches.enter(ctx, 1) {
		return nil, ctx.Err()
	}
	defer e.searches.leave()
	crash := contain(func() {
		var p pair
		if err = p.load(scripts, assumptions); err != nil {
			return
		}
		if p.prover, err = e.start(&e.searches); err == nil {
			comparison, err = p.compare(ctx)
		}
	})
	return comparison, cmp.Or(ctx.Err(), crash, err)
}
