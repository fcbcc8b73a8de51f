package search

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/smt"
	"github.com/numprove/numprove/prover/kernel/solver"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/prover/search/predict"
	"github.com/numprove/numprove/prover/search/total"
)

// meanings gives a trial once for each guess at total functions that extend a
// model's values, each able to settle quantifiers over the integers.
func (s *Session) meanings(ctx context.Context, m matcher, trial *Trial, values *term.Model) iter.Seq[*Trial] {
	tables := map[string]total.Table{}
	fns := slices.DeleteFunc(slices.Clone(s.Spec.Fns), func(fn *props.Fn) bool { return fn.Broken })
	rows := 0
	for _, fn := range fns {
		tables[fn.Name] = predict.Table(values, fn)
		rows += len(tables[fn.Name])
	}
	solve := s.integerSolver(ctx)
	return func(yield func(*Trial) bool) {
		with := func(functions map[string]*props.Fn) *Trial {
			return trial.Under(evaluate.Meaning{Functions: functions, Solve: solve})
		}
		var shown map[string]*props.Fn
		for shown = range total.Guesses(fns, tables, s.Assumptions) {
			break
		}
		// Values that only instances asked for may suit no simple function, so they are left out at first.
		ev := evaluate.Evaluator{World: trial.Under(evaluate.Meaning{Functions: shown}).World, Named: m.named}
		needed := ev.Tables(slices.Concat(m.Formulas(), m.assumptions))
		if !yield(with(s.fitGroups(fns, needed, with))) || len(fns) == 0 || rows > maxRows || !yield(with(s.fitGroups(fns, tables, with))) {
			return
		}
		for functions := range total.Guesses(fns, tables, s.Assumptions) {
			if !yield(with(functions)) {
				return
			}
		}
	}
}

// maxRows is the most values that a guess is checked with.
const maxRows = 64

// fitGroups guesses each group of functions against its own assumptions.
func (s *Session) fitGroups(fns []*props.Fn, tables map[string]total.Table, with func(map[string]*props.Fn) *Trial) map[string]*props.Fn {
	fitted := map[string]*props.Fn{}
	for _, group := range total.Groups(fns, s.Assumptions) {
		fits := matcher{Goal: kernel.Where(group.Assumptions...), named: s.Named()}.meets
		for functions := range total.Guesses(group.Fns, tables, group.Assumptions) {
			maps.Copy(fitted, functions)
			if fits(with(functions)) {
				break
			}
		}
	}
	return fitted
}

// Under gives the trial with a meaning for its functions.
func (t *Trial) Under(meaning evaluate.Meaning) *Trial {
	copied := *t
	copied.World = t.With(meaning)
	return &copied
}

// integerSolver remembers its answers, since a replay of a similar input asks the same.
func (s *Session) integerSolver(ctx context.Context) func([]*props.Binder, *props.Expr) ([]num.Num, bool) {
	type solution struct {
		values  []num.Num
		certain bool
	}
	var known sync.Map
	return func(variables []*props.Binder, formula *props.Expr) ([]num.Num, bool) {
		question := props.Exists.Over(variables, formula)
		query := new(ground.Execution).NewQuery(nil, ground.Matching{Plan: trigger.Plan{}.With(question), Rounds: ground.MaxRounds})
		grounded := query.Ground(ctx, query.Formula(question))
		if found, ok := known.Load(grounded.Formula.ID()); ok {
			return found.(solution).values, found.(solution).certain
		}
		brief, cancel := s.Briefly(ctx)
		defer cancel()
		problem := smt.Pose(ctx, grounded.Formula)
		answer, _ := s.Pool.Check(brief, problem.Query)
		if answer.Verdict == solver.Unknown {
			return nil, false
		}
		found := solution{certain: answer.Verdict == solver.Unsat}
		if !found.certain {
			if model := problem.Realize(answer, s.suggest); model != nil {
				for _, value := range grounded.Witnesses[0].Values {
					chosen, _ := model.Get(value.Num.Name())
					found.values = append(found.values, chosen.Num)
				}
			}
		}
		known.Store(grounded.Formula.ID(), found)
		return found.values, found.certain
	}
}
