// Package search looks for inputs that meet a goal: among seeded runs, and then
// with the solver. What it finds is replayed, and what it rules out the kernel proves.
package search

import (
	"context"
	"fmt"
	"sync"

	"github.com/numprove/numprove/props"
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
	// Samples are the seeded runs, from the plainest to the wildest. Not all meet the assumptions.
	Samples func() []*Trial

	compiled func() *compiled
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
	s.compiled, s.Samples = sync.OnceValue(s.compile), sync.OnceValue(s.sample)
	return s
}

// Assuming gives a session on the same runs under other assumptions.
func (s *Session) Assuming(assumptions []*props.Assumption) *Session {
	other := *s
	other.Theory = s.Theory.Assuming(assumptions)
	if !other.SharesModel(s.Theory) {
		other.compiled, other.Samples = sync.OnceValue(other.compile), sync.OnceValue(other.sample)
	}
	return &other
}

// Timed bounds the work on one property. The samples are drawn first, since they belong to all properties.
func (s *Session) Timed(ctx context.Context) (context.Context, context.CancelFunc) {
	s.Samples()
	return context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("the solver did not decide it in %s", s.Timeout))
}

// Statements lists those of all the steps.
func (s *Session) Statements() []script.Statement {
	var statements []script.Statement
	for _, each := range s.Programs {
		statements = append(statements, each.Script.Statements...)
	}
	return statements
}
