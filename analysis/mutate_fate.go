package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// try gives no fate to a change that leaves no script which the ledger would compile.
func (c *Check) try(ctx context.Context, m *Mutant) (Fate, prover.Result) {
	edit, ok := source.Outer(m.Edit)
	if !ok {
		return "", prover.Result{}
	}
	before := c.Report()
	edited := c.engine.Load(before.edited([]source.Edit{edit}))
	changed := edited.member(m.member.name)
	if changed == nil || changed.program == nil {
		return "", prover.Result{}
	}
	if changed.unit == nil {
		return Noticed, prover.Result{}
	}
	s := edited.open(&c.engine.proofs)
	if s.err != nil {
		return Undecided, s.unsolved()
	}
	noticed, doubt := s.notices(ctx, before.Verdicts, changed)
	if noticed {
		return Noticed, prover.Result{}
	}
	if doubt != nil && doubt.OlderRuntime {
		if refusal, _ := script.OlderRuntimeRefusal(changed.program.Script); refusal != "" {
			return "", prover.Result{}
		}
	}
	fate, result := difference(ctx, &pair{
		prover:       s.of[changed.unit].Prover,
		programs:     [2]*prover.Program{m.member.program, changed.program},
		specs:        [2]*props.Spec{m.member.unit.spec, changed.unit.spec},
		olderRuntime: c.file.Runtime == "machine",
	})
	if fate != Equivalent && doubt != nil {
		return Undecided, *doubt
	}
	return fate, result
}

// notices stops at the first verdict that passed and now does not. If there is
// none, doubt is about the first that was not decided.
func (s *sessions) notices(ctx context.Context, passed []Verdict, changed *member) (noticed bool, doubt *prover.Result) {
	verdicts := s.Report().Verdicts
	var affected []int
	for _, was := range passed {
		at := slices.IndexFunc(verdicts, was.same)
		if at < 0 || verdicts[at].unit == nil {
			return true, nil
		}
		if verdicts[at].key != was.key {
			affected = append(affected, at)
		}
	}
	// Most mutants fall to a sample, with no solver and no example to shrink.
	if slices.ContainsFunc(affected, func(i int) bool { return s.failsOnSample(verdicts[i]) }) {
		return true, nil
	}
	for _, i := range affected {
		for _, v := range s.decide(ctx, verdicts, i).WithUnprovedSteps() {
			if v.Grade() == Failed || v.Vacuous {
				return true, nil
			}
			if doubt == nil && (v.Grade() != Passed || len(v.Warnings) > 0) {
				doubt = &prover.Result{
					Status: prover.Unknown, OlderRuntime: v.OlderRuntime,
					Reason: v.Name + " was not decided: " + cmp.Or(v.Reason, strings.Join(v.Warnings, "; ")),
				}
				if v.Grade() == Refused {
					doubt.Status = v.Status
				}
			}
		}
	}
	// Assumptions that no input meets any more make every proof vacuous.
	return slices.ContainsFunc(s.units, func(u *unit) bool {
		return slices.Contains(u.runs, changed) && len(u.spec.Assumptions) > 0 && len(s.survey(ctx, u).Conflict) > 0
	}), doubt
}

func (s *sessions) failsOnSample(v Verdict) bool {
	if v.invariant || v.Property.Find {
		return false
	}
	session := s.of[v.unit]
	return slices.ContainsFunc(session.Samples(), session.Meeting(prover.GoalOf(v.Property)))
}

// difference gives the fate of a mutant that no property notices.
func difference(ctx context.Context, p *pair) (Fate, prover.Result) {
	comparison, err := p.compare(ctx)
	if err != nil {
		return Undecided, prover.Result{Status: prover.Unknown, Reason: "it could not be compared with the original: " + err.Error()}
	}
	switch result := comparison.Result; {
	case result.Status == prover.Valid:
		return Equivalent, prover.Result{}
	case result.Status != prover.Counterexample:
		return Undecided, prover.Result{Status: result.Status, Reason: "whether it changes anything is not known: " + result.Reason}
	case !bothFail(result.Example):
		return Unnoticed, result
	case comparison.onlyInFailing:
		return Equivalent, prover.Result{}
	default:
		return Undecided, prover.Result{Status: prover.Unknown, Reason: result.Example.Note}
	}
}
