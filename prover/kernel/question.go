package kernel

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/numprove/numprove/prover/kernel/abstract"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/smt"
	"github.com/numprove/numprove/prover/kernel/solver"
	"github.com/numprove/numprove/prover/kernel/term"
)

// Solver is what all proofs share.
type Solver struct {
	Pool *solver.Pool
	// Timeout is for each property.
	Timeout time.Duration
	// ExactOnly skips the shortcuts, so that tests can hold them against the exact question.
	ExactOnly bool
}

// Briefly bounds work that only saves time, or improves an answer which we already have.
func (s *Solver) Briefly(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, s.Timeout/4)
}

// isUnsat gives a problem, if there is one, a share of the time.
func (s *Solver) isUnsat(ctx context.Context, problem *smt.Problem) bool {
	if problem == nil {
		return false
	}
	ctx, cancel := s.Briefly(ctx)
	defer cancel()
	answer, err := s.Pool.Check(ctx, problem.Query)
	return err == nil && answer.Verdict == solver.Unsat
}

// Question is a goal as a ground formula, which is true on each input that
// meets the goal. It is not safe for concurrent use.
type Question struct {
	theory   *Theory
	goal     Goal
	reads    abstract.Reads
	grounded ground.Grounded
	// reduced is true exactly when the grounded formula is.
	reduced *term.Term
}

// Pose translates a goal.
func (t *Theory) Pose(goal Goal) *Question {
	const widenedRounds = 3
	helped := t.helped(goal).And(t.Assumptions...)
	matching := ground.Matching{Plan: t.Plan().With(helped.Formulas()...), Rounds: ground.MaxRounds}
	if goal.Widened {
		matching = ground.Matching{Plan: matching.Plan.Widened(), Rounds: widenedRounds, Seeds: goal.Seeds}
	}
	query := t.Execution().NewQuery(t.NamedWith(helped.Formulas()...), matching)
	var parts []*term.Term
	for _, formula := range helped.False {
		parts = append(parts, term.Not(query.Formula(formula)))
	}
	for _, formula := range helped.True {
		parts = append(parts, query.Formula(formula))
	}
	grounded := query.Ground(term.And(parts...))
	return &Question{t, goal, abstract.Reads{Runs: t.Execution().Runs, Observed: query.Observed}, grounded, grounded.Formula}
}

// Grounded gives the translation.
func (q *Question) Grounded() ground.Grounded { return q.grounded }

// Reduced gives the formula, as far as Shortcut has folded it.
func (q *Question) Reduced() *term.Term { return q.reduced }

// proof takes "" for a refutation that failed.
func (q *Question) proof(by Method) Proof {
	if by == "" {
		return Proof{}
	}
	return Proof{q.theory.Key(q.goal), by}
}

// Shortcut tries the cheap ways to a proof. They are all that there is for a
// formula that was cut off, which is too large to ask about exactly.
func (q *Question) Shortcut(ctx context.Context, s *Solver) Proof {
	lean := q.grounded.Lean
	if q.grounded.Cut || lean != nil && !s.ExactOnly {
		if q.refute(ctx, s, cmp.Or(lean, q.grounded.Formula)) != "" {
			return q.proof(ByLean)
		}
	}
	if q.grounded.Cut {
		return Proof{}
	}
	reduced, by := q.reduce(ctx, s, q.grounded.Formula, !q.goal.Direct)
	q.reduced = cmp.Or(reduced, q.reduced)
	return q.proof(by)
}

// Exact asks the solver about the whole formula, and gives its answer too.
func (q *Question) Exact(ctx context.Context, s *Solver) (Proof, *smt.Problem, solver.Answer, error) {
	problem := smt.Pose(q.reduced)
	answer, err := s.Pool.Check(ctx, problem.Query)
	if err == nil && answer.Verdict == solver.Unsat {
		return q.proof(ByExact), problem, answer, nil
	}
	return Proof{}, problem, answer, err
}

// Try looks only for a proof, in a share of the time. Of the instances that
// triggers made it uses those that are listed: fewer can only weaken the formula.
func (q *Question) Try(ctx context.Context, s *Solver, instances []*ground.Instance) Proof {
	own := slices.DeleteFunc(slices.Clone(instances), func(each *ground.Instance) bool { return !slices.Contains(q.grounded.Trace.Made, each) })
	return q.proof(q.refute(ctx, s, q.grounded.With(own)))
}

func (q *Question) refute(ctx context.Context, s *Solver, formula *term.Term) Method {
	reduced, by := q.reduce(ctx, s, formula, true)
	if by == "" && s.isUnsat(ctx, smt.Pose(reduced)) {
		return ByExact
	}
	return by
}

// The sizes, in terms, from which a summary is worth a query of its own.
const (
	worthTotals = 120
	worthPulls  = 300
)

// reduce shows that a formula cannot be true, by refuting one that follows from
// it. Otherwise it gives an equivalent formula.
func (q *Question) reduce(ctx context.Context, s *Solver, formula *term.Term, summarise bool) (*term.Term, Method) {
	if s.ExactOnly {
		return formula, ""
	}
	isFalse := func(summary *term.Term) bool {
		summary = term.Simplify(summary)
		return summary == term.False || summary != term.True && s.isUnsat(ctx, cmp.Or(smt.PoseLinear(summary), smt.Pose(summary)))
	}
	size := 0
	if summarise {
		size = term.Size(worthPulls, formula)
	}
	if size >= worthTotals && isFalse(q.reads.Totals().Apply(formula)) {
		return nil, ByTotals
	}
	if size >= worthTotals && !slices.ContainsFunc(q.reads.Cases(formula), func(each *term.Term) bool { return term.Simplify(each) != term.False }) {
		return nil, ByCases
	}
	switch reduced := term.Simplify(formula); {
	case reduced == term.False:
		return nil, ByFolding
	case s.isUnsat(ctx, smt.PoseLinear(reduced)):
		return nil, ByBounds
	case size >= worthPulls && isFalse(q.reads.Pulls().Apply(formula)):
		return nil, ByPulls
	default:
		return reduced, ""
	}
}
