// Package mutation holds a subject's properties against small changes to its scripts.
package mutate

import (
	"context"
	"fmt"
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/mutate"
	"github.com/numprove/numprove/source"
)

// Limit is the most mutants that one script may have.
const Limit = mutate.Limit

// Status is what became of a mutant.
type Status string

// The statuses. An Equivalent mutant is proved to differ at most in how it fails.
const (
	Noticed    Status = "noticed"
	Unnoticed  Status = "unnoticed"
	Equivalent Status = "equivalent"
	Undecided  Status = "undecided"
)

// Mutant is a small change to a script, with what the properties made of it.
type Mutant struct {
	mutate.Mutant
	// Script names the script if it is one of several.
	Script string
	Status Status
	// Result has the Example of an Unnoticed mutant, whose steps are the
	// original and the mutant, and the Reason of an Undecided one.
	Result prover.Result

	member *engine.Member
}

// Mutation says how well a subject's properties watch its scripts.
type Mutation struct {
	Path string
	// Problems are about the texts, and say why if there are no Mutants.
	Problems []source.Diagnostic
	Mutants  []Mutant
	Grade    engine.Grade
}

// Count gives how many mutants met a status.
func (mutation *Mutation) Count(status Status) (count int) {
	for i := range mutation.Mutants {
		if mutation.Mutants[i].Status == status {
			count++
		}
	}
	return count
}

func (mutation *Mutation) complain(grade engine.Grade, span source.Span, code, message string) {
	severity := source.Warning
	if grade == engine.Refused {
		severity = source.Error
	}
	mutation.Grade = max(mutation.Grade, grade)
	mutation.Problems = append(mutation.Problems, source.Diagnostic{Span: span, Severity: severity, Code: code, Message: message})
}

// Run proves a subject's properties and, if they pass, holds them against
// each mutant of its scripts. The only error is the end of ctx.
func Run(ctx context.Context, e *engine.Engine, subject project.Subject) (*Mutation, error) {
	c, mutation := e.Load(subject), &Mutation{Path: subject.Path()}
	mutants := mutation.mutantsOf(c)
	if mutation.Grade == engine.Refused || !mutation.passes(ctx, c) {
		return mutation, ctx.Err()
	}
	try := func(i int, solver *kernel.Solver) {
		mutants[i].Status, mutants[i].Result = mutants[i].try(ctx, c, solver)
	}
	for i, err := range e.Each(ctx, len(mutants), try) {
		if err != nil {
			mutants[i].Status, mutants[i].Result.Doubt = Undecided, search.Doubt{Cause: search.ToolBug, Reason: err.Error()}
		}
	}
	mutation.Mutants = slices.DeleteFunc(mutants, func(m Mutant) bool { return m.Status == "" })
	for _, m := range mutation.Mutants {
		if m.Status == Unnoticed || m.Status == Undecided {
			mutation.Grade = max(mutation.Grade, engine.Verdict{Result: m.Result}.Grade())
		}
	}
	if len(mutation.Mutants) == 0 && mutation.Grade == engine.Passed {
		mutation.complain(engine.Inconclusive, source.Span{}, "no-mutants", mutation.Path+" has no statement to change")
	}
	return mutation, ctx.Err()
}

func (mutation *Mutation) mutantsOf(c *engine.Check) (mutants []Mutant) {
	for _, m := range c.Members {
		if m.Unit == nil {
			continue
		}
		if m.IsIR {
			mutation.complain(engine.Inconclusive, source.Span{}, "no-mutants", m.File.Path+" is IR, which is not mutated")
			continue
		}
		// The program's own tree may be of an earlier copy of the text.
		tree, _ := script.Parse(m.File)
		changes, ok := mutate.All(tree)
		if !ok {
			mutation.complain(engine.Refused, m.File.Line(0), script.CodeLimit, fmt.Sprintf("%s has more than %d mutants, which is the limit for one script", m.Name, mutate.Limit))
		}
		name := m.Name
		if c.IsLone(m.Unit) {
			name = ""
		}
		for _, change := range changes {
			mutants = append(mutants, Mutant{Mutant: change, Script: name, member: m})
		}
	}
	return mutants
}

// passes proves the properties, and says why if they cannot judge mutants.
func (mutation *Mutation) passes(ctx context.Context, c *engine.Check) bool {
	c.Prove(ctx, 0, func() {})
	report := c.Report()
	switch grade := report.Grade(); {
	case grade != engine.Passed:
		mutation.Problems = append(mutation.Problems, report.Diagnostics()...)
		if grade == engine.Failed {
			grade = engine.Refused
		}
		mutation.complain(grade, source.Span{}, "not-passing", mutation.Path+" was not mutated: its properties must pass `numprove prove` first")
	case len(report.Verdicts) == 0:
		mutation.complain(engine.Inconclusive, source.Span{}, "no-properties", mutation.Path+" was not mutated: it has no properties")
	default:
		mutation.Problems = append(mutation.Problems, report.Problems...)
		return true
	}
	return false
}
