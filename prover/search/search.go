package search

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/solver"
)

// Answer is a confirmed Trial, a Proof that there is none, or neither, with a Doubt.
type Answer struct {
	Trial *Trial
	Proof kernel.Proof
	Doubt
	// Candidate is an input that the solver proposed and replay did not settle.
	Candidate *Trial
	Trace     ground.Trace

	// plausible reports that the replay did not refute it either.
	plausible bool
}

// None reports whether it is proved that no input meets the goal.
func (a Answer) None() bool { return a.Proof.Holds() }

// Reachable takes an input that satisfies every instance made as good enough.
func (a Answer) Reachable() bool { return a.Trial != nil || a.plausible }

// Doubt says why a question has no answer.
type Doubt struct {
	Cause  Cause
	Reason string
	// Transient marks what came of a timeout, a cancellation or a solver's fault, and so must not be cached.
	Transient bool
}

// Cause is a kind of doubt, as reports spell it.
type Cause string

// The causes.
const (
	Unknown     Cause = "unknown"
	ToolBug     Cause = "tool-bug"
	SolverError Cause = "solver-error"
)

// IsFault reports whether the solver or numprove went wrong.
func (d Doubt) IsFault() bool { return d.Cause == ToolBug || d.Cause == SolverError }

// Interrupted is the doubt of work whose context has ended.
func Interrupted(ctx context.Context) Doubt { return Doubt{Unknown, context.Cause(ctx).Error(), true} }

func unknown(reason string) Answer { return Answer{Doubt: Doubt{Cause: Unknown, Reason: reason}} }

func faulty(trial *Trial) Answer {
	input, _ := json.Marshal(trial.Input) // Strings and integers always encode.
	return Answer{Doubt: Doubt{Cause: ToolBug, Reason: trial.Fault + ", on the input " + string(input)}}
}

// Search looks among the samples, and then among all inputs.
func (s *Session) Search(ctx context.Context, goal kernel.Goal) Answer {
	return s.search(ctx, s.matcher(goal))
}

// Reach is Search for a caller that only asks whether the answer is Reachable or None.
func (s *Session) Reach(ctx context.Context, goal kernel.Goal) Answer {
	m := s.matcher(goal)
	m.lenient = true
	return s.search(ctx, m)
}

// Try looks only for a proof that no input meets a goal, and gives that a share of the time.
func (s *Session) Try(ctx context.Context, goal kernel.Goal) Answer {
	if !s.Ready(ctx) {
		return Answer{Doubt: Interrupted(ctx)}
	}
	question := s.Pose(ctx, goal)
	if proof := question.Shortcut(ctx, s.Solver); proof.Holds() {
		return Answer{Proof: proof}
	} else if ctx.Err() != nil {
		return Answer{Doubt: Interrupted(ctx)}
	} else if question.Grounded().Cut {
		return Answer{}
	}
	ctx, cancel := s.Briefly(ctx)
	defer cancel()
	proof, _, reply, err := question.Exact(ctx, s.Solver)
	if reply.Verdict == solver.Unknown {
		return Answer{Doubt: unanswered(ctx, reply, err)}
	}
	return Answer{Proof: proof}
}

func (s *Session) search(ctx context.Context, m matcher) Answer {
	if answer, settled := s.amongSamples(ctx, m); settled {
		return answer
	}
	return s.amongAll(ctx, m)
}

// Solve is Search for a goal that no sample is likely to meet, and that some input may.
func (s *Session) Solve(ctx context.Context, goal kernel.Goal) Answer {
	goal.Direct = true
	return s.amongAll(ctx, s.matcher(goal))
}

func (s *Session) amongAll(ctx context.Context, m matcher) Answer {
	question := s.Pose(ctx, m.Goal)
	answer := Answer{Proof: question.Shortcut(ctx, s.Solver)}
	if by := answer.Proof.By(); by == kernel.ByLean || by == kernel.BySigns {
		return answer
	}
	grounded := question.Grounded()
	switch {
	case answer.None():
	case ctx.Err() != nil:
		return Answer{Doubt: Interrupted(ctx)}
	case grounded.Cut:
		return unknown(grounded.Doubt)
	default:
		answer = s.solve(ctx, m, question)
	}
	if answer.Candidate != nil && grounded.Trace.Used && !grounded.Trace.Starved && !m.Widened {
		// More instances give values that are likelier to extend to whole functions.
		// They may only find an input: a proof must obey the triggers.
		m.Widened = true
		if wider := s.search(ctx, m); wider.Trial != nil {
			answer = wider
		}
	}
	answer.Trace = grounded.Trace
	return answer
}

// Glance asks no solver, and so often has no answer.
func (s *Session) Glance(ctx context.Context, goal kernel.Goal) Answer {
	if answer, settled := s.amongSamples(ctx, s.matcher(goal)); settled || s.ExactOnly {
		return answer
	}
	return Answer{Proof: s.Pose(ctx, goal).Lean(ctx, nil)}
}

func (s *Session) amongSamples(ctx context.Context, m matcher) (answer Answer, settled bool) {
	switch trial := s.FirstSample(ctx, func(t *Trial) bool { return t.Fault != "" || !s.ExactOnly && m.meets(t) }); {
	case trial != nil && trial.Fault != "":
		return faulty(trial), true
	case trial != nil:
		return Answer{Trial: trial}, true
	case ctx.Err() != nil:
		return Answer{Doubt: Interrupted(ctx)}, true
	}
	const long = 4
	if len(s.Statements()) >= long && !s.ExactOnly {
		for trial := range s.largeRuns(slices.Concat(m.Formulas(), m.assumptions)) {
			if ctx.Err() == nil && m.meets(trial) && s.Confirm(trial).Fault == "" {
				return Answer{Trial: trial}, true
			}
		}
	}
	return answer, false
}

// Fewest drops all the items that the others suffice without, the last first.
// It tries halves before single items, so that many idle ones cost few questions.
func Fewest[T any](items []T, suffice func([]T) bool) []T {
	var drop func(from, to int)
	drop = func(from, to int) {
		if without := slices.Concat(items[:from], items[to:]); from == to || suffice(without) {
			items = without
		} else if middle := (from + to) / 2; middle > from {
			drop(middle, to)
			drop(from, middle)
		}
	}
	drop(0, len(items))
	return items
}
