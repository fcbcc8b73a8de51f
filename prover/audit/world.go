package audit

import (
	"context"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
)

// world is a ledger's scripts under some assumptions. It is safe for concurrent use.
type world struct {
	*shape
	invariant.Ledger
	memory prover.Memory
	// signs are those that were proved, as comparisons with zero.
	signs   map[holding][]props.Op
	byDepth []*leg
	norms   []func() []*props.Expr
	usuals  sync.Map
}

// holding is a family in one asset, or with "" in all.
type holding struct {
	*family
	asset string
}

func newWorld(s *shape, ledger invariant.Ledger, memory prover.Memory, signs map[holding][]props.Op) *world {
	w := &world{shape: s, Ledger: ledger, memory: memory, signs: signs, byDepth: slices.DeleteFunc(slices.Clone(s.all), func(l *leg) bool { return l.send.in.isLong() })}
	slices.SortStableFunc(w.byDepth, byDepth)
	for _, t := range s.templates {
		w.norms = append(w.norms, sync.OnceValue(func() []*props.Expr { return normsOf(w.session(t)) }))
	}
	return w
}

func (w *world) session(t *template) *search.Session { return w.Scripts[t.index].Session }

// normsOf says what an ordinary call is. It leaves the balances open.
func normsOf(s *search.Session) []*props.Expr {
	norms := slices.DeleteFunc(explain.Formulas(explain.Norms(s, props.True.Of())), func(norm *props.Expr) bool {
		return props.Contains(norm, func(e *props.Expr) bool { return e.Op == props.Before })
	})
	for _, party := range s.Spec.Parties {
		if chart := s.Program.Chart; chart != nil && chart.Names() != nil && party.Kind == props.AccountName && party.HasVariable() {
			if fits := term.Matches(s.Execution().Value(party).Name, chart.Names()); fits != term.False {
				norms = append(norms, search.Modelled(fits))
			}
		}
	}
	return norms
}

func (w *world) ordinary(t *template) kernel.Goal { return kernel.Where(w.norms[t.index]()...) }

// positive says that each amount that the caller passes is more than 0.
func (w *world) positive(t *template) (formulas []*props.Expr) {
	for _, amount := range w.session(t).Amounts() {
		formulas = append(formulas, props.Greater.Of(amount, props.Whole(0)))
	}
	return formulas
}

// balances says what a script's accounts can hold before it: what was proved, or in an open ledger what is ordinary.
func (w *world) balances(t *template) (formulas []*props.Expr) {
	for _, l := range t.legs {
		var signs []props.Op
		switch {
		case !l.isNamed():
		case w.closed:
			signs = slices.Concat(w.signs[holding{l.family, ""}], w.signs[holding{l.family, l.send.asset.String()}])
		case !l.overdraws() && (l.isChosen() || !l.family.isDebt()):
			signs = []props.Op{props.AtLeast}
		}
		for _, sign := range signs {
			formulas = append(formulas, sign.Of(l.atom(props.Before), props.Whole(0)))
		}
	}
	return props.Unique(formulas)
}

func (l *leg) atom(op props.Op) *props.Expr { return op.Of(l.account, l.send.asset) }

// usual gives an ordinary call that commits, or nil.
func (w *world) usual(ctx context.Context, t *template) *search.Trial {
	known, ok := w.usuals.Load(t)
	if !ok {
		trial := w.session(t).Search(ctx, w.ordinary(t).And(props.Success.Of()).And(w.positive(t)...)).Trial
		if ctx.Err() != nil {
			return nil
		}
		known, _ = w.usuals.LoadOrStore(t, trial)
	}
	return known.(*search.Trial)
}

// search remembers a proof that there is nothing to find.
func (w *world) search(ctx context.Context, t *template, goal kernel.Goal) search.Answer {
	session := w.session(t)
	key := session.Key(goal).With("tried")
	if known, _ := w.memory.Recall(key); known.Proof.Holds() {
		return search.Answer{Proof: known.Proof}
	}
	goal.Direct = true
	answer := session.Search(ctx, goal)
	if answer.None() {
		w.memory.Remember(key, prover.Result{Proof: answer.Proof})
	}
	return answer
}

// goalOf describes the calls that show a suspicion.
func (w *world) goalOf(s *suspicion) kernel.Goal {
	norms := slices.DeleteFunc(slices.Clone(w.ordinary(s.caller).True), func(norm *props.Expr) bool {
		return s.odd != nil && (norm.Op == props.Modelled || norm.Op == props.Matches && norm.Args[0].Is(s.odd))
	})
	return kernel.Where(s.goal(w.session(s.caller))...).And(w.balances(s.caller)...).And(norms...)
}

// show gives a replayed example of a suspicion: a history, or in an open ledger a run from ordinary balances.
func (w *world) show(ctx context.Context, s *suspicion) (*explain.Example, search.Doubt) {
	session, goal := w.session(s.caller), w.goalOf(s)
	if s.proof != nil {
		// It is a fault only if it is proved, and the example is of the failure that follows.
		if answer := w.search(ctx, s.caller, kernel.Where(s.proof(session)).And(w.balances(s.caller)...).And(session.Spec.Read("plain_ids"))); !answer.None() {
			return nil, answer.Doubt
		}
	}
	answer := w.search(ctx, s.caller, goal)
	if answer.Trial == nil {
		return nil, answer.Doubt
	}
	// The plainest call has no amount of 0 and no debt that the fault does not need.
	trials := []*search.Trial{answer.Trial}
	wishes := w.positive(s.caller)
	for _, l := range s.caller.legs {
		if l.isNamed() && l.isSource() {
			wishes = append(wishes, props.AtLeast.Of(l.atom(props.Before), props.Whole(0)))
		}
	}
	wished := goal.And(slices.DeleteFunc(wishes, func(wish *props.Expr) bool { return slices.ContainsFunc(s.despite, wish.Is) })...)
	if plainer := w.search(ctx, s.caller, wished).Trial; plainer != nil {
		trials = []*search.Trial{explain.Shrink(ctx, session, plainer, session.Meeting(wished)), answer.Trial}
	}
	for i, trial := range trials {
		if i == len(trials)-1 {
			trial = explain.Shrink(ctx, session, trial, session.Meeting(goal))
		}
		b := &builder{world: w, ctx: ctx}
		calls := b.history(call{s.caller, replay.Input{Variables: trial.Input.Variables, StandIns: trial.Input.StandIns, Runtime: trial.Input.Runtime, Metadata: trial.Input.Metadata}}, trial, goal)
		if calls != nil && s.follows != nil {
			calls = s.follows(b, calls)
		}
		if calls != nil {
			if example := b.example(calls, s.at); example != nil {
				return example, search.Doubt{}
			}
		}
		if !w.closed {
			example := explain.Describe(session, trial, props.True.Of())
			example.Parts, example.Blame = nil, s.at.Where()
			return example, search.Doubt{}
		}
	}
	if ctx.Err() != nil {
		return nil, search.Interrupted(ctx)
	}
	return nil, search.Doubt{}
}

// rulesOut reports whether a condition is proved to prevent a suspicion, and still lets the script commit.
func (w *world) rulesOut(ctx context.Context, s *suspicion, condition *props.Expr) bool {
	if props.Contains(condition, func(e *props.Expr) bool {
		return e.Kind == props.Variable && slices.Contains(s.caller.Env.Computed, e.Name)
	}) {
		return false
	}
	works := w.ordinary(s.caller).And(condition, props.Success.Of()).And(w.positive(s.caller)...)
	return w.search(ctx, s.caller, w.goalOf(s).And(condition)).None() && w.search(ctx, s.caller, works).Trial != nil
}
