package search

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/smt"
	"github.com/numprove/numprove/prover/kernel/solver"
	"github.com/numprove/numprove/prover/kernel/term"
)

// solve puts the exact question to the solver, and replays what it finds.
func (s *Session) solve(ctx context.Context, m matcher, question *kernel.Question) Answer {
	grounded := question.Grounded()
	if trial := s.atEverydayValues(ctx, m, grounded, question.Reduced()); trial != nil {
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
		problem := smt.Pose(ctx, formula)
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

// atEverydayValues fixes the portions, which makes the question linear, and in a large one the
// names too, which leaves little but arithmetic. Solvers are far better at those.
func (s *Session) atEverydayValues(ctx context.Context, m matcher, grounded ground.Grounded, formula *term.Term) *Trial {
	const large = 400
	var portions, texts []*term.Term
	nonlinear, size := false, 0
	term.Visit(func(t *term.Term) bool {
		role, _ := model.RoleOf(t)
		if t.Sort() == term.Real && (t.Op() == term.OpUnknown || t.Op() == term.OpRead) {
			portions = append(portions, t)
		} else if t.Sort() == term.Text &&
			(role == model.OfVariable || role == model.OfWitness && strings.HasSuffix(t.Name(), model.PartSuffix)) {
			texts = append(texts, t)
		}
		nonlinear, size = nonlinear || t.Op() == term.OpProduct, size+1
		return true
	}, formula)
	if s.ExactOnly {
		return nil
	}
	ctx, cancel := s.Briefly(ctx)
	defer cancel()
	try := func(texts []*term.Term, percents ...int64) *Trial {
		fixed, pinned, plain := term.Substitution{}, []*term.Term{}, s.plain()
		for _, text := range texts {
			fixed[text.ID()] = term.Literal(plain(text, nil).Text)
			pinned = append(pinned, term.Eq(text, fixed[text.ID()]))
		}
		for i := 0; nonlinear && i < len(portions); i++ {
			fixed[portions[i].ID()] = term.Number(num.Int(percents[i%len(percents)]).Quo(num.Int(100)))
			pinned = append(pinned, term.Eq(portions[i], fixed[portions[i].ID()]))
		}
		easy := term.Simplify(fixed.Apply(term.And(formula, grounded.Closed)))
		if easy == term.False {
			return nil
		}
		return s.findInput(ctx, m, grounded, term.And(append(pinned, easy)...), "").Trial
	}
	if size >= large && len(texts) > 0 {
		if trial := try(texts, 10); trial != nil {
			return trial
		}
	}
	for _, percents := range [][]int64{{10}, {30, 70}, {1, 3, 50}, {0, 50, 50}} {
		if !nonlinear || len(portions) == 0 {
			break
		} else if trial := try(nil, percents...); trial != nil {
			return trial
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
