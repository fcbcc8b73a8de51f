package search

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
)

// On is true of the inputs for one of the session's runtimes.
func (s *Session) On(runtime props.Runtime) *props.Expr { return Modelled(s.Execution().On(runtime)) }

// Usual is the runtime for an input that could be for any: one that the official module replays, if there is one.
func (s *Session) Usual() props.Runtime {
	runtimes := s.Runtimes()
	if at := slices.IndexFunc(runtimes, func(r props.Runtime) bool { return !r.IsLedger2() }); at >= 0 {
		return runtimes[at]
	}
	return append(runtimes, "")[0]
}

// Moved replays a trial's input on another runtime, and confirms it.
func (s *Session) Moved(trial *Trial, runtime props.Runtime) *Trial {
	if trial.Input.Runtime == runtime {
		return trial
	}
	input := trial.Input
	input.Runtime = runtime
	return s.Confirm(s.Run(input)).Under(trial.Meaning)
}

// Split says how a goal that some input meets fares on each runtime.
type Split struct {
	// Met have an input that meets it, and Unmet are proved to have none.
	Met, Unmet, Undecided []props.Runtime
	// Last is the answer for the last one that is not Met, an Unmet one by preference.
	Last Answer
}

// IsEven reports whether the goal is met on all.
func (s Split) IsEven() bool { return len(s.Unmet)+len(s.Undecided) == 0 }

// Across tries a trial that meets a goal on the other runtimes, and searches those where it does not.
func (s *Session) Across(ctx context.Context, goal kernel.Goal, trial *Trial) (split Split) {
	meets := s.Meeting(goal)
	for _, runtime := range s.Runtimes() {
		answer := Answer{Trial: s.Moved(trial, runtime)}
		if answer.Trial != trial && !meets(answer.Trial) {
			answer = s.Search(ctx, goal.And(s.On(runtime)))
		}
		switch {
		case answer.Trial != nil:
			split.Met = append(split.Met, runtime)
		case answer.None():
			split.Unmet, split.Last = append(split.Unmet, runtime), Answer{Proof: answer.Proof}
		default:
			split.Undecided = append(split.Undecided, runtime)
			if split.Unmet == nil {
				split.Last = Answer{Doubt: answer.Doubt}
			}
		}
	}
	return split
}

// Replayers names what ran a trial.
func (s *Session) Replayers(trial *Trial) (names []string) {
	for _, p := range s.Programs {
		if name := program.Runtimes[p.Code.On(trial.Input.Runtime)].Replayer; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// IsOfficial reports whether the official module ran a trial, or does the same on it.
func (s *Session) IsOfficial(trial *Trial) bool {
	for i, p := range s.Programs {
		if !p.Code.On(trial.Input.Runtime).IsLedger2() || trial.Skips(i) {
			continue
		}
		input := trial.Input
		if trial.Steps != nil {
			input = trial.Steps[i].Input
		}
		official, err := p.Runner(props.Numscript)
		if err != nil {
			return false
		}
		if outcome, _ := official.Run(input); replay.Difference(outcome, trial.Outcomes[i]) != "" {
			return false
		}
	}
	return true
}
