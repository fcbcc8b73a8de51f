package invariant

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/history"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// History gives the search for histories of the ledger's scripts.
func (l Ledger) History(memory prover.Memory) *history.Ledger {
	scripts := make([]history.Script, len(l.Scripts))
	for i, each := range l.Scripts {
		scripts[i] = history.Script{Name: each.Name, Session: each.Session}
	}
	return history.NewLedger(scripts, memory)
}

func (s *step) hasHistory() bool { return s.Example != nil && s.Example.FromEmpty }

func (s *step) lacksHistory() bool { return s.Status() == prover.Counterexample && !s.hasHistory() }

// breaking asks for a history whose last call breaks a step's invariant.
func (in *induction) breaking(s *step) history.Question {
	keeps := in.system.Step(s.of.Name, nil).Formula
	question := history.Question{
		Script: s.script,
		Goal:   func(last history.Turn) kernel.Goal { return kernel.Goal{False: last.Of(keeps)} },
	}
	for i, each := range in.Scripts {
		if s.of.leavesOut(each) {
			question.Without = append(question.Without, i)
		}
	}
	return question
}

// exampleOf takes the invariant apart on a history that breaks it.
func exampleOf(ctx context.Context, c *claim, found *history.Found) *explain.Example {
	// However plain the example is made, its calls still commit, and those that moved money still do.
	facts := append(found.LastTurn().Of(c.Before), props.Success.Of())
	for i, each := range found.Steps {
		if found.Trial.Outcomes[i].Moves() {
			facts = append(facts, props.InStep(search.MovesMoney, each.Label))
		}
	}
	held := props.Conjunction(facts)
	held.Implicit = true
	keeps := &props.Property{Formula: props.Implies.Of(held, c.After)}
	example := history.AsHistory(explain.Plainest(ctx, found.Session, kernel.GoalOf(keeps), keeps.Formula, found.Trial))
	// The invariant held until the last step.
	last := example.Steps[len(example.Steps)-1].Script
	example.Marks = slices.DeleteFunc(example.Marks, func(m explain.Mark) bool { return m.Script != last })
	return example
}

// guess gives a counterexample to a step with its history, or else a pending result.
func (in *induction) guess(ctx context.Context, s *step) (result prover.Result) {
	if found := in.history.Guess(ctx, in.breaking(s)); found != nil {
		if last := in.history.LastAlone(found); last.Fault == "" {
			result = in.refute(ctx, s, search.Answer{Trial: last}, found)
		}
	}
	return result
}

// refute takes an answer about the step with no helpers.
func (in *induction) refute(ctx context.Context, s *step, alone search.Answer, found *history.Found) prover.Result {
	property := in.system.Step(s.of.Name, nil)
	result := prover.Conclude(ctx, in.Scripts[s.script].Session, property, alone, exampleOf(ctx, s.of, found))
	in.rememberHistory(ctx, s, result)
	return result
}

// A history stands for as long as its own scripts do. So it is remembered twice: under its
// step, to say which scripts those are, and under what they were.
func (in *induction) keysOf(s *step, example *explain.Example) (ofStep, ofScripts kernel.Key) {
	ofStep = s.alone.With("history")
	ofScripts = ofStep
	for i := 0; example != nil && i < len(example.Steps); i++ {
		isCalled := func(each Script) bool { return each.Name == example.Steps[i].Script }
		if at := slices.IndexFunc(in.Scripts, isCalled); at >= 0 {
			ofScripts = ofScripts.With(in.Scripts[at].Name).And(in.Scripts[at].Key)
		}
	}
	return ofStep, ofScripts.With(in.Scripts[s.script].Name)
}

func (in *induction) rememberHistory(ctx context.Context, s *step, result prover.Result) {
	if ofStep, ofScripts := in.keysOf(s, result.Example); ctx.Err() == nil {
		in.Remember(ofStep, result)
		in.Remember(ofScripts, result)
	}
}

func (in *induction) recallHistory(s *step) prover.Result {
	ofStep, _ := in.keysOf(s, nil)
	result, _ := in.Recall(ofStep)
	_, ofScripts := in.keysOf(s, result.Example)
	result, _ = in.Recall(ofScripts)
	return result
}

// findHistories has the solver replace each counterexample to a step by a real history, where it finds one.
func (in *induction) findHistories(ctx context.Context, c *claim) {
	timed, cancel := context.WithTimeout(ctx, in.Empty.Timeout/2)
	defer cancel()
	for _, s := range c.steps {
		if !s.lacksHistory() || s.Example.Steps != nil {
			continue
		}
		var found *history.Found
		if in.Histories {
			found, _ = in.history.Solve(timed, in.breaking(s))
		}
		if ctx.Err() != nil {
			return
		} else if found == nil {
			s.Example = withoutHistory(*s.Example, in.Scripts[s.script].Name)
		} else {
			s.Example = exampleOf(timed, s.of, found)
			in.rememberHistory(timed, s, s.Result)
		}
	}
}

// refuteEarly looks for a history before helpers are tried on a sum. An input that meets them
// all and the sum is slow to find, while a history starts from a ledger that is known.
func (in *induction) refuteEarly(ctx context.Context, s *step, alone search.Answer) (result prover.Result) {
	if !in.Histories || s.of.inferred || s.speculative || !s.of.Before.HasSum() {
		return result
	}
	share, cancel := in.Empty.Briefly(ctx)
	defer cancel()
	question := in.breaking(s)
	question.Brief = true
	if found, _ := in.history.Solve(share, question); found != nil {
		result = in.refute(ctx, s, alone, found)
	}
	return result
}

func withoutHistory(example explain.Example, name string) *explain.Example {
	example.Steps = []explain.StepExample{{
		Script: name, Label: name, Given: example.Input.Variables,
		Variables: example.Variables, Outcome: example.Outcome, Changes: example.Changes,
	}}
	example.Variables = nil
	example.Note = "No history from the empty ledger was found, and no inferred invariant rules these balances out. " +
		"They may be unreachable: a stronger invariant may be needed."
	return &example
}
