package prover

import (
	"context"

	"github.com/numprove/numprove/prover/smt"
	"github.com/numprove/numprove/prover/solver"
	"github.com/numprove/numprove/prover/term"
)

// Refutes reports whether a term built from those of Translate is proved false
// on every input. It leaves the assumptions out, and looks for no example.
func (s *Session) Refutes(ctx context.Context, formula *term.Term) bool {
	formula = term.Simplify(term.And(formula, term.And(s.model().scene.Facts...)))
	if formula.IsConst() {
		return formula == term.False
	}
	answer, failed := s.ask(ctx, smt.Pose(formula))
	return failed == nil && answer.Verdict == solver.Unsat
}

// Departs is true of the inputs that the ledger's older runtime may treat differently.
func (s *Session) Departs() *term.Term { return s.model().scene.Runs.Departs() }
