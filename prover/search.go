package prover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/smt"
	"github.com/numprove/numprove/prover/solver"
	"github.com/numprove/numprove/prover/term"
)

// Goal describes an input: one that meets the assumptions, and on which some
// formulas are true and others false.
type Goal struct {
	True, False []*props.Expr
	// Widened instantiates quantifiers at every term that could be a trigger, and at the Seeds.
	Widened bool
	Seeds   []*props.Expr

	// lenient is content with an input that satisfies the instances made.
	lenient bool
	// unassumed leaves the assumptions out.
	unassumed bool
}

// And adds formulas that must be true.
func (g Goal) And(formulas ...*props.Expr) Goal {
	g.True = slices.Concat(g.True, formulas)
	return g
}

// Finding is the answer to a search: a confirmed Trial, a proof of None, or
// neither, with a Doubt.
type Finding struct {
	Trial *Trial
	None  bool
	Doubt Result
	// candidate is an input that the solver proposed and replay did not settle.
	candidate *Trial
	// plausible reports that the replay did not refute it either.
	plausible bool
	trace     encode.Trace
}

func doubt(status Status, reason string) Finding {
	return Finding{Doubt: Result{Status: status, Reason: reason}}
}

// matcher tests trials against one goal.
type matcher struct {
	Goal
	named []*props.Expr
}

func (s *Session) matcher(goal Goal) matcher {
	m := matcher{goal, s.namedBy(slices.Concat(goal.True, goal.False))}
	if !goal.unassumed {
		m.True = slices.Concat(goal.True, s.assumptions)
	}
	return m
}

// test gives whether a trial surely meets the goal, and whether it may.
func (m matcher) test(trial *Trial) (surely, possibly bool) {
	if trial.fault != "" {
		return false, false
	}
	ev := evaluate.Evaluator{World: trial.World, Named: m.named}
	surely = true
	for i, formulas := range [2][]*props.Expr{m.False, m.True} {
		for _, formula := range formulas {
			value := ev.Evaluate(formula)
			if value.Is(i == 0) {
				return false, false
			}
			surely = surely && !value.Open
		}
	}
	return surely, true
}

func (m matcher) meets(trial *Trial) bool {
	surely, _ := m.test(trial)
	return surely
}

// Admits reports whether a trial may meet the assumptions.
func (s *Session) Admits() func(*Trial) bool {
	m := s.matcher(Goal{})
	return func(trial *Trial) bool { _, possibly := m.test(trial); return possibly }
}

// Meeting gives a test of whether a trial surely meets a goal.
func (s *Session) Meeting(goal Goal) func(*Trial) bool { return s.matcher(goal).meets }

// Search looks among the samples, and then among all inputs.
func (s *Session) Search(ctx context.Context, goal Goal) Finding {
	samples := s.samples()
	if at := slices.IndexFunc(samples, func(t *Trial) bool { return t.fault != "" }); at >= 0 {
		return faulty(samples[at])
	}
	m := s.matcher(goal)
	for _, trial := range samples {
		if ctx.Err() != nil {
			return Finding{Doubt: *interrupted(ctx)}
		}
		if !s.exactOnly && m.meets(trial) {
			return Finding{Trial: trial}
		}
	}
	const long = 4
	if s.statements() >= long && !s.exactOnly {
		for trial := range s.lavish(slices.Concat(m.True, m.False)) {
			if m.meets(trial) && s.confirm(trial).fault == "" {
				return Finding{Trial: trial}
			}
		}
	}
	query, ground := s.translate(m)
	if weaker := cmp.Or(ground.Lean, ground.Formula); (ground.Cut || ground.Lean != nil && !s.exactOnly) && s.disproves(ctx, query, weaker) {
		return Finding{None: true}
	}
	if ground.Cut {
		return doubt(Unknown, query.Doubt)
	}
	formula, none := s.reduce(ctx, query, ground.Formula)
	finding := Finding{None: true}
	if !none {
		if finding = s.solveAtPortions(ctx, m, query, ground, formula); finding.Trial == nil {
			finding = s.solve(ctx, m, query, ground, formula)
		}
	}
	if finding.candidate != nil && ground.Trace.Used && !ground.Trace.Starved && !goal.Widened {
		// More instances give values that are likelier to extend to whole functions.
		// They may only find an input: a proof must obey the triggers.
		goal.Widened = true
		if wider := s.Search(ctx, goal); wider.Trial != nil {
			finding = wider
		}
	}
	finding.trace = ground.Trace
	return finding
}

func (s *Session) translate(m matcher) (*encode.Query, encode.Ground) {
	const widenedRounds = 3
	matching := encode.Matching{Plan: s.plan().With(slices.Concat(m.False, m.True)...), Rounds: encode.MaxRounds}
	if m.Widened {
		matching = encode.Matching{Plan: matching.Plan.Widened(), Rounds: widenedRounds, Seeds: m.Seeds}
	}
	query := s.model().scene.NewQuery(m.named, matching)
	var parts []*term.Term
	for _, formula := range m.False {
		parts = append(parts, term.Not(query.Formula(formula)))
	}
	for _, formula := range m.True {
		parts = append(parts, query.Formula(formula))
	}
	return query, query.Ground(term.And(parts...))
}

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
