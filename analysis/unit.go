package analysis

import (
	"context"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
)

// unit is one program with the declarations about it.
type unit struct {
	program *prover.Program
	spec    *props.Spec
	key     key
}

// session answers questions about a unit, from the cache where it can. It holds
// sampled runs, so it lives only as long as the work that opened it.
type session struct {
	*unit
	cache *cache
	// proving is nil if err says why it could not be opened.
	proving *prover.Session
	err     error
}

func (e *Engine) open(l *lane, u *unit) *session {
	s := &session{unit: u, cache: e.cache}
	var p *prover.Prover
	if p, s.err = e.start(l); s.err == nil {
		s.proving = p.Open(u.program, u.spec)
	}
	return s
}

func (s *session) survey(ctx context.Context) prover.Survey {
	if s.err != nil {
		return prover.Survey{Transient: true}
	}
	survey, ok := s.cache.survey(s.unit)
	if ok {
		return survey
	}
	if err := contain(func() { survey = s.proving.Survey(ctx) }); err != nil {
		return prover.Survey{Warnings: []string{"the assumptions were not checked: " + err.Error()}, Transient: true}
	}
	if ctx.Err() == nil {
		s.cache.addSurvey(s.unit, survey)
	}
	return survey
}

func (s *session) prove(ctx context.Context, property *props.Property) prover.Result {
	if s.err != nil {
		return prover.Result{Status: prover.SolverError, Reason: s.err.Error(), Transient: true}
	}
	result, ok := s.cache.result(s.unit, property)
	if ok {
		return result
	}
	if err := contain(func() { result = s.proving.Prove(ctx, property) }); err != nil {
		return prover.Result{Status: prover.ToolBug, Reason: err.Error(), Transient: true}
	}
	if ctx.Err() == nil {
		s.cache.addResult(s.unit, property, result)
	}
	return result
}
