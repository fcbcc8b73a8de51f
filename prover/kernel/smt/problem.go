// Package smt puts a formula to a solver as ground arithmetic, and reads real
// strings back out of its answer.
//
// The solver sees a text only as an identity, and the value of a function of
// texts as a constant. Every axiom that we add is true of real strings and functions, so
// "unsat" is a proof. "sat" is a guess until Realize has checked it.
package smt

import (
	"context"

	"github.com/numprove/numprove/prover/kernel/solver"
	"github.com/numprove/numprove/prover/kernel/term"
)

// Problem is a formula with the query that asks whether it can be true.
type Problem struct {
	Query solver.Query

	formula *term.Term
	// asked follows Query.Symbols.
	asked []*term.Term
}

// Pose prepares the question whether formula can be true.
func Pose(ctx context.Context, formula *term.Term) *Problem { return pose(ctx, formula, printer{}) }

// PoseLinear knows of each product only the bounds that any share obeys. That
// settles most questions about portions without nonlinear search, but only its
// "unsat" means anything. It gives nil for a formula with no product.
func PoseLinear(ctx context.Context, formula *term.Term) *Problem {
	nonlinear := false
	term.Visit(func(t *term.Term) bool { nonlinear = nonlinear || t.Op() == term.OpProduct; return !nonlinear }, formula)
	if !nonlinear {
		return nil
	}
	return pose(ctx, formula, printer{linear: true})
}

func pose(ctx context.Context, formula *term.Term, p printer) *Problem {
	text, axioms := "", axiomsFor(ctx, formula)
	// Past its time no solver is asked, and a query with nothing in it proves nothing.
	if ctx.Err() == nil {
		text = p.print(append(axioms, formula))
	}
	return &Problem{Query: solver.Query{Text: text, Symbols: p.symbols}, formula: formula, asked: p.asked}
}

// Standalone is the query as a file that any solver runs.
func (p *Problem) Standalone() string {
	return "(set-logic ALL)\n" + p.Query.Text + "(check-sat)\n"
}
