package prover

import (
	"context"
	"math/big"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/trigger"
)

// Holds reports whether a prop is proved, and looks for no example.
func (s *Session) Holds(ctx context.Context, property *props.Property) bool {
	if slices.ContainsFunc(s.samples(), s.Meeting(s.Failing(property))) {
		return false
	}
	lemmas, _ := s.Lemmas(ctx, property)
	departing := s.departing(property)
	return len(lemmas) == len(property.Asserts) && s.Try(ctx, GoalWith(property, lemmas)).Proved &&
		(departing == nil || s.Try(ctx, Goal{}.And(departing)).Proved)
}

// IsTrivial reports whether a prop about one script would hold of any other.
func (s *Session) IsTrivial(ctx context.Context, property *props.Property) bool {
	size := 2
	computed := props.Contains(property.Formula, func(e *props.Expr) bool {
		if trigger.IsApplication(e) || e.Kind == props.Builtin && e.Name == "tx_meta" {
			size++
		}
		return e.Kind == props.Variable && slices.Contains(s.Spec.Env.Computed, e.Name)
	})
	goal := GoalOf(property)
	// What is proved of functions with hints is about the assumptions, which its author knows.
	if computed || len(s.plan()) > 0 || s.spoiledSampleMeets(goal) {
		return false
	}
	other := s.Assuming(s.Spec.Assumptions)
	arbitrary := &model{scene: s.Scene().Arbitrary(size)}
	other.model = func() *model { return arbitrary }
	ctx, cancel := s.briefly(ctx)
	defer cancel()
	return other.Try(ctx, goal).Proved
}

// spoiledSampleMeets tries the samples with outcomes that are not theirs, which
// shows at once that nearly any property says something.
func (s *Session) spoiledSampleMeets(goal Goal) bool {
	meets := s.Meeting(goal)
	var usual []replay.Posting
	for _, trial := range s.samples() {
		if len(trial.Outcomes) > 0 && len(trial.Outcomes[0].Postings) > 0 {
			usual = trial.Outcomes[0].Postings
		}
		larger, reversed := slices.Clone(usual), slices.Clone(usual)
		for i, posting := range usual {
			larger[i].Amount = new(big.Int).Lsh(posting.Amount, 40)
			reversed[i].Source, reversed[i].Destination, reversed[i].Amount = posting.Destination, posting.Source, larger[i].Amount
		}
		for _, outcome := range []replay.Outcome{{}, {Failure: &replay.Failure{Kind: "other"}}, {Postings: larger}, {Postings: reversed}} {
			spoiled := trial.meaning(trial.Meaning)
			if spoiled.Outcomes = []replay.Outcome{outcome}; meets(spoiled) {
				return true
			}
		}
	}
	return false
}
