package history

import (
	"context"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// Question asks for a history whose last call meets a goal. All the calls before it commit.
type Question struct {
	// Script is that of the last call, which Goal describes.
	Script int
	Goal   func(Turn) kernel.Goal
	// Ordinary asks that every call be so, but for the id Odd of the last, if that is set.
	Ordinary bool
	Odd      *props.Expr
	// Likely has values for variables of the last call, which are tried first. For a monetary it has the asset.
	Likely map[string]string
	// Without are scripts that the history may not have.
	Without []int
	// Brief asks the solver only about short histories, for a caller who may yet prove that there is none.
	Brief bool
}

const briefCalls = 4

// Found is a history that was replayed as a whole.
type Found struct {
	History
	*Sequence
	// Trial is the replay, on the Sequence.
	Trial *search.Trial
}

// searcher is the work on one question. Its budgets are in runs and in questions, never in time.
type searcher struct {
	*planner
	ctx context.Context
	// runs counts the concrete ones.
	runs int
	// meets tests the last call, and tests has that of any other by its script.
	meets func(*search.Trial) bool
	tests map[int]func(*search.Trial) bool
}

func (l *Ledger) newSearcher(ctx context.Context, q Question) *searcher {
	s := &searcher{planner: l.newPlanner(q), ctx: ctx, tests: map[int]func(*search.Trial) bool{}}
	s.meets = l.scripts[q.Script].Meeting(s.goalAt(l.Alone(q.Script)))
	return s
}

// admits reports whether a run of a script can come before the last call.
func (s *searcher) admits(script int, trial *search.Trial) bool {
	if s.tests[script] == nil {
		s.tests[script] = s.scripts[script].Admits()
		if s.question.Ordinary {
			s.tests[script] = s.scripts[script].Meeting(s.Ordinary(script, s.Alone(script), nil))
		}
	}
	return trial.Succeeds() && s.tests[script](trial)
}

// goalAt describes the last call.
func (s *searcher) goalAt(turn Turn) kernel.Goal {
	goal := s.question.Goal(turn)
	if s.question.Ordinary {
		goal = goal.And(s.Ordinary(s.question.Script, turn, s.question.Odd).True...)
	}
	return goal
}

// Guess tries each plan with round amounts, and asks no solver. It gives nil if none meets the goal.
func (l *Ledger) Guess(ctx context.Context, q Question) *Found {
	if !l.scripts[q.Script].Ready(ctx) {
		return nil
	}
	s := l.newSearcher(ctx, q)
	for each := range s.plans {
		if found := s.guess(each); found != nil || s.isSpent() {
			return found
		}
	}
	return nil
}

// Solve has the solver choose the values for each plan. It gives a history, or else a doubt:
// the plans are only some of the histories, so it never shows that there is none.
func (l *Ledger) Solve(ctx context.Context, q Question) (*Found, search.Doubt) {
	if !l.scripts[q.Script].Ready(ctx) {
		return nil, search.Interrupted(ctx)
	}
	s := l.newSearcher(ctx, q)
	const reason = "no history was found that leads to it, and no proof that there is none"
	doubt := search.Doubt{Cause: search.Unknown, Reason: reason}
	var asked [][]*step
	for each := range s.plans {
		if each.isGuess || q.Brief && len(each.steps) > briefCalls || isAmong(each.steps, asked) {
			continue
		}
		asked = append(asked, each.steps)
		found, own := s.solve(each)
		switch {
		case ctx.Err() != nil:
			return nil, search.Interrupted(ctx)
		case found != nil:
			return found, search.Doubt{}
		case own.IsFault():
			return nil, own
		case own.Transient:
			doubt = own
		}
	}
	return nil, doubt
}

// isAmong reports whether the scripts of some steps come, in their order, among those of another plan.
func isAmong(steps []*step, others [][]*step) bool {
	for _, other := range others {
		matched := 0
		for _, s := range other {
			if matched < len(steps) && steps[matched].script == s.script {
				matched++
			}
		}
		if matched == len(steps) {
			return true
		}
	}
	return false
}

// run makes a call on a state, and leaves the state as it was.
func (s *searcher) run(state *State, runtime props.Runtime, call Call) *search.Trial {
	s.runs++
	script, input := s.scripts[call.Script], state.Input()
	input.Variables, input.Runtime = call.Variables, script.Program.Code.On(runtime)
	input.StandIns = script.Sample(0).Input.StandIns
	return script.Run(input)
}

// holds runs a history call by call, and reports whether it answers the question.
func (s *searcher) holds(h History) bool {
	state := h.Start()
	for _, event := range h.Events[:len(h.Events)-1] {
		trial := s.run(state, h.Runtime, event.Call)
		if !s.admits(event.Script, trial) {
			return false
		}
		state.Apply(trial.Outcomes[0])
	}
	return s.meets(s.run(state, h.Runtime, h.Last().Call))
}

// confirm replays a history as a whole, and gives nil unless it then answers the question.
func (s *searcher) confirm(h History) *Found {
	found := s.Replay(h)
	if found == nil || !found.Meeting(s.goalOf(found.Sequence))(found.Trial) {
		return nil
	}
	return found
}

// goalOf describes the inputs of a sequence that answer the question.
func (s *searcher) goalOf(q *Sequence) kernel.Goal {
	last := len(q.scripts) - 1
	goal := s.goalAt(q.turn(last))
	for i, script := range q.scripts[:last] {
		facts := q.turn(i).Of(props.Success.Of())
		if s.question.Ordinary {
			facts = append(facts, s.Ordinary(script, q.turn(i), nil).True...)
		}
		goal = goal.And(q.ifTaken(i, props.Conjunction(facts)))
	}
	return goal
}
