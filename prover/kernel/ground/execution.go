package ground

import (
	"cmp"
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// Execution is what formulas talk about: some runs, and the variables that they are given.
type Execution struct {
	Runs model.Ledger
	// Variables has a step's own under the key that VariableKey gives.
	Variables map[string]model.Value
	// Inputs are as the caller gives them, even one that a computed variable hides.
	Inputs map[string]model.Value
	// Facts are true of the unknowns, on every input.
	Facts []*term.Term
	Chart *model.Chart

	// runtimes are those that an input can be for. It picks one, so a proof is about all of them.
	runtimes []props.Runtime
	// colors is true where a variable's asset can have a colour.
	colors      *term.Term
	colorInName bool
	start       model.Ledger
	labels      []string
}

// Setup says what an execution is made of.
type Setup struct {
	Inputs []model.Input
	Steps  []Step
	// FromEmpty starts with all balances 0. Apart starts every step from the same ledger.
	FromEmpty, Apart bool
	// Scales is the finest scale that scaling is modelled for exactly.
	Scales int
	// Limits are those of ledger 3 that are modelled.
	Limits model.Limits
	// Colorless leaves out the assets that ledger 2 lets a variable have in a colour. No proof rests on that.
	Colorless bool
	// ColorInName has formulas spell an asset with its colour.
	ColorInName bool
	// Pins has the asset, and Narrowed the names, that the assumptions leave some inputs. The model is about no others.
	Pins     map[string]string
	Narrowed map[string]*lang.Language
}

// Runtimes lists those of the steps, but for one on which every step runs as on an earlier one.
func (s Setup) Runtimes() (runtimes []props.Runtime) {
	for _, runtime := range append(slices.Clip(props.Runtimes), props.VM) {
		isAlike := func(other props.Runtime) bool {
			return !slices.ContainsFunc(s.Steps, func(step Step) bool { return step.On(runtime) != step.On(other) })
		}
		if slices.ContainsFunc(s.Steps, func(step Step) bool { return step.On(runtime) == runtime }) && !slices.ContainsFunc(runtimes, isAlike) {
			runtimes = append(runtimes, runtime)
		}
	}
	return runtimes
}

// TakesColors reports whether some step takes an asset such as USD_RED/2 on a runtime.
func (s Setup) TakesColors(runtime props.Runtime) bool {
	return !s.Colorless && slices.ContainsFunc(s.Steps, func(step Step) bool { return step.On(runtime).IsLedger2() })
}

// On is true of the inputs that are for a runtime. Each input is for just one.
func (s *Execution) On(runtime props.Runtime) *term.Term {
	var ways []*term.Term
	for _, other := range s.runtimes[:len(s.runtimes)-1] {
		if other == runtime {
			return term.And(append(ways, model.RuntimeChoice(other))...)
		}
		ways = append(ways, term.Not(model.RuntimeChoice(other)))
	}
	return term.And(ways...)
}

// onAny is true of the inputs that are for a runtime which passes a test.
func (s *Execution) onAny(test func(props.Runtime) bool) *term.Term {
	is := term.False
	for i, runtime := range slices.Backward(s.runtimes) {
		if passes := term.Boolean(test(runtime)); i == len(s.runtimes)-1 {
			is = passes
		} else {
			is = term.If(model.RuntimeChoice(runtime), passes, is)
		}
	}
	return is
}

// run models a step on each runtime that it can come to, as one run.
func (s *Execution) run(step Step, start model.Start) (run *model.Run) {
	for _, own := range slices.Backward(step.Runtimes) {
		on := s.onAny(func(runtime props.Runtime) bool { return step.On(runtime) == own })
		if next := step.Run(own, start); run == nil {
			run = next
		} else {
			run = model.Either(on, next, run)
		}
	}
	return run
}

// Step is one transaction. A lone one has no Label, and takes the inputs as they are.
type Step struct {
	model.Code
	Label string
	With  map[string]props.Argument
	// When is nil for a step that is always taken.
	When *props.Expr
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
	s := &Execution{Variables: map[string]model.Value{}, runtimes: setup.Runtimes(), colorInName: setup.ColorInName}
	s.colors = s.onAny(setup.TakesColors)
	for _, step := range setup.Steps {
		s.Chart = cmp.Or(step.Chart, s.Chart)
	}
	if setup.FromEmpty {
		s.start = model.Emptied()
	}
	for _, input := range setup.Inputs {
		value, facts := model.Variable(input.Name, input.Type, s.colors)
		if language := setup.Narrowed[input.Name]; language != nil {
			value.Name = term.UnknownText(value.Name.Name(), language)
		} else if asset, pinned := setup.Pins[input.Name]; pinned {
			value.Name, value.Part, facts = term.Literal(asset), term.Empty, nil
		} else if slices.ContainsFunc(setup.Steps, func(step Step) bool { return step.writesPortion(input.Name) }) {
			facts = []*term.Term{term.Le(term.Zero, value.Num)}
		}
		s.Variables[input.Name], s.Facts = value, append(s.Facts, facts...)
	}
	s.Inputs = maps.Clone(s.Variables)
	for _, step := range setup.Steps {
		start := model.Start{Ledger: s.start, Label: step.Label, Scales: setup.Scales, Colors: s.colors, Charted: s.Chart != nil, Limits: setup.Limits}
		if !setup.Apart {
			start.Ledger = slices.Concat(s.start, s.Runs)
		}
		start.Inputs, start.Unchecked = s.arguments(step, slices.ContainsFunc(s.runtimes, func(r props.Runtime) bool { return setup.TakesColors(r) && !step.On(r).IsLedger2() }))
		run := s.run(step, start)
		if step.When != nil {
			run = run.Only(s.Value(step.When).Num)
		}
		s.Runs, s.labels, s.Facts = append(s.Runs, run), append(s.labels, step.Label), append(s.Facts, run.Facts...)
		for name, value := range run.Variables {
			s.Variables[VariableKey(step.Label, name)] = value
		}
	}
	return s
}

// writesPortion reports whether an input is a portion that a program writes into the step's text.
// No runtime holds that to 100%, as they all do a portion that a caller gives.
func (step Step) writesPortion(input string) bool {
	return step.Script != nil && slices.ContainsFunc(step.Script.Vars, func(decl *script.VarDecl) bool {
		if decl.Type != script.TypePortion || decl.Splice == nil {
			return false
		} else if given := step.With[decl.Name].Value; given != nil {
			return given.Name == input
		}
		return decl.Name == input
	})
}

// arguments leaves all unchecked for a step that may be given another's colours.
func (s *Execution) arguments(step Step, foreign bool) (values map[string]model.Value, unchecked map[string]bool) {
	if step.Label == "" {
		return maps.Clone(s.Variables), nil
	}
	values, unchecked = map[string]model.Value{}, map[string]bool{}
	for _, input := range model.InputsOf(step.Script) {
		argument := step.With[input.Name]
		value := s.Value(argument.Value)
		switch input.Type {
		case script.TypeMonetary:
			asset := s.Value(argument.Asset)
			value.Name, value.Part = asset.Name, s.colorOf(asset)
		case script.TypeAsset:
			value.Part = s.colorOf(value)
		case script.TypeAccount:
			value.Part = term.Empty
		case script.TypeString:
			value = model.Value{Name: s.text(value, argument.Value.Type)}
		}
		values[input.Name], unchecked[input.Name] = value, foreign || argument.Value.Kind != props.Variable || argument.Value.Step != ""
	}
	return values, unchecked
}

// colorOf gives the colour that a step is given with an asset: none, unless the runtime takes one.
func (s *Execution) colorOf(asset model.Value) *term.Term {
	// A variable has none there anyway.
	if role, _ := model.RoleOf(asset.Part); role == model.OfVariable && asset.Part.Language() == lang.Colors() {
		return asset.Part
	}
	return term.If(s.colors, asset.Part, term.Empty)
}

// text gives a value as a string.
func (s *Execution) text(value model.Value, kind props.Type) *term.Term {
	if kind == props.Asset && s.colorInName {
		return value.Stored()
	}
	return value.Name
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
		if t.Op() == term.OpUnknown {
			unknowns = append(unknowns, t)
		}
		return true
	}, roots...)
	return unknowns
}

// ReadInto gives the variable that a metadata text is the origin of, if any.
func (s *Execution) ReadInto(text *term.Term) *script.VarDecl {
	for _, run := range s.Runs {
		if decl := run.MetaReads[text.ID()]; decl != nil {
			return decl
		}
	}
	return nil
}

// Value gives the value of an expression with no quantifier or sum.
func (s *Execution) Value(e *props.Expr) model.Value {
	return s.NewQuery(nil, Matching{}).lower(e, nil)
}
