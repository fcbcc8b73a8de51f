package invariant

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

const (
	// MaxHistory is the most transactions that a history has.
	MaxHistory = 4
	// maxSequences is how many the solver is asked about for one step.
	maxSequences = 100
	// FromEmpty is the note of an example that is a history.
	FromEmpty = "This history starts from the empty ledger."
)

func (s *step) hasHistory() bool { return s.Example != nil && s.Example.FromEmpty }

func (s *step) lacksHistory() bool { return s.Status() == prover.Counterexample && !s.hasHistory() }

// Sequence is some scripts run one after another, each with variables of its own.
type Sequence struct {
	*search.Session
	// eventful says that all commit, and that each leaves a trace.
	eventful []*props.Expr
}

// history is a sequence from the empty ledger. Its property says that the last script keeps an invariant.
type history struct {
	Sequence
	property *props.Property
}

func suffix(step int) string { return "_" + strconv.Itoa(step+1) }

// Sequence takes the scripts by their places in the ledger.
func (l Ledger) Sequence(start kernel.Start, scripts []int) Sequence {
	var steps []*props.Step
	var inputs []props.Input
	var specs []*props.Spec
	var programs []*program.Program
	eventful := []*props.Expr{props.Success.Of()}
	for i, index := range scripts {
		each := l.Scripts[index]
		label := each.Name
		if slices.Contains(scripts[:i], index) {
			label += suffix(i)
		}
		step, own := each.Program.Step(each.Name, label, suffix(i))
		steps, inputs = append(steps, step), append(inputs, own...)
		specs, programs = append(specs, each.Spec), append(programs, each.Program)
		if !slices.ContainsFunc(each.Statements(), writesMetadata) {
			eventful = append(eventful, props.InStep(search.MovesMoney, label))
		}
	}
	return Sequence{search.Open(l.Empty.Solver, props.Compose(steps, inputs, specs), start, programs...), eventful}
}

// Replay gives each step the variables of its call, and the first ledger the metadata that they had. The last call chooses the runtime.
func (q Sequence) Replay(calls []replay.Input) *search.Trial {
	input := replay.Input{Variables: map[string]string{}, Runtime: calls[len(calls)-1].Runtime}
	if !slices.Contains(q.Runtimes(), input.Runtime) {
		input.Runtime = q.Usual()
	}
	for i, call := range calls {
		for name, value := range call.Variables {
			input.Variables[name+suffix(i)] = value
		}
		input.Metadata = WithRows(input, call.Metadata)
	}
	return q.Confirm(q.Run(input))
}

// Last makes a formula about a script speak of the last step.
func (q Sequence) Last(formula *props.Expr) *props.Expr {
	return props.InStep(formula, q.Steps[len(q.Steps)-1].Label)
}

func (l Ledger) historyOf(scripts []int, invariant *claim) history {
	q := l.Sequence(kernel.EmptyLedger, scripts)
	held := props.Conjunction(append([]*props.Expr{q.Last(invariant.Before)}, q.eventful...))
	// Only the invariant is shown taken apart.
	held.Implicit = true
	return history{q, &props.Property{Formula: props.Implies.Of(held, invariant.After)}}
}

func writesMetadata(s script.Statement) bool {
	call, ok := s.(*script.Call)
	return ok && call.Name == "set_account_meta"
}

func (h history) example(ctx context.Context, trial *search.Trial) *explain.Example {
	example := explain.Plainest(ctx, h.Session, kernel.GoalOf(h.property), h.property.Formula, trial)
	example.Variables, example.OnlyWhen, example.Note, example.FromEmpty = nil, "", FromEmpty, true
	// The invariant held until the last step.
	example.Marks = slices.DeleteFunc(example.Marks, func(m explain.Mark) bool { return m.Script != example.Steps[len(example.Steps)-1].Script })
	return example
}

// A history stands for as long as its own scripts do. So it is remembered twice: under its
// step, to say which scripts those are, and under what they were.
func (in *induction) keysOf(s *step, example *explain.Example) (ofStep, ofScripts kernel.Key) {
	ofStep = s.alone.With("history")
	ofScripts = ofStep
	for i := 0; example != nil && i < len(example.Steps); i++ {
		if at := slices.IndexFunc(in.Scripts, func(each Script) bool { return each.Name == example.Steps[i].Script }); at >= 0 {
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
		found, complete := (*explain.Example)(nil), false
		if in.Histories {
			found, complete = in.solveHistory(timed, s)
		}
		if ctx.Err() != nil {
			return
		} else if found == nil {
			s.Example = withoutHistory(*s.Example, in.Scripts[s.script].Name, complete)
		} else {
			s.Example = found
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
	if found, _ := in.solveHistory(share, s); found != nil {
		result = prover.Conclude(ctx, in.Scripts[s.script].Session, in.system.Step(s.of.Name, nil), alone, found)
		in.rememberHistory(ctx, s, result)
	}
	return result
}

// solveHistory goes shortest first, and only through pasts that can happen. It
// tries the scripts that lead to the last one, and then all. It reports whether it tried every sequence.
func (in *induction) solveHistory(ctx context.Context, s *step) (found *explain.Example, complete bool) {
	all := make([]lead, len(in.Scripts))
	for i := range all {
		all[i] = lead{i, 1}
	}
	possible := map[string]bool{}
	for _, leads := range [][]lead{in.simulation.leadsTo(ctx, s.script), all} {
		for pasts := [][]int{nil}; len(pasts) > 0; pasts = pasts[1:] {
			past := pasts[0]
			can, tried := possible[fmt.Sprint(past)]
			if !tried && (len(possible) == maxSequences || ctx.Err() != nil) {
				return nil, false
			} else if !tried {
				can = past == nil || !in.isRuledOut(ctx, past, s, func(h history) kernel.Goal { return kernel.Where(h.eventful...) })
				possible[fmt.Sprint(past)] = can
			}
			if scripts := append(slices.Clip(past), s.script); can && !tried && !in.isRuledOut(ctx, scripts, s, func(h history) kernel.Goal { return kernel.GoalOf(h.property) }) {
				h := in.historyOf(scripts, s.of)
				if trial := h.Search(ctx, kernel.GoalOf(h.property)).Trial; trial != nil {
					return h.example(ctx, trial), true
				}
			}
			for _, l := range leads {
				if can && len(past)+l.distance < MaxHistory && !s.of.leavesOut(in.Scripts[l.script]) {
					pasts = append(pasts, append(slices.Clip(past), l.script))
				}
			}
		}
	}
	return nil, ctx.Err() == nil
}

// isRuledOut looks only for a proof that no run of some scripts meets a goal.
func (in *induction) isRuledOut(ctx context.Context, scripts []int, s *step, goalOf func(history) kernel.Goal) bool {
	h := in.historyOf(scripts, s.of)
	goal := goalOf(h)
	return prover.Once(ctx, in, h.Key(goal).With("tried"), func() prover.Result {
		return prover.Bare(h.Try(ctx, goal))
	}).Proof.Holds()
}

func withoutHistory(example explain.Example, name string, complete bool) *explain.Example {
	example.Steps = []explain.StepExample{{
		Script: name, Label: name, Given: example.Input.Variables, Variables: example.Variables, Outcome: example.Outcome, Changes: example.Changes,
	}}
	example.Variables = nil
	searched := fmt.Sprintf("No history of up to %d transactions from the empty ledger was found", MaxHistory)
	if !complete {
		searched += " among the likeliest"
	}
	example.Note = searched + ", and no inferred invariant rules these balances out. They may be unreachable: a stronger invariant may be needed."
	return &example
}
