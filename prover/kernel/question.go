package kernel

import (
	"cmp"
	"context"
	"math"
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

// Question is a goal on its way to a ground formula, which is true on each input that
// meets the goal. It is not safe for concurrent use.
type Question struct {
	ctx    context.Context
	theory *Theory
	goal   Goal
	reads  abstract.Reads
	// grounded is nil until it is needed, and reduced is true exactly when its formula is.
	grounded *ground.Grounded
	reduced  *term.Term
}

// Pose starts a question. Its translation is cut off when ctx ends.
func (t *Theory) Pose(ctx context.Context, goal Goal) *Question {
	return &Question{ctx: ctx, theory: t, goal: goal}
}

// translate gives the goal with placeholders for its quantifiers and sums.
func (q *Question) translate() (*ground.Query, *term.Term) {
	const widenedRounds = 3
	t := q.theory
	helped := t.helped(q.goal).And(t.assumptions...)
	matching := ground.Matching{Plan: t.plan().With(helped.Formulas()...), Rounds: ground.MaxRounds}
	if q.goal.Widened {
		matching = ground.Matching{Plan: matching.Plan.Widened(), Rounds: widenedRounds, Seeds: q.goal.Seeds}
	}
	query := t.Execution().NewQuery(t.NamedWith(helped.Formulas()...), matching)
	var parts []*term.Term
	for _, formula := range helped.False {
		parts = append(parts, term.Not(query.Formula(formula)))
	}
	for _, formula := range helped.True {
		parts = append(parts, query.Formula(formula))
	}
	return query, term.And(parts...)
}

// ground keeps a translation if it is the whole.
func (q *Question) ground(lean, signs bool) (grounded ground.Grounded) {
	query, formula := q.translate()
	if lean {
		grounded = query.Lean(q.ctx, formula, signs)
	} else {
		grounded = query.Ground(q.ctx, formula)
	}
	q.reads = abstract.Reads{Runs: q.theory.Execution().Runs, Observed: query.Observed}
	if !grounded.Partial {
		q.grounded, q.reduced = &grounded, grounded.Formula
	}
	return grounded
}

// Grounded gives the whole translation.
func (q *Question) Grounded() ground.Grounded {
	if q.grounded == nil {
		q.ground(false, false)
	}
	return *q.grounded
}

// Reduced gives its formula, as far as Shortcut has folded it.
func (q *Question) Reduced() *term.Term { return cmp.Or(q.reduced, q.Grounded().Formula) }

// proof takes "" for a refutation that failed.
func (q *Question) proof(by Method) Proof {
	if by == "" {
		return Proof{}
	}
	return Proof{q.theory.Key(q.goal), by}
}

// Lean looks for a proof from a much smaller formula that follows from the whole, if there is one. With no solver it only folds.
func (q *Question) Lean(ctx context.Context, s *Solver) Proof {
	lean, asked := q.ground(true, false), s
	if lean.Unsigned {
		asked = nil
	}
	switch {
	case !lean.Partial && s == nil:
		return q.proof(q.refute(ctx, nil, lean.Formula))
	case lean.Partial && q.refute(ctx, asked, lean.Formula) != "":
		return q.proof(ByLean)
	case lean.Unsigned && s != nil && q.refute(ctx, s, q.ground(true, true).Formula) != "":
		return q.proof(BySigns)
	}
	return Proof{}
}

// Shortcut tries the cheap ways to a proof. They are all that there is for a
// formula that was cut off, which is too large to ask about exactly.
func (q *Question) Shortcut(ctx context.Context, s *Solver) Proof {
	if !s.ExactOnly && q.grounded == nil {
		if proof := q.Lean(ctx, s); proof.Holds() {
			return proof
		}
	}
	if q.Grounded().Cut {
		return q.proof(q.refute(ctx, s, q.grounded.Formula))
	}
	reduced, by := q.reduce(ctx, s, q.grounded.Formula, !q.goal.Direct)
	q.reduced = cmp.Or(reduced, q.reduced)
	return q.proof(by)
}

// Exact asks the solver about the whole formula, and gives its answer too.
func (q *Question) Exact(ctx context.Context, s *Solver) (Proof, *smt.Problem, solver.Answer, error) {
	problem := smt.Pose(ctx, q.Reduced())
	answer, err := s.Pool.Check(ctx, problem.Query)
	if err == nil && answer.Verdict == solver.Unsat {
		return q.proof(ByExact), problem, answer, nil
	}
	return Proof{}, problem, answer, err
}

// Try looks only for a proof, in a share of the time. Of the instances that
// triggers made it uses those that are listed: fewer can only weaken the formula.
func (q *Question) Try(ctx context.Context, s *Solver, instances []*ground.Instance) Proof {
	own := slices.DeleteFunc(slices.Clone(instances), func(each *ground.Instance) bool { return !slices.Contains(q.Grounded().Trace.Made, each) })
	return q.proof(q.refute(ctx, s, q.Grounded().With(own)))
}

func (q *Question) refute(ctx context.Context, s *Solver, formula *term.Term) Method {
	reduced, by := q.reduce(ctx, s, formula, true)
	if by == "" && s != nil && s.isUnsat(ctx, smt.Pose(ctx, reduced)) {
		return ByExact
	}
	return by
}

// worthTotals is the size, in terms, from which a summary is worth a query of its own.
const worthTotals = 400

// reduce shows that a formula cannot be true, by refuting one that follows from
// it. Otherwise it gives an equivalent formula. With no solver it only folds.
func (q *Question) reduce(ctx context.Context, s *Solver, formula *term.Term, summarise bool) (*term.Term, Method) {
	if s != nil && s.ExactOnly || ctx.Err() != nil {
		return formula, ""
	}
	// Folding this many terms takes about as long as a solver would.
	size, budget := term.Size(math.MaxInt, formula), 1000
	if !summarise {
		budget /= 3
	}
	byTotals := func(worthAsking bool) bool {
		if ctx.Err() != nil {
			return false
		}
		short := q.reads.Totals().Apply(formula)
		if term.Refutes(short, budget) {
			return true
		} else if !summarise || !worthAsking || s == nil || term.Size(size, short) > size*3/4 {
			return false
		}
		short = term.Simplify(short)
		return short != term.True && s.isUnsat(ctx, cmp.Or(smt.PoseLinear(ctx, short), smt.Pose(ctx, short)))
	}
	if size >= worthTotals && byTotals(true) {
		return nil, ByTotals
	}
	switch reduced := term.Simplify(formula); {
	case reduced == term.False:
		return nil, ByFolding
	case term.Refutes(reduced, budget):
		return nil, ByCases
	case size < worthTotals && byTotals(false):
		return nil, ByTotals
	case s != nil && s.isUnsat(ctx, smt.PoseLinear(ctx, reduced)):
		return nil, ByBounds
	default:
		return reduced, ""
	}
}
