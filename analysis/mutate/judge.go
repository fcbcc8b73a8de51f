package mutate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/diff"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// try gives no status to a change that leaves no script which the ledger would compile.
func (m *Mutant) try(ctx context.Context, c *engine.Check, solver *kernel.Solver) (Status, prover.Result) {
	edit, ok := source.Outer(m.Edit)
	if !ok {
		return "", prover.Result{}
	}
	before := c.Report()
	edited := c.Engine.Load(before.Edited([]source.Edit{edit}))
	changed := edited.MemberNamed(m.member.Name)
	if changed == nil || changed.Program == nil {
		return "", prover.Result{}
	}
	if changed.Unit == nil {
		return Noticed, prover.Result{}
	}
	noticed, doubt := notices(ctx, edited.Open(solver), before.Verdicts, changed)
	if noticed {
		return Noticed, prover.Result{}
	}
	if doubt != nil && doubt.OlderRuntime {
		if refusal, _ := script.OlderRuntimeRefusal(changed.Program.Script); refusal != "" {
			return "", prover.Result{}
		}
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
func notices(ctx context.Context, s *engine.Sessions, passed []engine.Verdict, changed *engine.Member) (noticed bool, doubt *prover.Result) {
	verdicts := s.Report().Verdicts
	var affected []int
	for _, was := range passed {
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
		return !v.IsInvariant && !v.Property.Find && s.Of[v.Unit].Sampled(kernel.GoalOf(v.Property))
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
				doubt.Cause, doubt.OlderRuntime = cmp.Or(v.Cause, doubt.Cause), v.OlderRuntime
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
