// Package search looks for inputs that meet a goal: among seeded runs, and then
// with the solver. What it finds is replayed, and what it rules out the kernel proves.
package search

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/script"
)

// Session answers questions about one theory. It is safe for concurrent use,
// and does its work on first need.
type Session struct {
	*kernel.Solver
	*kernel.Theory
	// Programs follow the steps. Program is nil unless the session is about one script.
	Programs []*program.Program
	Program  *program.Program
	// Invariants hold of every ledger that can be reached. Only the choice of an example heeds them.
	Invariants []*props.Expr

	compiled func() *compiled
	sampler  *sampler
	// built is closed once the model is.
	built func() chan struct{}
}

// Open takes the program of a script's spec, or that of each step of a scenario's.
func Open(solver *kernel.Solver, spec *props.Spec, start kernel.Start, programs ...*program.Program) *Session {
	codes := make([]model.Code, len(programs))
	for i, each := range programs {
		codes[i] = each.Code
	}
	s := &Session{Solver: solver, Theory: kernel.NewTheory(spec, start, codes...), Programs: programs}
	if spec.Steps == nil && len(programs) > 0 {
		s.Program = programs[0]
	}
	s.compiled, s.sampler = sync.OnceValue(s.compile), &sampler{of: s}
	s.built = sync.OnceValue(s.build)
	return s
}

// Assuming gives a session on the same runs under other assumptions.
func (s *Session) Assuming(assumptions []*props.Assumption) *Session {
	other := *s
	other.Theory = s.Theory.Assuming(assumptions)
	other.compiled, other.built = sync.OnceValue(other.compile), sync.OnceValue(other.build)
	if !other.SharesModel(s.Theory) {
		other.sampler = &sampler{of: &other}
	}
	return &other
}

// Ready waits for the model, unless ctx ends first. All questions share it, so
// building goes on, for as long as the limits on a script allow.
func (s *Session) Ready(ctx context.Context) bool {
	select {
	case <-s.built():
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Session) build() chan struct{} {
	built := make(chan struct{})
	go func() {
		defer close(built)
		// Whoever uses the model gets the same panic.
		defer func() { _ = recover() }()
		s.Sample(0)
	}()
	return built
}

// Timed bounds the work on one property.
func (s *Session) Timed(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("the solver did not decide it in %s", s.Timeout))
}

// Statements lists those of all the steps.
func (s *Session) Statements() (statements []script.Statement) {
	for _, each := range s.Programs {
		statements = append(statements, each.Script.Statements...)
	}
	return statements
}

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
func (s *Session) Sampled(ctx context.Context, goal kernel.Goal) bool {
	return s.FirstSample(ctx, s.Meeting(goal)) != nil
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
