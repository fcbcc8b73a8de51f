package history

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// solve asks one question about all the histories that a plan allows. With neither result, there is none.
func (s *searcher) solve(p plan) (*Found, search.Doubt) {
	scripts := make([]int, len(p.steps))
	for i, each := range p.steps {
		scripts[i] = each.script
	}
	q := s.withPlainIDs(s.sequence(scripts, true))
	if !q.Ready(s.ctx) {
		return nil, search.Interrupted(s.ctx)
	}
	goal := s.goalOf(q)
	key := q.Key(goal).With("tried")
	if known, _ := s.memory.Recall(key); known.Proof.Holds() {
		return nil, search.Doubt{}
	}
	answer := q.Solve(s.ctx, goal)
	if answer.None() {
		s.memory.Remember(key, prover.Result{Proof: answer.Proof})
	}
	if answer.Trial == nil {
		return nil, answer.Doubt
	}
	for _, trial := range []*search.Trial{s.shortest(q, goal, answer.Trial), answer.Trial} {
		h := s.historyOf(q, trial.Input, trial.Skips)
		for _, each := range []History{s.tidy(h), h} {
			if found := s.Replay(each); found != nil {
				found.Trial = found.Trial.Under(trial.Meaning)
				if found.Meeting(s.goalOf(found.Sequence))(found.Trial) {
					return found, search.Doubt{}
				}
			}
		}
	}
	return nil, search.Doubt{}
}

// withPlainIDs assumes outright what ordinary calls say of ids. Which accounts differ then shows in their shapes.
func (s *searcher) withPlainIDs(q *Sequence) *Sequence {
	if !s.question.Ordinary {
		return q
	}
	assumptions := slices.Clone(q.Spec.Assumptions)
	for i, script := range q.scripts {
		for _, norm := range s.norms[script]() {
			isOdd := i == len(q.scripts)-1 && isSame(norm.Args[0], s.question.Odd)
			if norm.Op == props.Matches && !isOdd {
				assumptions = append(assumptions, &props.Assumption{Formula: q.turn(i).Of(norm)[0]})
			}
		}
	}
	return &Sequence{q.Assuming(assumptions), q.scripts}
}

// shortest leaves out each step that the solver can do without, and then wishes for no amount of 0.
func (s *searcher) shortest(q *Sequence, goal kernel.Goal, trial *search.Trial) *search.Trial {
	ctx, cancel := q.Briefly(s.ctx)
	defer cancel()
	require := func(formulas ...*props.Expr) bool {
		stricter := goal.And(formulas...)
		other := trial
		if !q.Meeting(stricter)(trial) {
			other = q.Solve(ctx, stricter).Trial
		}
		if other != nil {
			goal, trial = stricter, other
		}
		return other != nil
	}
	var taken []int
	for i, each := range q.Steps[:len(q.Steps)-1] {
		if trial.Skips(i) {
			require(props.Not.Of(each.When))
		} else {
			taken = append(taken, i)
		}
	}
	search.Fewest(taken, func(fewer []int) bool {
		var skipped []*props.Expr
		for _, i := range taken {
			if !slices.Contains(fewer, i) {
				skipped = append(skipped, props.Not.Of(q.Steps[i].When))
			}
		}
		return require(skipped...)
	})
	var wishes []*props.Expr
	for i, script := range q.scripts {
		for _, amount := range q.turn(i).Of(s.scripts[script].Amounts()...) {
			wishes = append(wishes, q.ifTaken(i, props.Greater.Of(amount, props.Whole(0))))
		}
	}
	require(wishes...)
	return trial
}
