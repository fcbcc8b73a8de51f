package prover

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/smt"
	"github.com/numprove/numprove/prover/solver"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/prover/total"
	"github.com/numprove/numprove/prover/trigger"
)

// meanings gives a trial once for each guess at total functions that extend a
// model's values, each able to settle quantifiers over the integers.
func (s *Session) meanings(ctx context.Context, m matcher, trial *Trial, values *term.Model) iter.Seq[*Trial] {
	tables := map[string]total.Table{}
	fns := slices.DeleteFunc(slices.Clone(s.Spec.Fns), func(fn *props.Fn) bool { return fn.Broken })
	rows := 0
	for _, fn := range fns {
		tables[fn.Name] = encode.Table(values, fn)
		rows += len(tables[fn.Name])
	}
	solve := s.integerSolver(ctx)
	return func(yield func(*Trial) bool) {
		with := func(functions map[string]*props.Fn) *Trial {
			return trial.meaning(evaluate.Meaning{Functions: functions, Solve: solve})
		}
		var shown map[string]*props.Fn
		for shown = range total.Guesses(fns, tables, s.assumptions) {
			break
		}
		// Values that only instances asked for may suit no simple function, so they are left out at first.
		ev := evaluate.Evaluator{World: trial.meaning(evaluate.Meaning{Functions: shown}).World, Named: m.named}
		needed := ev.Tables(slices.Concat(m.True, m.False))
		if !yield(with(s.fitGroups(fns, needed, with))) || len(fns) == 0 || rows > maxRows || !yield(with(s.fitGroups(fns, tables, with))) {
			return
		}
		for functions := range total.Guesses(fns, tables, s.assumptions) {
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
	for _, group := range total.Groups(fns, s.assumptions) {
		fits := s.Meeting(Goal{True: group.Assumptions, unassumed: true})
		for functions := range total.Guesses(group.Fns, tables, group.Assumptions) {
			if maps.Copy(fitted, functions); fits(with(functions)) {
				break
			}
		}
	}
	return fitted
}

func (t *Trial) meaning(meaning evaluate.Meaning) *Trial {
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
		question := props.Quantify("exists", variables, formula)
		query := new(encode.Scene).NewQuery(nil, encode.Matching{Plan: trigger.Plan{}.With(question), Rounds: encode.MaxRounds})
		ground := query.Ground(query.Formula(question))
		if found, ok := known.Load(ground.Formula.ID); ok {
			return found.(solution).values, found.(solution).certain
		}
		brief, cancel := s.briefly(ctx)
		defer cancel()
		problem := smt.Pose(ground.Formula)
		answer, failed := s.ask(brief, problem)
		if failed != nil {
			return nil, false
		}
		found := solution{certain: answer.Verdict == solver.Unsat}
		if !found.certain {
			if model := problem.Realize(answer, s.suggest); model != nil {
				for _, value := range ground.Witnesses[0].Values {
					chosen, _ := model.Get(value.Num.Name)
					found.values = append(found.values, chosen.Num)
				}
			}
		}
		known.Store(ground.Formula.ID, found)
		return found.values, found.certain
	}
}
