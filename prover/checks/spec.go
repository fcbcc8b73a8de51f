package checks

import (
	"context"
	"math/big"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

func (f *finder) trivialProperties() {
	judged := map[source.Span]bool{}
	for _, u := range f.units {
		for _, property := range u.Spec.Properties {
			isValid := u.Results[property].Status() == prover.Valid && !u.Results[property].Vacuous
			if u.Program != nil && !judged[property.Span] && isValid && f.isTrivial(u, property) {
				f.report(property.Span, property.Name+" holds whatever the script does, so it can catch no fault", nil)
			}
			judged[property.Span] = true
			f.noteFleeting(u.Results[property].Doubt)
		}
	}
}

func (f *finder) isTrivial(u Unit, property *props.Property) bool {
	const maxAtoms = 24
	size := 2
	computed := props.Contains(property.Formula, func(e *props.Expr) bool {
		if trigger.IsApplication(e) || e.Op == props.TxMeta {
			size++
		}
		return e.Kind == props.Variable && slices.Contains(u.Spec.Computed, e.Name)
	})
	goal := kernel.GoalOf(property)
	// What is proved of functions with hints is about the assumptions, which its author knows.
	if computed || len(u.Plan()) > 0 || size > maxAtoms || len(u.Statements()) >= longScript {
		return false
	}
	result := prover.Once(f.ctx, u.Memory, u.Key(goal).With("trivial"), func() prover.Result {
		if u.spoiledSampleMeets(f.ctx, goal) {
			return prover.Result{}
		}
		other := *u.Session
		other.Theory = u.OfAnyScript(size)
		return prover.Bare(&other, goal, other.Try(f.ctx, goal))
	})
	f.noteFleeting(result.Doubt)
	return result.Proof.Holds()
}

// spoiledSampleMeets tries the samples with outcomes that are not theirs, which
// shows at once that nearly any property says something.
func (u Unit) spoiledSampleMeets(ctx context.Context, goal kernel.Goal) bool {
	meets := u.Meeting(goal)
	var usual []replay.Posting
	for trial := range u.Samples(ctx) {
		if len(trial.Outcomes) > 0 && len(trial.Outcomes[0].Postings) > 0 {
			usual = trial.Outcomes[0].Postings
		}
		larger, reversed := slices.Clone(usual), slices.Clone(usual)
		for i, posting := range usual {
			larger[i].Amount = new(big.Int).Lsh(posting.Amount, 40)
			reversed[i].Source, reversed[i].Destination = posting.Destination, posting.Source
			reversed[i].Amount = larger[i].Amount
		}
		failed := replay.Outcome{Failure: &replay.Failure{Kind: props.OtherFailure}}
		for _, outcome := range []replay.Outcome{{}, failed, {Postings: larger}, {Postings: reversed}} {
			spoiled := trial.Under(trial.Meaning)
			spoiled.Outcomes = []replay.Outcome{outcome}
			if meets(spoiled) {
				return true
			}
		}
	}
	return false
}

// unneededAssumptions drops them one by one, so that all that it names can go
// together. It is silent while there are invariants, whose proofs may need any.
func (f *finder) unneededAssumptions() {
	judged, dropped := map[source.Span]bool{}, map[source.Span]bool{}
	for _, u := range f.units {
		for _, assumption := range slices.Backward(u.Spec.Assumptions) {
			if judged[assumption.Span] || assumption.File == nil || len(u.Spec.Invariants) > 0 {
				continue
			}
			judged[assumption.Span], dropped[assumption.Span] = true, true
			dropped[assumption.Span] = f.holdWithout(assumption, dropped)
			if dropped[assumption.Span] {
				f.report(assumption.Span, "no proof needs this assumption", nil)
			}
		}
	}
}

// holdWithout is false too if the units that have the assumption have a verdict that is not a pass, or no proof at all.
func (f *finder) holdWithout(assumption *props.Assumption, dropped map[source.Span]bool) bool {
	var proofs []func() prover.Result
	for _, u := range f.units {
		isSame := func(own *props.Assumption) bool { return own.Span == assumption.Span }
		if !slices.ContainsFunc(u.Spec.Assumptions, isSame) {
			continue
		}
		isDropped := func(a *props.Assumption) bool { return dropped[a.Span] }
		without := u.Assuming(slices.DeleteFunc(slices.Clone(u.Spec.Assumptions), isDropped))
		for _, property := range u.Spec.Properties {
			switch result := u.Results[property]; {
			case result.Status() == prover.Witness:
			// The samples show most needs, and cost far less than a proof.
			case result.Status() != prover.Valid || result.Vacuous || without.Sampled(f.ctx, kernel.GoalOf(property)):
				return false
			case property.Asserts == nil:
				proofs = append(proofs, func() prover.Result {
					goal := kernel.GoalOf(property)
					return prover.Bare(without, goal, without.Try(f.ctx, goal))
				})
			default:
				proofs = append(proofs, func() prover.Result { return prover.Prove(f.ctx, without, property) })
			}
		}
	}
	return len(proofs) > 0 && !slices.ContainsFunc(proofs, func(prove func() prover.Result) bool {
		result := prove()
		f.noteFleeting(result.Doubt)
		isUnproved := func(r prover.Result) bool { return !r.Proof.Holds() }
		return slices.ContainsFunc(append(result.Asserts, result), isUnproved)
	})
}
