package history

import (
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
)

// Sequence is some scripts that run one after another from the empty ledger, each with variables of its own.
type Sequence struct {
	*search.Session
	scripts []int
}

func suffix(step int) string { return "_" + strconv.Itoa(step+1) }

// sequence lets the input leave out any step but the last, if they are optional.
func (l *Ledger) sequence(scripts []int, optional bool) *Sequence {
	var steps []*props.Step
	var inputs []props.Input
	var specs []*props.Spec
	var programs []*program.Program
	for i, index := range scripts {
		each := l.scripts[index]
		label := each.Name
		for slices.ContainsFunc(steps, func(earlier *props.Step) bool { return earlier.Name == label }) {
			label += suffix(i)
		}
		step, own := each.Program.Step(each.Name, label, suffix(i))
		if optional && i < len(scripts)-1 {
			// No variable of a step ends in a letter.
			taken := props.Input{Name: "step" + suffix(i) + "_taken", Type: props.Int}
			step.When, own = props.Greater.Of(taken.Use(), props.Whole(0)), append(own, taken)
		}
		steps, inputs = append(steps, step), append(inputs, own...)
		specs, programs = append(specs, each.Spec), append(programs, each.Program)
	}
	spec := props.Compose(steps, inputs, specs)
	return &Sequence{search.Open(l.scripts[scripts[0]].Solver, spec, kernel.EmptyLedger, programs...), scripts}
}

// inputFor names the input that has the value of a step's variable.
func (q *Sequence) inputFor(index int, variable string) string {
	if given := q.Steps[index].With[variable].Value; given != nil {
		return variable + suffix(index)
	}
	// Only other variants of the script have it.
	return ground.VariableKey(q.Steps[index].Label, variable)
}

func (q *Sequence) turn(index int) Turn { return Turn{q.Session, index} }

// LastTurn gives that of the last call.
func (q *Sequence) LastTurn() Turn { return q.turn(len(q.scripts) - 1) }

// ifTaken says that a formula holds unless a step is left out.
func (q *Sequence) ifTaken(index int, formula *props.Expr) *props.Expr {
	if when := q.Steps[index].When; when != nil {
		return props.Implies.Of(when, formula)
	}
	return formula
}

// Replay runs a history as a whole. It gives nil if a runtime or our model goes wrong on it.
func (l *Ledger) Replay(h History) *Found {
	var scripts []int
	for _, event := range h.Events {
		scripts = append(scripts, event.Script)
	}
	q, input := l.sequence(scripts, false), h.Start().Input()
	input.Variables = map[string]string{}
	for i, event := range h.Events {
		for name, value := range event.Variables {
			input.Variables[q.inputFor(i, name)] = value
		}
	}
	// A session lists only one of the runtimes on which all its steps run alike.
	input.Runtime = q.Usual()
	for _, runtime := range q.Runtimes() {
		differs := func(p *program.Program) bool { return p.Code.On(runtime) != p.Code.On(h.Runtime) }
		if !slices.ContainsFunc(q.Programs, differs) {
			input.Runtime = runtime
		}
	}
	if trial := q.Confirm(q.Run(input)); trial.Fault == "" {
		return &Found{h, q, trial}
	}
	return nil
}

// historyOf gives the calls that a trial makes.
func (l *Ledger) historyOf(q *Sequence, input replay.Input, isSkipped func(int) bool) History {
	h := History{Runtime: input.Runtime, Metadata: input.Metadata, Used: input.Used}
	for i, script := range q.scripts {
		if isSkipped(i) {
			continue
		}
		call := Call{script, map[string]string{}}
		for _, own := range l.scripts[script].Inputs {
			call.Variables[own.Name] = input.Variables[q.inputFor(i, own.Name)]
		}
		h = h.Then(call)
	}
	return h
}

// LastAlone runs the last call of a history on its script's own session.
func (l *Ledger) LastAlone(found *Found) *search.Trial {
	script, input := l.scripts[found.Last().Script], found.Trial.Steps[len(found.Events)-1].Input
	input.Variables, input.Runtime = found.Last().Variables, script.Program.Code.On(input.Runtime)
	input.StandIns = script.Sample(0).Input.StandIns
	return script.Confirm(script.Run(input))
}

// AsHistory marks an example of a sequence as a history, in which each step shows its own variables.
func AsHistory(example *explain.Example) *explain.Example {
	example.Variables, example.OnlyWhen = nil, ""
	example.FromEmpty, example.Note = true, "This history starts from the empty ledger."
	return example
}
