package prover

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/smt"
	"github.com/numprove/numprove/prover/solver"
	"github.com/numprove/numprove/prover/term"
)

// The sizes, in terms, from which a summary is worth a query of its own.
const (
	worthTotals = 120
	worthPulls  = 300
)

// reduce tries the cheap ways to show that a formula cannot be true: folding,
// and for a large one its summaries. Otherwise it gives an equivalent formula.
func (s *Session) reduce(ctx context.Context, query *encode.Query, formula *term.Term, direct bool) (reduced *term.Term, none bool) {
	if s.exactOnly {
		return formula, false
	}
	size := 0
	if !direct {
		size = term.Size(worthPulls, formula)
	}
	if size >= worthTotals {
		if s.refutes(ctx, query.Totals().Apply(formula)) ||
			!slices.ContainsFunc(query.Cases(formula), func(each *term.Term) bool { return term.Simplify(each) != term.False }) {
			return nil, true
		}
	}
	reduced = term.Simplify(formula)
	return reduced, reduced == term.False || s.isUnsat(ctx, smt.PoseLinear(reduced)) ||
		size >= worthPulls && s.refutes(ctx, query.Pulls().Apply(formula))
}

// disproves gives a formula that is weaker than the question a share of the time.
func (s *Session) disproves(ctx context.Context, query *encode.Query, formula *term.Term) bool {
	reduced, none := s.reduce(ctx, query, formula, false)
	return none || s.isUnsat(ctx, smt.Pose(reduced))
}

func (s *Session) refutes(ctx context.Context, summary *term.Term) bool {
	if summary = term.Simplify(summary); summary.IsConst() {
		return summary == term.False
	}
	return s.isUnsat(ctx, cmp.Or(smt.PoseLinear(summary), smt.Pose(summary)))
}

// isUnsat gives a weaker question, if there is one, a share of the time.
func (s *Session) isUnsat(ctx context.Context, problem *smt.Problem) bool {
	if problem == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout/4)
	defer cancel()
	answer, failed := s.ask(ctx, problem)
	return failed == nil && answer.Verdict == solver.Unsat
}

// ask gives a definite answer, or the result that stands in for one.
func (s *Session) ask(ctx context.Context, problem *smt.Problem) (solver.Answer, *Result) {
	answer, err := s.Pool.Check(ctx, problem.Query)
	switch {
	case err != nil && ctx.Err() != nil:
		return answer, interrupted(ctx)
	case err != nil:
		return answer, &Result{Status: SolverError, Reason: err.Error(), Transient: true}
	case answer.Verdict == solver.Unknown:
		reason := "the solver gave up"
		if answer.Reason != "" {
			reason += ": " + answer.Reason
		}
		return answer, &Result{Status: Unknown, Reason: reason, Transient: true}
	}
	return answer, nil
}

func interrupted(ctx context.Context) *Result {
	return &Result{Status: Unknown, Reason: context.Cause(ctx).Error(), Transient: true}
}

func faulty(trial *Trial) Finding {
	input, _ := json.Marshal(trial.Input) // Strings and integers always encode.
	return doubt(ToolBug, trial.fault+", on the input "+string(input))
}

// briefly bounds work that only improves an answer which we already have.
func (s *Session) briefly(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, s.Timeout/4)
}
