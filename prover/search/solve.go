package search

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/smt"
	"github.com/numprove/numprove/prover/kernel/solver"
	"github.com/numprove/numprove/prover/kernel/term"
)

// solve puts the exact question to the solver, and replays what it finds.
func (s *Session) solve(ctx context.Context, m matcher, question *kernel.Question) Answer {
	grounded := question.Grounded()
	if trial := s.atEverydayPortions(ctx, m, grounded, question.Reduced()); trial != nil {
		return Answer{Trial: trial}
	}
	proof, problem, reply, err := question.Exact(ctx, s.Solver)
	switch {
	case proof.Holds():
		return Answer{Proof: proof}
	case reply.Verdict != solver.Sat:
		return Answer{Doubt: unanswered(ctx, reply, err)}
	case grounded.Closed != term.True:
		return s.findInput(ctx, m, grounded, term.And(question.Reduced(), grounded.Closed), cmp.Or(grounded.Doubt, s.beyondModel()))
	}
	if values := problem.Realize(reply, s.suggest); values != nil {
		return s.judge(ctx, m, values, grounded)
	}
	return s.findInput(ctx, m, grounded, term.And(question.Reduced(), problem.Excluded(reply)), unnamed)
}

const unnamed = "the solver found a case, but no account names or texts could be found that fit it"

// findInput asks about a formula that is stronger than the question, so "unsat" only leaves a doubt.
func (s *Session) findInput(ctx context.Context, m matcher, grounded ground.Grounded, formula *term.Term, doubt string) Answer {
	const attempts = 5
	for range attempts {
		problem := smt.Pose(formula)
		reply, err := s.Pool.Check(ctx, problem.Query)
		if reply.Verdict == solver.Unsat {
			break
		} else if reply.Verdict != solver.Sat {
			return Answer{Doubt: unanswered(ctx, reply, err)}
		}
		if values := problem.Realize(reply, s.suggest); values != nil {
			return s.judge(ctx, m, values, grounded)
		}
		formula, doubt = term.And(formula, problem.Excluded(reply)), unnamed
	}
	return unknown(doubt)
}

func unanswered(ctx context.Context, reply solver.Answer, err error) Doubt {
	switch {
	case err != nil && ctx.Err() != nil:
		return Interrupted(ctx)
	case err != nil:
		return Doubt{SolverError, err.Error(), true}
	}
	return Doubt{Unknown, strings.TrimSuffix("the solver gave up: "+reply.Reason, ": "), true}
}

// atEverydayPortions makes the question linear, and solvers are far better at those.
func (s *Session) atEverydayPortions(ctx context.Context, m matcher, grounded ground.Grounded, formula *term.Term) *Trial {
	var portions []*term.Term
	nonlinear := false
	term.Visit(func(t *term.Term) bool {
		if t.Sort == term.Real && (t.Op == term.OpUnknown || t.Op == term.OpRead) {
			portions = append(portions, t)
		}
		nonlinear = nonlinear || t.Op == term.OpProduct
		return true
	}, formula)
	if !nonlinear || len(portions) == 0 || s.ExactOnly {
		return nil
	}
	ctx, cancel := s.Briefly(ctx)
	defer cancel()
	for _, percents := range [][]int64{{10}, {30, 70}, {1, 3, 50}, {0, 50, 50}} {
		fixed, pinned := term.Substitution{}, []*term.Term{grounded.Closed}
		for i, portion := range portions {
			fixed[portion.ID] = term.Number(num.Int(percents[i%len(percents)]).Quo(num.Int(100)))
			pinned = append(pinned, term.Eq(portion, fixed[portion.ID]))
		}
		if linear := term.Simplify(fixed.Apply(formula)); linear != term.False {
			if trial := s.findInput(ctx, m, grounded, term.And(append(pinned, linear)...), "").Trial; trial != nil {
				return trial
			}
		}
	}
	return nil
}

func (s *Session) beyondModel() string {
	if len(s.Spec.Scaled) > 0 {
		return s.scaleBound()
	}
	return "it may fail only on a ledger with more accounts than a counterexample can list"
}

// judge says what a replay of the solver's input shows.
func (s *Session) judge(ctx context.Context, m matcher, values *term.Model, grounded ground.Grounded) Answer {
	trial := s.Confirm(s.Run(s.inputOf(values, s.plain())))
	if trial.Fault != "" {
		return faulty(trial)
	}
	surely, possibly := m.test(trial)
	switch {
	case surely && len(s.Spec.Fns) == 0:
		return Answer{Trial: trial}
	case !possibly && grounded.Exact:
		trial.Fault = "the solver's input does not have the effect on the formula that our model gives it"
		return faulty(trial)
	}
	answer := unknown(cmp.Or(grounded.Doubt, "the solver found a case that a replay does not confirm"))
	if grounded.Trace.Starved {
		answer.Reason = fmt.Sprintf("its quantifiers used up the limit of %d instances before it was proved", ground.MaxTriggered)
	} else if grounded.Trace.Used {
		answer.Reason = "the instances that its triggers made do not prove it, and no functions were found that refute it"
	}
	answer.plausible = possibly
	if m.lenient {
		return answer
	}
	for guess := range s.meanings(ctx, m, trial, values) {
		answer.Candidate = cmp.Or(answer.Candidate, guess)
		if !possibly {
			break
		}
		if m.meets(guess) {
			return Answer{Trial: guess}
		}
	}
	answer.Transient = ctx.Err() != nil
	return answer
}
