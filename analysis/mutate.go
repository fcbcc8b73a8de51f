package analysis

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/script/mutate"
	"github.com/numprove/numprove/source"
)

// Fate is what became of a mutant.
type Fate string

// The fates. An Equivalent mutant is proved to differ at most in how it fails.
const (
	Noticed    Fate = "noticed"
	Unnoticed  Fate = "unnoticed"
	Equivalent Fate = "equivalent"
	Undecided  Fate = "undecided"
)

// Mutant is a small change to a script, with what the properties made of it.
type Mutant struct {
	mutate.Mutant
	// Script names the script if it is one of several.
	Script string
	Fate   Fate
	// Result has the Example of an Unnoticed mutant, whose steps are the
	// original and the mutant, and the Reason of an Undecided one.
	prover.Result

	member *member
}

// Mutation says how well a subject's properties watch its scripts.
type Mutation struct {
	Path string
	// Problems are about the texts, and say why if there are no Mutants.
	Problems []source.Diagnostic
	Mutants  []Mutant
	Grade    Grade
}

// Count gives how many mutants met a fate.
func (m *Mutation) Count(fate Fate) (count int) {
	for i := range m.Mutants {
		if m.Mutants[i].Fate == fate {
			count++
		}
	}
	return count
}

func (m *Mutation) complain(grade Grade, span source.Span, code, message string) {
	severity := source.Warning
	if grade == Refused {
		severity = source.Error
	}
	m.Grade = max(m.Grade, grade)
	m.Problems = append(m.Problems, source.Diagnostic{Span: span, Severity: severity, Code: code, Message: message})
}

// Mutate proves a subject's properties and, if they pass, holds them against
// each mutant of its scripts. The only error is the end of ctx.
func (e *Engine) Mutate(ctx context.Context, subject Subject) (*Mutation, error) {
	c, mutation := e.Load(subject), &Mutation{Path: subject.Path()}
	mutants := c.mutants(mutation)
	if mutation.Grade == Refused || !c.passes(ctx, mutation) {
		return mutation, ctx.Err()
	}
	var running sync.WaitGroup
	for i := range mutants {
		if e.proofs.enter(ctx, 0) {
			running.Go(func() {
				defer e.proofs.leave()
				m := &mutants[i]
				if err := contain(func() { m.Fate, m.Result = c.try(ctx, m) }); err != nil {
					m.Fate, m.Result = Undecided, crashed(err)
				}
			})
		}
	}
	running.Wait()
	mutation.Mutants = slices.DeleteFunc(mutants, func(m Mutant) bool { return m.Fate == "" })
	for _, m := range mutation.Mutants {
		if m.Fate == Unnoticed || m.Fate == Undecided {
			mutation.Grade = max(mutation.Grade, Verdict{Result: m.Result}.Grade())
		}
	}
	if len(mutation.Mutants) == 0 && mutation.Grade == Passed {
		mutation.complain(Inconclusive, source.Span{}, "no-mutants", mutation.Path+" has no statement to change")
	}
	return mutation, ctx.Err()
}

func (c *Check) mutants(mutation *Mutation) (mutants []Mutant) {
	for _, m := range c.members {
		if m.unit == nil {
			continue
		}
		if ir.IsPath(m.file.Path) {
			mutation.complain(Inconclusive, source.Span{}, "no-mutants", m.file.Path+" is IR, which is not mutated")
			continue
		}
		// The program's own tree may be of an earlier copy of the text.
		tree, _ := script.Parse(m.file)
		changes, ok := mutate.All(tree)
		if !ok {
			mutation.complain(Refused, m.file.Line(0), script.CodeLimit, fmt.Sprintf("%s has more than %d mutants, which is the limit for one script", m.name, mutate.Limit))
		}
		name := m.name
		if c.isLone(m.unit) {
			name = ""
		}
		for _, change := range changes {
			mutants = append(mutants, Mutant{Mutant: change, Script: name, member: m})
		}
	}
	return mutants
}

// passes proves the properties, and says why if they cannot judge mutants.
func (c *Check) passes(ctx context.Context, mutation *Mutation) bool {
	c.Prove(ctx, 0, func() {})
	report := c.Report()
	switch grade := report.Grade(); {
	case grade != Passed:
		mutation.Problems = append(mutation.Problems, report.Diagnostics()...)
		if grade == Failed {
			grade = Refused
		}
		mutation.complain(grade, source.Span{}, "not-passing", mutation.Path+" was not mutated: its properties must pass `numprove prove` first")
	case len(report.Verdicts) == 0:
		mutation.complain(Inconclusive, source.Span{}, "no-properties", mutation.Path+" was not mutated: it has no properties")
	default:
		mutation.Problems = append(mutation.Problems, report.Problems...)
		return true
	}
	return false
}
