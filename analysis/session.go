package analysis

import (
	"context"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
)

// sessions answers questions about a check's units, from the cache where it can.
// It holds sampled runs, so it lives only as long as the work that opened it.
type sessions struct {
	*Check
	// of is empty if err says why there is no solver.
	of  map[*unit]*prover.Session
	err error
	// Work that runs side by side passes the gate on this claim.
	gate  *gate
	claim *claim
}

// open is for a caller that holds the lane's one place, unless it then sets a gate.
func (c *Check) open(l *lane) *sessions {
	s := &sessions{Check: c, of: map[*unit]*prover.Session{}, gate: &gate{free: 1}, claim: &claim{}}
	var p *prover.Prover
	if p, s.err = c.engine.start(l); s.err == nil {
		for _, u := range c.units {
			s.of[u] = u.open(p)
		}
	}
	return s
}

func (s *sessions) survey(ctx context.Context, u *unit) prover.Survey {
	if s.err != nil {
		return prover.Survey{Transient: true}
	}
	survey, ok := s.engine.cache.survey(u)
	if ok {
		return survey
	}
	if err := contain(func() { survey = s.of[u].Survey(ctx) }); err != nil {
		return prover.Survey{Warnings: []string{"the assumptions were not checked: " + err.Error()}, Transient: true}
	}
	if ctx.Err() == nil {
		s.engine.cache.addSurvey(u, survey)
	}
	return survey
}

// prove decides a property that is known to the cache by id.
func (s *sessions) prove(ctx context.Context, u *unit, property *props.Property, id key) prover.Result {
	if s.err != nil {
		return s.unsolved()
	}
	result, ok := s.engine.cache.result(id, u.runs)
	if ok {
		return result
	}
	if err := contain(func() { result = s.of[u].Prove(ctx, property) }); err != nil {
		return crashed(err)
	}
	if ctx.Err() == nil {
		s.engine.cache.addResult(id, u.runs, result)
	}
	return placer(u.runs).result(result)
}

func (s *sessions) unsolved() prover.Result {
	return prover.Result{Status: prover.SolverError, Reason: s.err.Error(), Transient: true}
}

func crashed(err error) prover.Result {
	return prover.Result{Status: prover.ToolBug, Reason: err.Error(), Transient: true}
}
