package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/search"
)

// Prove decides the pending properties, ahead of checks of lower priority, and
// calls progress after each. Call it once. If ctx ends first, the report is
// never Done.
func (c *Check) Prove(ctx context.Context, priority int, progress func()) {
	c.ProveAs(ctx, &Claim{Priority: priority}, progress)
}

// schedule is the order of the work on one check.
type schedule struct {
	*Sessions
	progress func()
	running  sync.WaitGroup
	// findings and doubts are guarded by the check.
	findings []Finding
	doubts   []undecided
}

func (c *Check) ProveAs(ctx context.Context, standing *Claim, progress func()) {
	before := c.Peek()
	if before.Done {
		return
	}
	s := &schedule{Sessions: c.openInQueue(standing), progress: progress, findings: slices.Clone(c.ofFiles)}
	surveys := make([]prover.Survey, len(c.Units))
	pending := map[*Unit][]Verdict{}
	for _, verdict := range before.Verdicts {
		if verdict.IsPending() && !verdict.IsInvariant {
			pending[verdict.Unit] = append(pending[verdict.Unit], verdict)
		}
	}
	var surveying sync.WaitGroup
	for i, u := range c.Units {
		place := s.gate.await(ctx, standing)
		surveying.Add(1)
		s.running.Go(func() {
			s.gate.use(ctx, place, func(ctx context.Context) { surveys[i] = s.Survey(ctx, u) })
			surveying.Done()
			s.startUnit(ctx, u, surveys[i], pending[u])
		})
	}
	surveying.Wait()
	if ctx.Err() == nil {
		c.update(func(r *Report) { r.TakeSurveys(c.Units, surveys) })
		s.settleInvariants(ctx)
	}
	s.running.Wait()
	s.startChecks(ctx, nil, s.decidedUnits())
	s.startExamples(ctx)
	s.running.Wait()
	if ctx.Err() == nil {
		c.update(func(r *Report) { r.finish(s.findings, s.doubts) })
	}
}

// startUnit needs no survey but the unit's own.
func (s *schedule) startUnit(ctx context.Context, u *Unit, survey prover.Survey, verdicts []Verdict) {
	if len(survey.Conflict) > 0 {
		return
	}
	for _, verdict := range verdicts {
		s.start(ctx, &s.running, func(ctx context.Context) {
			verdict.Result = s.prove(ctx, u, verdict.Property)
			s.settle(ctx, verdict)
		})
	}
	if u.Script != nil && !u.Script.isNeighbour {
		s.startChecks(ctx, u, []checks.Unit{{Session: s.Of[u], Survey: survey}})
	}
}

// startChecks adds the findings once, however often the search is displaced.
func (s *schedule) startChecks(ctx context.Context, u *Unit, units []checks.Unit) {
	var added sync.Once
	s.start(ctx, &s.running, func(ctx context.Context) {
		findings, doubts := s.Check.findings(u, func(check *checks.Check) (found []checks.Finding, doubt search.Doubt) {
			failure := s.attempt(func() { found, doubt = check.Run(ctx, units...) })
			return found, cmp.Or(failure, doubt)
		})
		if ctx.Err() == nil {
			added.Do(func() {
				s.update(func(*Report) { s.findings, s.doubts = append(s.findings, findings...), append(s.doubts, doubts...) })
			})
		}
	})
}

func (s *schedule) decidedUnits() (units []checks.Unit) {
	results := map[*props.Property]prover.Result{}
	for _, v := range s.Peek().Verdicts {
		results[v.Property] = v.Result
	}
	for _, u := range s.Units {
		units = append(units, checks.Unit{Session: s.Of[u], Results: results, Memory: s.Engine.cache})
	}
	return units
}

func (s *schedule) settleInvariants(ctx context.Context) {
	verdicts := s.Peek().Verdicts
	if slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.IsInvariant && v.IsPending() }) {
		s.proveInvariants(ctx, slices.Clone(verdicts), func(settled []Verdict) { s.settle(ctx, settled...) })
	}
}

// settle takes some verdicts in the report's order. Their places move when a survey withdraws others.
func (s *schedule) settle(ctx context.Context, verdicts ...Verdict) {
	if ctx.Err() != nil {
		return
	}
	s.update(func(r *Report) {
		left := verdicts
		for i := 0; i < len(r.Verdicts) && len(left) > 0; i++ {
			if v := &r.Verdicts[i]; v.Property == left[0].Property && v.Unit == left[0].Unit {
				*v, left = left[0], left[1:]
			}
		}
	})
	for range verdicts {
		s.progress()
	}
}
