package ground

import (
	"cmp"
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// Execution is what formulas talk about: some runs, and the variables that they are given.
type Execution struct {
	Runs model.Ledger
	// Variables has a step's own under the key that VariableKey gives.
	Variables map[string]model.Value
	// Facts are true of the unknowns, on every input.
	Facts []*term.Term
	Chart *model.Chart

	start  model.Ledger
	labels []string
}

// Setup says what an execution is made of.
type Setup struct {
	Inputs []model.Input
	Steps  []Step
	// FromEmpty starts with all balances 0. Apart starts every step from the same ledger.
	FromEmpty, Apart bool
	// Scales is the finest scale that scaling is modelled for exactly.
	Scales int
	Pins   []model.Pin
}

// Step is one transaction. A lone one has no Label, and takes the inputs as they are.
type Step struct {
	model.Code
	Label string
	With  map[string]props.Argument
}

// VariableKey names a variable of a step, or with no label of the whole execution.
func VariableKey(label, name string) string {
	if label == "" {
		return name
	}
	return label + "." + name
}

// Execute models a setup on every input.
func Execute(setup Setup) *Execution {
	s := &Execution{Variables: map[string]model.Value{}}
	if setup.FromEmpty {
		s.start = model.Emptied()
	}
	for _, input := range setup.Inputs {
		value, facts := model.Variable(input.Name, input.Type)
		s.Variables[input.Name], s.Facts = value, append(s.Facts, facts...)
	}
	for _, step := range setup.Steps {
		start := model.Start{Ledger: s.start, Label: step.Label, Scales: setup.Scales, Pins: setup.Pins}
		if !setup.Apart {
			start.Ledger = slices.Concat(s.start, s.Runs)
		}
		start.Inputs, start.Unchecked = s.arguments(step)
		run := step.Run(start)
		s.Chart = cmp.Or(step.Chart, s.Chart)
		s.Runs, s.labels, s.Facts = append(s.Runs, run), append(s.labels, step.Label), append(s.Facts, run.Facts...)
		for name, value := range run.Variables {
			s.Variables[VariableKey(step.Label, name)] = value
		}
	}
	return s
}

func (s *Execution) arguments(step Step) (values map[string]model.Value, unchecked map[string]bool) {
	if step.Label == "" {
		return maps.Clone(s.Variables), nil
	}
	values, unchecked = map[string]model.Value{}, map[string]bool{}
	for _, input := range model.InputsOf(step.Script) {
		argument := step.With[input.Name]
		value := s.Value(argument.Value)
		switch input.Type {
		case script.TypeMonetary:
			value.Name, value.Part = s.Value(argument.Asset).Name, term.Empty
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
func (s *Execution) window(label string) (before, runs model.Ledger) {
	if label == "" {
		return s.start, s.Runs
	}
	at := slices.Index(s.labels, label)
	return s.Runs[at].Before, s.Runs[at : at+1]
}

// Unknowns lists what the runs depend on, and the balances that they change.
func (s *Execution) Unknowns() []*term.Term {
	var roots, unknowns []*term.Term
	for _, name := range slices.Sorted(maps.Keys(s.Variables)) {
		roots = append(roots, s.Variables[name].Terms()...)
	}
	for _, run := range s.Runs {
		for _, f := range run.Failures {
			roots = append(roots, f.Condition)
		}
		for _, entry := range run.Net.Entries {
			roots = append(roots, entry.Amounts[0], s.start.Balance(entry.Holding))
		}
		for _, write := range slices.Concat(run.TxMeta, run.AccountMeta) {
			roots = append(roots, write.Text)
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
func (s *Execution) ReadInto(text *term.Term) *script.VarDecl {
	for _, run := range s.Runs {
		if decl := run.MetaReads[text.ID]; decl != nil {
			return decl
		}
	}
	return nil
}

// Value gives the value of an expression with no quantifier or sum.
func (s *Execution) Value(e *props.Expr) model.Value {
	return s.NewQuery(nil, Matching{}).lower(e, nil)
}
