package analysis

import (
	"context"
	"slices"
	"sync"

	"github.com/numprove/numprove/prover"
)

// Prove decides the pending properties, ahead of checks of lower priority, and
// calls progress after each. Call it once. If ctx ends first, the report is
// never Done.
func (c *Check) Prove(ctx context.Context, priority int, progress func()) {
	c.proveAs(ctx, &claim{priority: priority}, progress)
}

// schedule is the order of the work on one check.
type schedule struct {
	*sessions
	progress func()
	running  sync.WaitGroup
}

func (c *Check) proveAs(ctx context.Context, standing *claim, progress func()) {
	before := c.Report()
	if before.Done {
		return
	}
	s := &schedule{sessions: c.open(&c.engine.proofs), progress: progress}
	s.gate, s.claim = &c.engine.proofs.gate, standing
	surveys := make([]prover.Survey, len(c.units))
	var surveying sync.WaitGroup
	for i, u := range c.units {
		place := s.gate.await(ctx, standing)
		surveying.Add(1)
		s.running.Go(func() {
			s.gate.use(ctx, place, func(ctx context.Context) { surveys[i] = s.survey(ctx, u) })
			surveying.Done()
			s.startUnit(ctx, u, surveys[i], before.Verdicts)
		})
	}
	if surveying.Wait(); ctx.Err() == nil {
		c.update(func(r *Report) { r.surveyed(c.units, surveys) })
		s.settleInvariants(ctx)
	}
	s.running.Wait()
	s.startFindings(ctx, s.weigh)
	s.running.Wait()
	c.update(func(r *Report) { r.Done = ctx.Err() == nil })
}

// start returns once the work has a place.
func (s *schedule) start(ctx context.Context, work func(context.Context)) {
	if place := s.gate.await(ctx, s.claim); place != nil {
		s.running.Go(func() { s.gate.use(ctx, place, work) })
	}
}

// startUnit needs no survey but the unit's own.
func (s *schedule) startUnit(ctx context.Context, u *unit, survey prover.Survey, verdicts []Verdict) {
	for _, verdict := range verdicts {
		if verdict.unit == u && verdict.pending() && !verdict.invariant && len(survey.Conflict) == 0 {
			s.start(ctx, func(ctx context.Context) {
				verdict.Result = s.prove(ctx, u, verdict.Property, verdict.key)
				s.settle(ctx, verdict)
			})
		}
	}
	if u.script != nil {
		s.startFindings(ctx, func(ctx context.Context) []Finding { return s.find(ctx, u, survey) })
	}
}

// startFindings adds them once, however often the search is displaced.
func (s *schedule) startFindings(ctx context.Context, search func(context.Context) []Finding) {
	var added sync.Once
	s.start(ctx, func(ctx context.Context) {
		if findings := search(ctx); ctx.Err() == nil {
			added.Do(func() { s.addFindings(findings) })
		}
	})
}

func (s *schedule) settleInvariants(ctx context.Context) {
	verdicts := s.Report().Verdicts
	if slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.invariant && v.pending() }) {
		s.proveInvariants(ctx, verdicts, true)
		for _, verdict := range verdicts {
			if verdict.invariant {
				s.settle(ctx, verdict)
			}
		}
	}
}

// settle looks for the verdict's place, which moves when a survey withdraws others.
func (s *schedule) settle(ctx context.Context, verdict Verdict) {
	if ctx.Err() != nil {
		return
	}
	s.update(func(r *Report) {
		if i := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.Property == verdict.Property && v.unit == verdict.unit }); i >= 0 {
			r.Verdicts[i] = verdict
		}
	})
	s.progress()
}
