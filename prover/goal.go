package prover

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
)

// Goal describes an input: one that meets the assumptions, and on which some
// formulas are true and others false.
type Goal struct {
	True, False []*props.Expr
	// Widened instantiates quantifiers at every term that could be a trigger, and at the Seeds.
	Widened bool
	Seeds   []*props.Expr

	// direct skips the summaries, which can only show that there is no such input.
	direct bool
	// lenient is content with an input that satisfies the instances made.
	lenient bool
	// unassumed leaves the assumptions out.
	unassumed bool
}

// And adds formulas that must be true.
func (g Goal) And(formulas ...*props.Expr) Goal {
	g.True = slices.Concat(g.True, formulas)
	return g
}

// matcher tests trials against one goal.
type matcher struct {
	Goal
	named []*props.Expr
}

func (s *Session) matcher(goal Goal) matcher {
	m := matcher{goal, s.namedBy(slices.Concat(goal.True, goal.False))}
	if !goal.unassumed {
		m.True = slices.Concat(goal.True, s.assumptions)
	}
	return m
}

// test gives whether a trial surely meets the goal, and whether it may.
func (m matcher) test(trial *Trial) (surely, possibly bool) {
	if trial.fault != "" {
		return false, false
	}
	ev := evaluate.Evaluator{World: trial.World, Named: m.named}
	surely = true
	for i, formulas := range [2][]*props.Expr{m.False, m.True} {
		for _, formula := range formulas {
			value := ev.Evaluate(formula)
			if value.Is(i == 0) {
				return false, false
			}
			surely = surely && !value.Open
		}
	}
	return surely, true
}

func (m matcher) meets(trial *Trial) bool {
	surely, _ := m.test(trial)
	return surely
}

// Admits reports whether a trial may meet the assumptions.
func (s *Session) Admits() func(*Trial) bool {
	m := s.matcher(Goal{})
	return func(trial *Trial) bool { _, possibly := m.test(trial); return possibly }
}

// Meeting gives a test of whether a trial surely meets a goal.
func (s *Session) Meeting(goal Goal) func(*Trial) bool { return s.matcher(goal).meets }
