// Package diff compares two scripts, or those of two files.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

// Comparison says whether two scripts do the same. They do if it is Valid, and whoever
// could call the old one can call the new one in the same way.
type Comparison struct {
	// Old and New are the paths.
	Old, New string
	Runtimes []props.Runtime
	Assumed  []Assumed
	// Balances says that nothing else was compared.
	Balances bool
	prover.Result
	// Renamed is set when it is proved that they are equal but for the names of these variables.
	Renamed []Renaming

	// added are the variables that only the new script takes.
	added []string
	// moved says which runtimes were chosen for each, if not the same.
	moved string
	// how completes "they differ ..." for a Counterexample.
	how string
	// lost says which runtime runs only the old script, if any.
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
func (c *Comparison) Grade() engine.Grade {
	if !c.IsFault() && (c.lost != "" || c.added != nil) {
		return engine.Failed
	}
	return engine.Verdict{Result: c.Result}.Grade()
}

// Label is Equal, Different, or the status that says why it is neither.
func (c *Comparison) Label() string {
	return cmp.Or(map[engine.Grade]string{engine.Passed: Equal, engine.Failed: Different}[c.Grade()], string(c.Status()))
}

// Summary says what the comparison found.
func (c *Comparison) Summary() string {
	sentences := []string{c.moved, c.lost, "", c.verdict()}
	if c.added != nil && c.Renamed == nil {
		sentences[2] = "Callers must now also give " + strings.Join(c.added, ", ") + "."
	}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

func (c *Comparison) verdict() string {
	inputs, same := "every input", "give the same outcome, totals and metadata"
	if len(c.Assumed) > 0 {
		inputs += " that meets the assumptions"
	}
	if c.Balances {
		same = "leave the same balances"
	}
	switch {
	case c.Renamed != nil:
		var changes []string
		for _, each := range c.Renamed {
			changes = append(changes, "$"+each.Old+" is now $"+each.New)
		}
		return "The scripts differ only in that " + strings.Join(changes, " and ") + ". Once callers follow, they " + same + " on " + inputs + "."
	case c.Status() == prover.Valid && c.lost != "":
		return "On " + checks.Listed(c.Runtimes) + ", the scripts " + same + " on " + inputs + "."
	case c.Status() == prover.Valid && c.added != nil:
		return "Once they do, the scripts " + same + " on " + inputs + "."
	case c.Status() == prover.Valid && c.Balances:
		return "The scripts " + same + " on " + inputs + ". Failures, routes and metadata were not compared."
	case c.Status() == prover.Valid:
		return "The scripts are equal: they " + same + " on " + inputs + "."
	case c.Status() == prover.Counterexample && !c.Split.IsEven():
		return "On " + checks.Listed(c.Split.Met) + ", the scripts differ " + c.how
	case c.Status() == prover.Counterexample:
		return "The scripts differ " + c.how
	}
	return "Whether the scripts are equal is not known: " + strings.TrimSuffix(c.Reason, ".") + "."
}

// Options say how to compare.
type Options struct {
	// Props has the assumptions, and may be nil.
	Props *source.File
	// Balances leaves out all but the final balances.
	Balances bool
}

// Scripts compares two files that are one script each.
func Scripts(ctx context.Context, e *engine.Engine, versions [2]Version, options Options) (comparison *Comparison, err error) {
	file, problems := options.parse()
	var scripts [2]placed
	for i, version := range versions {
		side := open(version)
		if len(side.Scripts) != 1 || side.Scripts[0].File == nil {
			return nil, fmt.Errorf("%s is not a script (.num or .ir)", version.File.Path)
		}
		scripts[i], problems = placed{side.Scripts[0], side}, source.Merged(problems, side.config.Problems)
	}
	p, more := newPair(scripts, e.Chosen, file, options)
	p.alone = true
	if problems = slices.Concat(problems, more[0], more[1]); source.HasErrors(problems) {
		return nil, source.Errors(problems)
	} else if err := checkNames(file, p.isNamed); err != nil {
		return nil, err
	} else if err := p.fit(file); err != nil {
		return nil, err
	}
	err = e.Aside(ctx, 1, func(solver *kernel.Solver) (err error) {
		p.Solver = solver
		comparison, err = p.compareForCallers(ctx)
		return err
	})
	return comparison, err
}

// Compare takes no notice of what the variables are called, or of a runtime that runs only one script.
func (p *Pair) Compare(ctx context.Context) (*Comparison, error) {
	c := &Comparison{Old: p.scripts[0].path(), New: p.scripts[1].path(), Assumed: p.assumed, Balances: p.like.Balances, moved: p.moved}
	if p.moved == "" {
		p.shareRuntimes()
	}
	result, err := prover.Compare(ctx, p.Solver, p.Programs, p.Specs, p.like)
	if err != nil {
		return nil, err
	}
	c.Runtimes, c.Result = engine.InOrder(p.Programs[0].Runtimes, p.Programs[1].Runtimes), result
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
	c.Result, c.how = result, strings.TrimPrefix(result.Example.Note, "They differ ")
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
		result, err := prover.Compare(ctx, p.Solver, p.Programs, specs, p.like)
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
