package prover

import (
	"cmp"
	"context"
	"fmt"

	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/smt"
	"github.com/numprove/numprove/prover/solver"
	"github.com/numprove/numprove/prover/term"
)

// solveAtPortions looks for an input with everyday portions. That makes the
// question linear, and solvers are far better at those.
func (s *Session) solveAtPortions(ctx context.Context, m matcher, query *encode.Query, ground encode.Ground, formula *term.Term) Finding {
	var portions []*term.Term
	nonlinear := false
	term.Visit(func(t *term.Term) bool {
		if t.Sort == term.Real && (t.Op == term.OpUnknown || t.Op == term.OpRead) {
			portions = append(portions, t)
		}
		nonlinear = nonlinear || t.Op == term.OpProduct
		return true
	}, formula)
	if !nonlinear || len(portions) == 0 || s.exactOnly {
		return Finding{}
	}
	ctx, cancel := s.briefly(ctx)
	defer cancel()
	for _, percents := range [][]int64{{10}, {30, 70}, {1, 3, 50}, {0, 50, 50}} {
		fixed, pinned := term.Substitution{}, []*term.Term{ground.Closed}
		for i, portion := range portions {
			fixed[portion.ID] = term.Number(num.Int(percents[i%len(percents)]).Quo(num.Int(100)))
			pinned = append(pinned, term.Eq(portion, fixed[portion.ID]))
		}
		if linear := term.Simplify(fixed.Apply(formula)); linear != term.False {
			if finding := s.solve(ctx, m, query, ground, term.And(append(pinned, linear)...)); finding.Trial != nil {
				return finding
			}
		}
	}
	return Finding{}
}

// solve puts the exact formula to the solver, and replays what it finds.
func (s *Session) solve(ctx context.Context, m matcher, query *encode.Query, ground encode.Ground, formula *term.Term) Finding {
	const attempts = 6
	const unnamed = "the solver found a case, but no account names or texts could be found that fit it"
	// Only the first query is no stronger than the question, so only its "unsat" is a proof.
	undecided := Finding{None: true}
	confined := ground.Closed == term.True
	for range attempts {
		problem := smt.Pose(formula)
		answer, failed := s.ask(ctx, problem)
		switch {
		case failed != nil:
			return Finding{Doubt: *failed}
		case answer.Verdict == solver.Unsat:
			return undecided
		case !confined:
			formula, confined = term.And(formula, ground.Closed), true
			undecided = doubt(Unknown, cmp.Or(query.Doubt, s.beyondModel()))
			continue
		}
		if values := problem.Realize(answer, s.suggest); values != nil {
			return s.judge(ctx, m, values, query, ground)
		}
		formula, undecided = term.And(formula, problem.Excluded(answer)), doubt(Unknown, unnamed)
	}
	return undecided
}

func (s *Session) beyondModel() string {
	if len(s.Spec.Env.Scaled) > 0 {
		return s.scaleBound()
	}
	return "it may fail only on a ledger with more accounts than a counterexample can list"
}

// judge says what a replay of the solver's input shows.
func (s *Session) judge(ctx context.Context, m matcher, values *term.Model, query *encode.Query, ground encode.Ground) Finding {
	trial := s.confirm(s.run(s.inputOf(values, s.plain())))
	if trial.fault != "" {
		return faulty(trial)
	}
	surely, possibly := m.test(trial)
	switch {
	case surely && len(s.Spec.Fns) == 0:
		return Finding{Trial: trial}
	case !possibly && ground.Exact:
		trial.fault = "the solver's input does not have the effect on the formula that our model gives it"
		return faulty(trial)
	}
	reason := cmp.Or(query.Doubt, "the solver found a case that a replay does not confirm")
	if ground.Trace.Starved {
		reason = fmt.Sprintf("its quantifiers used up the limit of %d instances before it was proved", encode.MaxTriggered)
	} else if ground.Trace.Used {
		reason = "the instances that its triggers made do not prove it, and no functions were found that refute it"
	}
	finding := doubt(Unknown, reason)
	finding.plausible = possibly
	if m.lenient {
		return finding
	}
	for guess := range s.meanings(ctx, m, trial, values) {
		finding.candidate = cmp.Or(finding.candidate, guess)
		if !possibly {
			break
		}
		if m.meets(guess) {
			return Finding{Trial: guess}
		}
	}
	finding.Doubt.Transient = ctx.Err() != nil
	return finding
}
