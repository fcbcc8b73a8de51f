package encode

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
)

// Scene is what formulas talk about: some runs, and the variables that they are given.
type Scene struct {
	Runs Ledger
	// Variables has a step's own under the key that VariableKey gives.
	Variables map[string]Value
	// Facts are true of the unknowns, on every input.
	Facts []*term.Term

	start  Ledger
	labels []string
	chart  Chart
}

// Play says what a scene is made of.
type Play struct {
	Inputs []Input
	Steps  []Step
	// FromEmpty starts with all balances 0. Apart starts every step from the same ledger.
	FromEmpty, Apart bool
	// Scales is the finest scale that scaling is modelled for exactly.
	Scales int
	Pins   []Pin
	Chart  Chart
}

// Input is a variable that may have any value.
type Input struct {
	Name string
	Type script.Type
}

// Step is a script or IR to run. A lone one has no Label, and takes the inputs as they are.
type Step struct {
	Label        string
	Script       *script.Script
	IR           *ir.Program
	With         map[string]props.Argument
	OlderRuntime bool
}

// InputsOf lists the variables that a script takes from its caller.
func InputsOf(s *script.Script) []Input {
	var inputs []Input
	for _, decl := range s.Vars {
		if input := (Input{decl.Name, decl.Type}); decl.Origin == nil && !slices.Contains(inputs, input) {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// VariableKey names a variable of a step, or with no label of the whole scene.
func VariableKey(label, name string) string {
	if label == "" {
		return name
	}
	return label + "." + name
}

// NewScene models a play on every input.
func NewScene(play Play) *Scene {
	s := &Scene{Variables: map[string]Value{}, chart: play.Chart}
	if play.FromEmpty {
		s.start = Ledger{{Success: term.True, empties: true}}
	}
	for _, input := range play.Inputs {
		value, facts := Variable(input.Name, input.Type)
		s.Variables[input.Name], s.Facts = value, append(s.Facts, facts...)
	}
	for _, step := range play.Steps {
		start := Start{Ledger: s.start, Label: step.Label, Scales: play.Scales, Pins: play.Pins, OlderRuntime: step.OlderRuntime}
		if !play.Apart {
			start.Ledger = slices.Concat(s.start, s.Runs)
		}
		var run *Run
		if step.IR != nil {
			run = IR(step.IR, start.Ledger)
		} else {
			start.Inputs, start.Unchecked = s.arguments(step)
			run = Script(step.Script, start)
		}
		s.Runs, s.labels, s.Facts = append(s.Runs, run), append(s.labels, step.Label), append(s.Facts, run.Facts...)
		for name, value := range run.Variables {
			s.Variables[VariableKey(step.Label, name)] = value
		}
	}
	return s
}

func (s *Scene) arguments(step Step) (values map[string]Value, unchecked map[string]bool) {
	if step.Label == "" {
		return maps.Clone(s.Variables), nil
	}
	values, unchecked = map[string]Value{}, map[string]bool{}
	q := s.NewQuery(nil, Matching{})
	for _, input := range InputsOf(step.Script) {
		argument := step.With[input.Name]
		value := q.lower(argument.Value, nil)
		switch input.Type {
		case script.TypeMonetary:
			value.Name, value.Part = q.lower(argument.Asset, nil).Name, term.Empty
		case script.TypeAccount, script.TypeAsset:
			value.Part = term.Empty
		case script.TypeString:
			value.Part = nil
		}
		values[input.Name], unchecked[input.Name] = value, argument.Value.Kind != props.Variable || argument.Value.Step != ""
	}
	return values, unchecked
}

// window gives the runs that an atom speaks of, and the state before them.
func (s *Scene) window(label string) (before, runs Ledger) {
	if label == "" {
		return s.start, s.Runs
	}
	at := slices.Index(s.labels, label)
	return s.Runs[at].before, s.Runs[at : at+1]
}

// Success is true when every run commits.
func (l Ledger) Success() *term.Term {
	each := make([]*term.Term, len(l))
	for i, run := range l {
		each[i] = run.Success
	}
	return term.And(each...)
}

// total adds up something over the runs.
func (l Ledger) total(of func(*Run) *term.Term) *term.Term {
	amounts := []*term.Term{term.Zero}
	for _, run := range l {
		amounts = append(amounts, of(run))
	}
	return term.Add(amounts...)
}

func (l Ledger) scales() bool {
	return slices.ContainsFunc(l, func(run *Run) bool { return len(run.swaps) > 0 })
}

// Unknowns lists what the runs depend on, and the balances that they change.
func (s *Scene) Unknowns() []*term.Term {
	var roots, unknowns []*term.Term
	for _, name := range slices.Sorted(maps.Keys(s.Variables)) {
		roots = append(roots, s.Variables[name].terms()...)
	}
	for _, run := range s.Runs {
		for _, f := range run.failures {
			roots = append(roots, f.condition)
		}
		for _, entry := range run.net.entries {
			roots = append(roots, entry.amounts[0], s.start.balance(entry.holding))
		}
		for _, write := range slices.Concat(run.txMeta, run.accountMeta) {
			roots = append(roots, write.text)
		}
	}
	term.Visit(func(t *term.Term) bool {
		if t.Op == term.OpUnknown {
			unknowns = append(unknowns, t)
		}
		return true
	}, roots...)
	return unknowns
}

// ReadInto gives the variable that a metadata text is the origin of, if any.
func (s *Scene) ReadInto(text *term.Term) *script.VarDecl {
	for _, run := range s.Runs {
		if decl := run.metaReads[text.ID]; decl != nil {
			return decl
		}
	}
	return nil
}
