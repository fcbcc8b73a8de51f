// Package diff compares two scripts.
package diff

import (
	"cmp"
	"context"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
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
	// OnlyInFailing is set when it is proved that they differ in nothing but how they fail.
	OnlyInFailing bool
}

// Assumed is an assumption that a comparison rests on.
type Assumed struct {
	Formula string `json:"formula"`
	// Only is "old" or "new" if it fits just that script.
	Only string `json:"only,omitempty"`
}

// Grade ranks the comparison.
func (c *Comparison) Grade() engine.Grade { return engine.Verdict{Result: c.Result}.Grade() }

// Label is "equal", "different", or the status that says why it is neither.
func (c *Comparison) Label() string {
	return cmp.Or(map[prover.Status]string{prover.Valid: "equal", prover.Counterexample: "different"}[c.Status()], string(c.Status()))
}

// Summary says what the comparison found.
func (c *Comparison) Summary() string {
	switch c.Status() {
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

// Files compares two scripts on disk, under the assumptions at propsPath unless it is empty.
func Files(ctx context.Context, e *engine.Engine, oldPath, newPath, propsPath string) (_ *Comparison, err error) {
	var files [3]*source.File
	for i, path := range []string{oldPath, newPath, propsPath} {
		if err == nil && (i < 2 || path != "") {
			files[i], err = project.ReadDisk(path)
		}
	}
	if err != nil {
		return nil, err
	}
	return Texts(ctx, e, [2]*source.File(files[:2]), files[2])
}

// Texts compares two scripts, under some assumptions unless they are nil.
func Texts(ctx context.Context, e *engine.Engine, scripts [2]*source.File, assumptions *source.File) (comparison *Comparison, err error) {
	err = e.Aside(ctx, 1, func(solver *kernel.Solver) (err error) {
		p := Pair{Solver: solver}
		if err = p.load(scripts, assumptions); err == nil {
			comparison, err = p.Compare(ctx)
		}
		return err
	})
	return comparison, err
}
