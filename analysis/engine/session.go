package engine

import (
	"context"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// Sessions answers questions about a check's units, from the cache where it can.
// It holds sampled runs, so it lives only as long as the work that opened it.
type Sessions struct {
	*Check
	Of     map[*Unit]*search.Session
	solver *kernel.Solver
	// unsolved has a cause if there is no solver.
	unsolved search.Doubt
	// Work that runs side by side passes the gate on this claim.
	gate  *gate
	claim *Claim
}

// Open is for a caller that holds one place at the solver's gate.
func (c *Check) Open(solver *kernel.Solver) *Sessions {
	s := &Sessions{Check: c, solver: solver, Of: map[*Unit]*search.Session{}, gate: &gate{free: 1}, claim: &Claim{}}
	for _, u := range c.Units {
		s.Of[u] = u.Open(solver)
	}
	if solver == nil {
		s.unsolved = search.Doubt{Cause: search.SolverError, Reason: "there is no solver", Transient: true}
	}
	return s
}

// openInQueue is for work that waits its turn with the proofs.
func (c *Check) openInQueue(standing *Claim) *Sessions {
	solver, err := c.Engine.start(&c.Engine.proofs)
	s := c.Open(solver)
	if err != nil {
		s.unsolved.Reason = err.Error()
	}
	s.gate, s.claim = &c.Engine.proofs.gate, standing
	return s
}

// start returns once the work has a place.
func (s *Sessions) start(ctx context.Context, running *sync.WaitGroup, work func(context.Context)) {
	if place := s.gate.await(ctx, s.claim); place != nil {
		running.Go(func() { s.gate.use(ctx, place, work) })
	}
}

// attempt does work that needs the solver, and gives a doubt if there is none or if it panics.
func (s *Sessions) attempt(work func()) search.Doubt {
	if s.unsolved.Cause != "" {
		return s.unsolved
	} else if err := Contain(work); err != nil {
		return search.Doubt{Cause: search.ToolBug, Reason: err.Error(), Transient: true}
	}
	return search.Doubt{}
}

func (s *Sessions) Survey(ctx context.Context, u *Unit) prover.Survey {
	survey, ok := s.Engine.cache.surveys.Get(u.surveyKey)
	if ok {
		return survey
	}
	switch doubt := s.attempt(func() { survey = prover.Inspect(ctx, s.Of[u]) }); {
	case doubt.Cause == search.ToolBug:
		return prover.Survey{Warnings: []string{"the assumptions were not checked: " + doubt.Reason}, Doubt: doubt}
	case doubt.Cause != "":
		return prover.Survey{Doubt: doubt}
	// A conflict points into the text that it was found in.
	case ctx.Err() == nil && !survey.Transient && len(survey.Warnings)+len(survey.Conflict) == 0:
		s.Engine.cache.surveys.Add(u.surveyKey, survey, answerSize)
	}
	return survey
}

func (s *Sessions) prove(ctx context.Context, u *Unit, property *props.Property) prover.Result {
	key := prover.Key(s.Of[u], property)
	result, ok := s.Engine.cache.result(key, u.Runs)
	if ok {
		return result
	}
	if doubt := s.attempt(func() { result = prover.Prove(ctx, s.Of[u], property) }); doubt.Cause != "" {
		return prover.Result{Doubt: doubt}
	}
	if ctx.Err() == nil {
		s.Engine.cache.Remember(key, result)
	}
	return u.Runs.result(result)
}

// Decide gives one of the verdicts, which it proves in place if need be.
func (s *Sessions) Decide(ctx context.Context, verdicts []Verdict, i int) Verdict {
	switch v := &verdicts[i]; {
	case !v.IsPending():
	case v.IsInvariant:
		s.proveInvariants(ctx, verdicts, nil)
	default:
		v.Result = s.prove(ctx, v.Unit, v.Property)
	}
	return verdicts[i]
}
