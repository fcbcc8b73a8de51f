package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
)

// likeliest looks for an input that a real ledger could see: with no scopes but the scripts' own, balances
// that the invariants allow, and names that fit the chart. It holds the goal to as much of that as can be had.
func (s explainer) likeliest(ctx context.Context, goal kernel.Goal, norms []Norm, formula *props.Expr, trial *search.Trial) (kernel.Goal, *search.Trial) {
	// An invariant may need a debt, so it goes before the norms on balances.
	var solvent []*props.Expr
	if s.Invariants != nil {
		goal, solvent = withDebts(goal, norms)
	}
	if moves(trial) {
		goal = goal.And(search.MovesMoney)
	}
	var granted []*props.Expr
	var grant func(wishes []*props.Expr)
	grant = func(wishes []*props.Expr) {
		all := slices.Concat(granted, wishes)
		if found := s.meetingAll(ctx, goal, all, trial); found != nil {
			granted, trial = all, found
		} else if half := len(wishes) / 2; half > 0 && ctx.Err() == nil {
			grant(wishes[:half])
			grant(wishes[half:])
		}
	}
	original := trial
	wishes := slices.Concat(s.unscoped(), slices.DeleteFunc(slices.Clone(s.Invariants), (*props.Expr).HasSum), solvent, []*props.Expr{s.charted(formula)})
	// Short of time, a norm may have been given up and nothing gained.
	if grant(wishes); ctx.Err() != nil {
		return goal, original
	}
	return goal.And(granted...), trial
}

// meetingAll asks the solver only for the wishes that some input broke, since a ledger has many that bear on nothing.
func (s explainer) meetingAll(ctx context.Context, goal kernel.Goal, wishes []*props.Expr, trial *search.Trial) *search.Trial {
	for trial != nil {
		broken := slices.DeleteFunc(slices.Clone(wishes), func(wish *props.Expr) bool {
			return slices.Contains(goal.True, wish) || s.Meeting(kernel.Where(wish))(trial)
		})
		if len(broken) == 0 {
			break
		}
		goal = goal.And(broken...)
		trial = s.Search(ctx, goal).Trial
	}
	return trial
}

// withDebts takes the norms on balances out of a goal.
func withDebts(goal kernel.Goal, norms []Norm) (looser kernel.Goal, taken []*props.Expr) {
	formulas := Formulas(norms)
	goal.True = slices.DeleteFunc(slices.Clone(goal.True), func(e *props.Expr) bool {
		isOfBalance := e.Op == props.AtLeast && e.Args[0].Op == props.Before && slices.Contains(formulas, e)
		if isOfBalance {
			taken = append(taken, e)
		}
		return isOfBalance
	})
	return goal, taken
}

// balanced mends each invariant about a sum that one more balance in each asset can mend.
// The solver would spread odd amounts over many accounts, and no replay could round them.
func (s explainer) balanced(ctx context.Context, goal kernel.Goal, norms []Norm, trial *search.Trial) *search.Trial {
	goal, _ = withDebts(goal, norms)
	sh := s.newShrinker(ctx, trial, nil)
	for _, invariant := range s.Invariants {
		held := slices.DeleteFunc(slices.Clone(s.Invariants), func(e *props.Expr) bool { return !Allows(sh.best.Input, e) })
		if !invariant.HasSum() || slices.Contains(held, invariant) {
			continue
		}
		held = append(held, invariant)
		sh.keeps = s.Meeting(goal.And(held...))
		for _, account := range s.counterparts(invariant) {
			if sh.try(func(in *replay.Input) { offset(in, account, invariant) }) {
				break
			}
		}
	}
	return sh.confirmed(trial)
}

// Allows reports whether an input starts from a ledger that meets an invariant.
func Allows(input replay.Input, invariant *props.Expr) bool {
	return (&evaluate.Evaluator{World: &evaluate.World{Input: input}}).Evaluate(invariant).Is(true)
}

// counterparts names an account for each that an invariant speaks of. The last go first, since where money comes from is usually written last.
func (s explainer) counterparts(invariant *props.Expr) (accounts []replay.Account) {
	props.Walk(invariant, func(e *props.Expr) bool {
		patterns := []*props.Expr{e}
		for _, binder := range e.Binders {
			patterns = append(patterns, binder.Pattern)
		}
		for _, pattern := range patterns {
			if pattern == nil || pattern.Kind != props.AccountName && pattern.Kind != props.Pattern || strings.Contains(pattern.String(), "$") {
				continue
			}
			named := func(id string) string { return strings.NewReplacer("**", id, "*", id).Replace(pattern.String()[1:]) }
			name := named("other")
			if chart := s.Execution().Chart; chart != nil && !chart.Has(name) && chart.Has(named("2")) {
				name = named("2")
			}
			accounts = append(accounts, replay.Account{Name: name})
		}
		return true
	})
	slices.Reverse(accounts)
	return accounts
}

// offset gives an account what an invariant lacks in each asset, if that is the total or one balance, with either sign.
func offset(in *replay.Input, account replay.Account, invariant *props.Expr) {
	for _, row := range in.Balances {
		h := replay.Holding{Account: account, Asset: replay.HoldingOf(row).Asset}
		alike, amounts := replay.Input{}, []num.Num{{}}
		for _, other := range in.Balances {
			if amount := num.FromInt(other.Amount); replay.HoldingOf(other).Asset == h.Asset {
				alike.Balances, amounts[0] = append(alike.Balances, other), amounts[0].Add(amount)
				amounts = append(amounts, amount)
			}
		}
		for i := 0; i < 2*len(amounts) && !Allows(alike, invariant); i++ {
			mended, amount := alike.Clone(), amounts[i/2].Mul(num.Int(int64(i%2*2-1)))
			if mended.AddBalance(h, amount); Allows(mended, invariant) {
				in.AddBalance(h, amount)
				break
			}
		}
	}
}

// unscoped says that no account is in a scope, unless the scripts have some.
func (s explainer) unscoped() []*props.Expr {
	if slices.ContainsFunc(s.Spec.Accounts, func(e *props.Expr) bool { return e.Op == props.Scoped }) {
		return nil
	}
	a := &props.Binder{Name: "a", Type: props.Account}
	return []*props.Expr{props.Forall.Over([]*props.Binder{a}, props.Equal.Of(a.Use(), props.Scoped.Of(a.Use(), props.Quoted(""))))}
}

// charted says that all the parties which variables name fit the chart, but for those that never do.
func (s explainer) charted(formula *props.Expr) *props.Expr {
	fitting := []*props.Expr{props.True.Of()}
	chart := s.Execution().Chart
	for _, party := range s.Parties(formula) {
		if chart != nil && party.HasVariable() && chart.Names() != nil {
			if fits := term.Matches(s.Execution().Value(party).Name, chart.Names()); fits != term.False {
				fitting = append(fitting, search.Modelled(fits))
			}
		}
	}
	return props.Conjunction(fitting)
}
