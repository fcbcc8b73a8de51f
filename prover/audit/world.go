package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/history"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// world is a ledger's scripts under some assumptions. It is safe for concurrent use.
type world struct {
	*shape
	invariant.Ledger
	memory  prover.Memory
	history *history.Ledger
	known   facts
	byDepth []*leg
}

func newWorld(s *shape, ledger invariant.Ledger, memory prover.Memory, known facts) *world {
	w := &world{shape: s, Ledger: ledger, memory: memory, history: ledger.History(memory), known: known}
	w.byDepth = slices.SortedStableFunc(slices.Values(s.all), byDepth)
	return w
}

func (w *world) session(t *template) *search.Session { return w.Scripts[t.index].Session }

// ordinary describes the ordinary calls of a script, but for one odd id, unless that is nil.
func (w *world) ordinary(t *template, odd *props.Expr) kernel.Goal {
	return w.history.Ordinary(t.index, w.history.Alone(t.index), odd)
}

// positive says that each amount that the caller passes is more than 0.
func (w *world) positive(t *template) (formulas []*props.Expr) {
	for _, amount := range w.session(t).Amounts() {
		formulas = append(formulas, props.Greater.Of(amount, zero))
	}
	return formulas
}

// balances says what a script's accounts can hold before it: what was proved, or in an open ledger what is ordinary.
// An account with an odd id in it may be of any family.
func (w *world) balances(t *template, odd *props.Expr) (formulas []*props.Expr) {
	for _, l := range t.legs {
		switch {
		case !l.isNamed():
		case w.closed && odd != nil && props.Contains(l.account, odd.Is):
		case w.closed:
			formulas = append(formulas, w.known.about(l)...)
		case !l.overdraws() && (l.isChosen() || !l.family.isDebt()):
			formulas = append(formulas, props.AtLeast.Of(l.atom(props.Before), zero))
		}
	}
	return props.Unique(formulas)
}

func (l *leg) atom(op props.Op) *props.Expr { return op.Of(l.account, l.send.asset) }

// search remembers a proof that there is nothing to find.
func (w *world) search(ctx context.Context, t *template, goal kernel.Goal) search.Answer {
	goal.Direct = true
	return w.remembering(t, goal, func() search.Answer { return w.session(t).Search(ctx, goal) })
}

func (w *world) remembering(t *template, goal kernel.Goal, ask func() search.Answer) search.Answer {
	key := w.session(t).Key(goal).With("tried")
	if known, _ := w.memory.Recall(key); known.Proof.Holds() {
		return search.Answer{Proof: known.Proof}
	}
	answer := ask()
	if answer.None() {
		w.memory.Remember(key, prover.Result{Proof: answer.Proof})
	}
	return answer
}

// goalOf describes the calls that show a suspicion, from any balances that the ledger may have.
func (w *world) goalOf(s *suspicion) kernel.Goal {
	goal := w.ordinary(s.caller, s.odd).And(w.balances(s.caller, s.odd)...)
	return kernel.Where(s.goal(w.history.Alone(s.caller.index))...).And(goal.True...)
}

// questionOf asks for a history that shows a suspicion.
func (w *world) questionOf(s *suspicion) history.Question {
	goal := func(call history.Turn) kernel.Goal {
		if w.closed {
			return kernel.Where(s.goal(call)...)
		}
		return kernel.Where(s.goal(call)...).And(call.Of(w.balances(s.caller, s.odd)...)...)
	}
	return history.Question{Script: s.caller.index, Goal: goal, Ordinary: true, Odd: s.odd, Likely: s.likely}
}

// show gives a replayed example of a suspicion, which is a history, or in an open ledger a run from ordinary
// balances. Otherwise it rules the suspicion out, or says why it cannot.
func (w *world) show(ctx context.Context, s *suspicion) outcome {
	switch {
	case s.untried != "":
		return undecided(s.untried)
	case s.caller.isLong():
		return undecided(fmt.Sprintf("%s has more than %d sources and destinations", s.caller.name, maxLegs))
	case !w.session(s.caller).Ready(ctx):
		return outcome{doubt: search.Interrupted(ctx)}
	}
	if s.never != nil {
		return w.showNever(ctx, s)
	}
	return w.showGoal(ctx, s)
}

// showGoal looks for a call that meets the goal, and then for a history that leads to one.
func (w *world) showGoal(ctx context.Context, s *suspicion) outcome {
	goal := w.goalOf(s)
	answer := w.search(ctx, s.caller, goal)
	if answer.None() || answer.IsFault() {
		return outcome{proof: answer.Proof, doubt: answer.Doubt}
	}
	switch found := w.history.Guess(ctx, w.questionOf(s)); {
	case found != nil:
		return outcome{example: w.exampleOf(s, found)}
	case answer.Trial == nil:
		return outcome{doubt: answer.Doubt}
	case !w.closed:
		return outcome{example: w.alone(ctx, s, goal, answer.Trial)}
	}
	if related := w.known.relations(s.caller); related != nil {
		goal = goal.And(related...)
		answer = w.remembering(s.caller, goal, func() search.Answer {
			return search.Answer{Proof: w.session(s.caller).Pose(ctx, goal).Lean(ctx, w.Empty.Solver)}
		})
		if answer.None() {
			return outcome{proof: answer.Proof}
		}
	}
	found, doubt := w.history.Solve(ctx, w.questionOf(s))
	if found == nil {
		return outcome{doubt: doubt}
	}
	return outcome{example: w.exampleOf(s, found)}
}

// showNever takes a proof that something never happens, and a history in which it does rules the suspicion out.
func (w *world) showNever(ctx context.Context, s *suspicion) outcome {
	other := *s
	happens := kernel.Where(s.never(w.history.Alone(s.caller.index))...).And(w.balances(s.caller, nil)...)
	answer := w.search(ctx, s.caller, happens.And(w.session(s.caller).Spec.Read("plain_ids")))
	if answer.Trial != nil {
		other.goal = s.never
		exception := w.showGoal(ctx, &other)
		if !exception.isRuledOut() {
			return outcome{exception: exception.example, doubt: exception.doubt}
		}
	} else if !answer.None() {
		return outcome{doubt: answer.Doubt}
	}
	if failing := w.showGoal(ctx, s); !failing.isRuledOut() {
		return failing
	}
	// The script commits all the same, so any call shows it.
	other.goal = where()
	return w.showGoal(ctx, &other)
}

// exampleOf adds to a history the call that shows the harm, if there is one.
func (w *world) exampleOf(s *suspicion, found *history.Found) *explain.Example {
	if s.drain != nil {
		paid := found.Evaluator(found.Trial).Evaluate(found.LastTurn().Of(s.paid.account)[0]).Name
		drained := w.history.Followed(found.History, s.drain.send.in.index, s.drain.account, paid)
		if longer := w.history.Replay(drained); longer != nil {
			found = longer
		}
	}
	example := history.AsHistory(explain.Describe(found.Session, found.Trial, props.True.Of()))
	example.Parts, example.Blame = nil, s.at.Where()
	return example
}

// alone gives the plainest run that meets a goal. If it can, it has no amount of 0 and no debt.
func (w *world) alone(ctx context.Context, s *suspicion, goal kernel.Goal, trial *search.Trial) *explain.Example {
	session := w.session(s.caller)
	// A condition that prevents the fault is no use as a wish.
	wishes := slices.DeleteFunc(w.positive(s.caller), func(wish *props.Expr) bool {
		return slices.ContainsFunc(s.conditions, wish.Is)
	})
	for _, l := range s.caller.legs {
		if l.isNamed() && l.isSource() {
			wishes = append(wishes, props.AtLeast.Of(l.atom(props.Before), zero))
		}
	}
	if plainer := w.search(ctx, s.caller, goal.And(wishes...)).Trial; plainer != nil {
		goal, trial = goal.And(wishes...), plainer
	}
	example := explain.Describe(session, explain.Shrink(ctx, session, trial, session.Meeting(goal)), props.True.Of())
	example.Parts, example.Blame = nil, s.at.Where()
	return example
}

// prevents reports whether a condition is proved to prevent a suspicion, and still lets the script commit.
func (w *world) prevents(ctx context.Context, s *suspicion, condition *props.Expr) (bool, search.Doubt) {
	if props.Contains(condition, func(e *props.Expr) bool {
		return e.Kind == props.Variable && slices.Contains(s.caller.Env.Computed, e.Name)
	}) {
		return false, search.Doubt{}
	}
	if answer := w.search(ctx, s.caller, w.goalOf(s).And(condition)); !answer.None() {
		return false, answer.Doubt
	}
	works := w.ordinary(s.caller, nil).And(condition, commits).And(w.positive(s.caller)...)
	answer := w.search(ctx, s.caller, works)
	return answer.Trial != nil, answer.Doubt
}
