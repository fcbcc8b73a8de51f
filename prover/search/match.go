package search

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/kernel"
)

// matcher tests trials against one goal.
type matcher struct {
	kernel.Goal
	assumptions, named []*props.Expr
	// lenient is content with an input that satisfies the instances made.
	lenient bool
}

func (s *Session) matcher(goal kernel.Goal) matcher {
	return matcher{Goal: goal, assumptions: s.Assumptions, named: s.namedFor(goal.Formulas())}
}

// test gives whether a trial surely meets the goal, and whether it may.
func (m matcher) test(trial *Trial) (surely, possibly bool) {
	if trial.Fault != "" {
		return false, false
	}
	ev := evaluate.Evaluator{World: trial.World, Named: m.named}
	surely = true
	for i, formulas := range [...][]*props.Expr{m.False, m.True, m.assumptions} {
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
	m := s.matcher(kernel.Goal{})
	return func(trial *Trial) bool { _, possibly := m.test(trial); return possibly }
}

// Meeting gives a test of whether a trial surely meets a goal.
func (s *Session) Meeting(goal kernel.Goal) func(*Trial) bool { return s.matcher(goal).meets }

// Sampled reports whether a seeded run meets a goal.
func (s *Session) Sampled(goal kernel.Goal) bool {
	return slices.ContainsFunc(s.Samples(), s.Meeting(goal))
}

// Evaluator is for evaluating some formulas on a trial.
func (s *Session) Evaluator(trial *Trial, formulas ...*props.Expr) *evaluate.Evaluator {
	return &evaluate.Evaluator{World: trial.World, Named: s.namedFor(formulas)}
}

// namedFor gives nothing for formulas that cannot tell what the ledger holds.
func (s *Session) namedFor(formulas []*props.Expr) []*props.Expr {
	if !slices.ContainsFunc(slices.Concat(s.Assumptions, formulas), (*props.Expr).HasBinding) {
		return nil
	}
	return s.NamedWith(formulas...)
}
