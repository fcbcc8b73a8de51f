package invariant

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// step is the question whether one script keeps one invariant. It is proved with as few helpers as will do.
type step struct {
	of     *claim
	script int
	// alone is the key of the question with no helpers.
	alone kernel.Key
	prover.Result
	// helping are the invariants that it may take for granted.
	helping []string
	// glanced and guessed say which of the cheap ways were tried.
	glanced, guessed bool
	// leftOut marks one that the invariant does not ask for, which stays pending.
	leftOut bool
	// speculative marks a second try, whose failure needs no example.
	speculative bool
}

// glance proves a step if that takes no helper and no solver, as it does for most.
func (in *induction) glance(ctx context.Context, c *claim, script int) *step {
	s := &step{of: c, script: script, alone: in.Scripts[script].Key.And(c.key)}
	if s.leftOut = c.leavesOut(in.Scripts[script]); s.leftOut {
		return s
	}
	var known bool
	if s.Result, known = in.Recall(s.alone); !known {
		in.attempt(ctx, s, func(ctx context.Context) prover.Result { return in.fold(ctx, s, nil) })
	}
	return s
}

// keyOf is that of a step's result when its helpers matter.
func (in *induction) keyOf(s *step) kernel.Key {
	key := s.alone.With(strconv.FormatBool(s.speculative))
	for _, name := range s.helping {
		key = key.And(in.claim(name).key)
	}
	return key
}

// attempt gives one way its time, and takes its result unless the work was stopped.
func (in *induction) attempt(ctx context.Context, s *step, way func(context.Context) prover.Result) {
	start := time.Now()
	timed, cancel := in.Empty.Timed(ctx)
	defer cancel()
	result := way(timed)
	if ctx.Err() != nil || result.Status() == prover.Pending {
		return
	}
	result.Duration = time.Since(start)
	if s.Result = result; s.Proof.Holds() && s.Helpers == nil {
		in.Remember(s.alone, result)
	} else if !s.hasHistory() {
		in.Remember(in.keyOf(s), result)
	}
}

// fold leaves the result pending unless the step is proved, or something went wrong.
func (in *induction) fold(ctx context.Context, s *step, helpers []string) (result prover.Result) {
	session, property := in.Scripts[s.script].Session, in.system.Step(s.of.Name, helpers)
	if answer := session.Glance(ctx, kernel.GoalOf(property)); answer.None() || answer.Cause != "" {
		result = in.conclude(ctx, s, helpers, answer)
	}
	return result
}

// conclude gives an unknown with no reason for a failure that needs no example.
func (in *induction) conclude(ctx context.Context, s *step, helpers []string, answer search.Answer) prover.Result {
	session, property := in.Scripts[s.script].Session, in.system.Step(s.of.Name, helpers)
	var result prover.Result
	switch {
	case !s.of.inferred && (answer.None() || !s.speculative):
		result = prover.Conclude(ctx, session, property, answer, nil)
	case answer.Trial != nil:
		result = prover.Undecided("")
	default:
		result = prover.Bare(session, kernel.GoalOf(property), answer)
	}
	if answer.None() {
		result.Helpers = helpers
	}
	return result
}

func (in *induction) tryCheaply(ctx context.Context, s *step) {
	if s.Result = in.recallHistory(s); s.hasHistory() {
		return
	} else if result, known := in.Recall(in.keyOf(s)); known {
		s.Result = result
		return
	}
	if len(s.helping) > 0 {
		in.attempt(ctx, s, func(ctx context.Context) prover.Result { return in.fold(ctx, s, s.helping) })
	}
	if s.Status() == prover.Pending && !s.guessed && !s.of.inferred {
		in.attempt(ctx, s, func(ctx context.Context) prover.Result { return in.guess(ctx, s) })
	}
	if ctx.Err() == nil {
		s.glanced, s.guessed = true, true
	}
}

// decide asks the solver, and adds the helpers that each input it finds would break.
func (in *induction) decide(ctx context.Context, s *step) {
	session := in.Scripts[s.script].Session
	in.attempt(ctx, s, func(ctx context.Context) prover.Result {
		// This question stays small with all the helpers, and needs no input to say which.
		if all := in.system.Step(s.of.Name, s.helping); len(s.helping) > 0 && !session.ExactOnly {
			if proof := session.Pose(ctx, kernel.GoalOf(all)).Lean(ctx, session.Solver); proof.Holds() {
				return in.conclude(ctx, s, s.helping, search.Answer{Proof: proof})
			}
		}
		var helpers []string
		helping := s.helping
		if s.of.inferred || s.speculative {
			// An input that meets a sum over the ledger is slow to find, and here none is shown.
			hasSum := func(name string) bool { return in.claim(name).Before.HasSum() }
			helping = slices.DeleteFunc(slices.Clone(helping), hasSum)
		}
		for {
			property := in.system.Step(s.of.Name, helpers)
			answer := search.Answer{}
			if len(helpers) == len(helping) {
				answer = session.Search(ctx, kernel.GoalOf(property))
			} else {
				share, cancel := session.Briefly(ctx)
				answer = session.Search(share, kernel.GoalOf(property))
				cancel()
			}
			if helpers == nil && answer.Trial != nil {
				if result := in.refuteEarly(ctx, s, answer); result.Example != nil {
					return result
				}
			}
			more := slices.DeleteFunc(slices.Clone(helping), func(name string) bool {
				before := in.claim(name).Before
				return slices.Contains(helpers, name) ||
					answer.Trial != nil && session.Evaluator(answer.Trial, before).Evaluate(before).Is(true)
			})
			if answer.None() || len(more) == 0 {
				if !answer.None() {
					helpers = s.helping
				}
				return in.conclude(ctx, s, helpers, answer)
			}
			helpers = append(helpers, more...)
		}
	})
}
