// Package mutation holds a subject's properties against small changes to its scripts.
package mutate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/diff"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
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

// Run proves a subject's properties and holds those that pass against
// each mutant of its scripts. The only error is the end of ctx.
func Run(ctx context.Context, c *engine.Check) (*Mutation, error) {
	e, mutation := c.Engine, &Mutation{Path: c.Peek().Path()}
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
		name := m.Title()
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
	case grade != engine.Passed && grade != engine.Refused && slices.ContainsFunc(report.Verdicts, canJudge):
		mutation.Problems = append(mutation.Problems, report.Problems...)
		for _, v := range engine.All[*engine.Verdict](report.Results()) {
			if !canJudge(*v) {
				mutation.complain(engine.Passed, v.Property.Span, "not-passing", v.Name+" is left out, since it does not pass `numprove prove`")
			}
		}
		return true
	case grade != engine.Passed:
		mutation.Problems = append(mutation.Problems, report.Results().Diagnostics()...)
		if grade == engine.Failed {
			grade = engine.Refused
		}
		mutation.complain(grade, source.Span{}, "not-passing", mutation.Path+" was not mutated: a property must pass `numprove prove` first")
	case len(report.Verdicts) == 0:
		mutation.complain(engine.Inconclusive, source.Span{}, "no-properties", mutation.Path+" was not mutated: it has no properties")
	default:
		mutation.Problems = append(mutation.Problems, report.Problems...)
		return true
	}
	return false
}

func canJudge(v engine.Verdict) bool {
	return v.Grade() == engine.Passed && len(v.WithUnprovedSteps()) == 1
}

// try gives no status to a change that one of the script's runtimes would refuse.
func (m *Mutant) try(ctx context.Context, c *engine.Check, solver *kernel.Solver) (Status, prover.Result) {
	edit, ok := source.Outer(m.Edit)
	if !ok {
		return "", prover.Result{}
	}
	before := c.Report()
	edited := c.Engine.Load(before.Edited([]source.Edit{edit}))
	changed := edited.MemberTitled(m.member.Title())
	isLost := func(runtime props.Runtime) bool {
		return runtime.IsLedger() && !slices.Contains(changed.Program.Runtimes, runtime)
	}
	if changed == nil || changed.Program == nil || slices.ContainsFunc(m.member.Program.Runtimes, isLost) {
		return "", prover.Result{}
	}
	if changed.Unit == nil {
		return Noticed, prover.Result{}
	}
	noticed, doubt := notices(ctx, edited.Open(solver), before.Verdicts, changed)
	if noticed {
		return Noticed, prover.Result{}
	}
	status, result := difference(ctx, &diff.Pair{
		Solver:   solver,
		Programs: [2]*program.Program{m.member.Program, changed.Program},
		Specs:    [2]*props.Spec{m.member.Unit.Spec, changed.Unit.Spec},
	})
	if status != Equivalent && doubt != nil {
		return Undecided, *doubt
	}
	return status, result
}

// notices stops at the first verdict that passed and now does not. If there is
// none, doubt is about the first that was not decided.
func notices(ctx context.Context, s *engine.Sessions, before []engine.Verdict, changed *engine.Member) (noticed bool, doubt *prover.Result) {
	verdicts := s.Report().Verdicts
	var affected []int
	for _, was := range before {
		if !canJudge(was) {
			continue
		}
		at := slices.IndexFunc(verdicts, was.SameQuestion)
		if at < 0 || verdicts[at].Unit == nil {
			return true, nil
		}
		if verdicts[at].Key != was.Key {
			affected = append(affected, at)
		}
	}
	// Most mutants fall to a sample, with no solver and no example to shrink.
	if slices.ContainsFunc(affected, func(i int) bool {
		v := verdicts[i]
		return !v.IsInvariant && !v.Property.Find && s.Of[v.Unit].Sampled(ctx, kernel.GoalOf(v.Property))
	}) {
		return true, nil
	}
	for _, i := range affected {
		for _, v := range s.Decide(ctx, verdicts, i).WithUnprovedSteps() {
			if v.Grade() == engine.Failed || v.Vacuous {
				return true, nil
			}
			if doubt == nil && (v.Grade() != engine.Passed || len(v.Warnings) > 0) {
				doubt = new(prover.Undecided(v.Name + " was not decided: " + cmp.Or(v.Reason, strings.Join(v.Warnings, "; "))))
				doubt.Cause = cmp.Or(v.Cause, doubt.Cause)
			}
		}
	}
	// Assumptions that no input meets any more make every proof vacuous.
	return slices.ContainsFunc(s.Units, func(u *engine.Unit) bool {
		return slices.Contains(u.Runs, changed) && len(u.Spec.Assumptions) > 0 && len(s.Survey(ctx, u).Conflict) > 0
	}), doubt
}

// difference gives the status of a mutant that no property notices.
func difference(ctx context.Context, p *diff.Pair) (Status, prover.Result) {
	comparison, err := p.Compare(ctx)
	if err != nil {
		return Undecided, prover.Undecided("it could not be compared with the original: " + err.Error())
	}
	switch result := comparison.Result; {
	case result.Status() == prover.Valid:
		return Equivalent, prover.Result{}
	case result.Status() != prover.Counterexample:
		result.Reason = "whether it changes anything is not known: " + result.Reason
		return Undecided, result
	case !diff.BothFail(result.Example):
		return Unnoticed, result
	case comparison.OnlyInFailing:
		return Equivalent, prover.Result{}
	default:
		return Undecided, prover.Undecided(result.Example.Note)
	}
}
