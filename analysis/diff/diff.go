// Package diff compares two scripts.
package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// Comparison says whether two scripts do the same. It is Valid if they do.
type Comparison struct {
	// Old and New are the paths.
	Old, New string
	Runtimes []props.Runtime
	Assumed  []Assumed
	prover.Result

	// how completes "they differ ..." for a Counterexample.
	how string
	// lost says which ledger the rewrite has left, if any.
	lost string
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
		if c.lost != "" {
			return c.lost + " On " + checks.Listed(c.Runtimes) + ", the scripts are equal on " + inputs + "."
		}
		return "The scripts are equal: they give the same outcome, totals and metadata on " + inputs + "."
	case prover.Counterexample:
		if !c.Split.IsEven() {
			return "On " + checks.Listed(c.Split.Met) + ", the scripts differ " + c.how
		}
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
	config, err := project.Reader(project.ReadDisk).ConfigAbove(newPath)
	if err != nil {
		return nil, err
	}
	return Texts(ctx, e, [2]*source.File(files[:2]), files[2], config)
}

// Texts compares two scripts, under some assumptions and settings unless they are nil.
func Texts(ctx context.Context, e *engine.Engine, scripts [2]*source.File, assumptions, config *source.File) (comparison *Comparison, err error) {
	err = e.Aside(ctx, 1, func(solver *kernel.Solver) (err error) {
		p := Pair{Solver: solver}
		if err = p.load(scripts, assumptions, e.Chosen, project.ParseConfig(config)); err == nil {
			comparison, err = p.Compare(ctx)
		}
		return err
	})
	return comparison, err
}

func (p *Pair) Compare(ctx context.Context) (*Comparison, error) {
	lost := p.lost()
	p.shareRuntimes()
	result, err := prover.Compare(ctx, p.Solver, p.Programs, p.Specs)
	if err != nil {
		return nil, err
	}
	c := &Comparison{Old: p.paths[0], New: p.paths[1], Runtimes: engine.InOrder(p.Programs[0].Runtimes, p.Programs[1].Runtimes), Assumed: p.assumed, Result: result, lost: lost}
	switch {
	case result.Status() == prover.Counterexample && BothFail(result.Example):
		p.beyondFailures(ctx, c)
	case result.Status() == prover.Counterexample:
		c.show(result)
	}
	return c, nil
}

// show makes a counterexample the comparison's result.
func (c *Comparison) show(result prover.Result) {
	steps := result.Example.Steps
	c.Result, c.how = result, "in "+replay.Difference(steps[0].Outcome, steps[1].Outcome)+"."
}

func BothFail(example *explain.Example) bool {
	return example.Steps[0].Outcome.Failure != nil && example.Steps[1].Outcome.Failure != nil
}

// beyondFailures looks for a difference where either script succeeds, since
// that matters more than one in how they fail, and says so if there is none.
func (p *Pair) beyondFailures(ctx context.Context, c *Comparison) {
	how, proved := "only in how they fail: they succeed on the same inputs, and then do the same.", true
	for i := range p.Specs {
		specs, succeeding := p.Specs, *p.Specs[i]
		succeeding.Assumptions = append(slices.Clip(succeeding.Assumptions), &props.Assumption{Formula: props.Success.Of()})
		specs[i] = &succeeding
		// The only error left is that this script never succeeds.
		result, err := prover.Compare(ctx, p.Solver, p.Programs, specs)
		if result.Status() == prover.Counterexample {
			c.show(result)
			return
		}
		if err == nil && result.Status() != prover.Valid {
			how, proved = "in how they fail. Whether they differ otherwise is not known: "+result.Reason+".", false
		}
	}
	c.how, c.OnlyInFailing, c.Example.Note = how, proved, "They differ "+how
}
