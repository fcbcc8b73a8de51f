package kernel

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/script"
)

// Theory is some runs and what is assumed of their inputs. It is safe for
// concurrent use, and does its work on first need.
type Theory struct {
	// These are copies for others to read. No key or proof depends on them.
	ground.Setup
	Spec        *props.Spec
	Assumptions []*props.Expr
	// Variables are the inputs that properties can name, and all computed variables.
	Variables []Variable

	setup       ground.Setup
	spec        *props.Spec
	assumptions []*props.Expr
	variables   []Variable
	execution   func() *ground.Execution
	plan        func() trigger.Plan
	named       func() []*props.Expr
	key         func() Key
}

// Execution gives the model of the runs.
func (t *Theory) Execution() *ground.Execution { return t.execution() }

// Plan gives the triggers of the assumptions' quantifiers.
func (t *Theory) Plan() trigger.Plan { return maps.Clone(t.plan()) }

// Named lists the accounts and assets that every ledger holds: those that the
// scripts, their variables and the assumptions name. No goal adds to them.
func (t *Theory) Named() []*props.Expr { return slices.Clone(t.named()) }

// Variable is one of a script or a scenario.
type Variable struct {
	// Label is that of the step whose own variable it is.
	Label string
	*script.VarDecl
}

// Use is the expression that names the variable.
func (v Variable) Use() *props.Expr {
	use := props.Input{Name: v.Name, Type: model.PropertyType(v.Type)}.Use()
	use.Step = v.Label
	return use
}

// VariablesOf leaves out those that a later one shadows.
func VariablesOf(s *script.Script, label string) (variables []Variable) {
	for _, decl := range s.Vars {
		variables = slices.DeleteFunc(variables, func(v Variable) bool { return v.Name == decl.Name })
		variables = append(variables, Variable{label, decl})
	}
	return variables
}

// Start says what ledger each run starts from.
type Start int

// The starts.
const (
	// AnyLedger and EmptyLedger are before the first run, and each later one follows the last.
	AnyLedger Start = iota
	EmptyLedger
	// SameLedger starts every run from one that is arbitrary.
	SameLedger
)

// NewTheory takes the code of a script's spec, or that of each step of a
// scenario's. The spec has no broken assumption.
func NewTheory(spec *props.Spec, start Start, codes ...model.Code) *Theory {
	setup := ground.Setup{FromEmpty: start == EmptyLedger || spec.FromEmpty, Apart: start == SameLedger}
	var variables []Variable
	for _, input := range spec.Inputs {
		decl := &script.VarDecl{Name: input.Name, Type: model.ScriptType(input.Type)}
		setup.Inputs = append(setup.Inputs, model.Input{Name: decl.Name, Type: decl.Type})
		variables = append(variables, Variable{VarDecl: decl})
	}
	for i, code := range codes {
		if spec.Steps == nil {
			setup.Steps = []ground.Step{{Code: code}}
			setup.Inputs = append(model.InputsOf(code.Script), setup.Inputs...)
			variables = append(VariablesOf(code.Script, ""), variables...)
			break
		}
		step := spec.Steps[i]
		setup.Steps = append(setup.Steps, ground.Step{Code: code, Label: step.Name, With: step.With, When: step.When})
		own := VariablesOf(code.Script, step.Name)
		variables = append(variables, slices.DeleteFunc(own, func(v Variable) bool { return v.Origin == nil })...)
	}
	setup.ColorInName = spec.OnLedger || slices.ContainsFunc(setup.Runtimes(), props.Runtime.IsLedger)
	t := &Theory{Spec: spec, setup: detachedSetup(setup), spec: detachedSpec(spec), variables: variables}
	return t.Assuming(spec.Assumptions)
}

// detachedSetup gives a copy that shares no list or map with a setup.
func detachedSetup(setup ground.Setup) ground.Setup {
	setup.Inputs, setup.Steps = slices.Clone(setup.Inputs), slices.Clone(setup.Steps)
	setup.Pins, setup.Narrowed = maps.Clone(setup.Pins), maps.Clone(setup.Narrowed)
	for i, step := range setup.Steps {
		setup.Steps[i].With, setup.Steps[i].Runtimes = maps.Clone(step.With), slices.Clone(step.Runtimes)
	}
	return setup
}

// detachedSpec copies the lists of a spec that a theory reads.
func detachedSpec(spec *props.Spec) *props.Spec {
	return &props.Spec{
		Block: props.Block{Fns: slices.Clone(spec.Fns), Properties: slices.Clone(spec.Properties)},
		Env: &props.Env{
			Accounts: slices.Clone(spec.Accounts), Assets: slices.Clone(spec.Assets), Scaled: slices.Clone(spec.Scaled),
		},
		Invariants: slices.Clone(spec.Invariants),
	}
}

// Assuming gives the theory of the same runs under other assumptions.
func (t *Theory) Assuming(assumptions []*props.Assumption) *Theory {
	other := &Theory{setup: t.setup, spec: t.spec, variables: t.variables, execution: t.execution}
	for _, assumption := range assumptions {
		other.assumptions = append(other.assumptions, assumption.Formula)
	}
	other.setup.Scales, other.setup.Pins = other.scales(), other.pins()
	other.setup.Limits, other.setup.Narrowed = other.limits(), other.narrowed()
	if t.execution == nil || !other.SharesModel(t) || !maps.Equal(other.setup.Narrowed, t.setup.Narrowed) {
		other.execution = sync.OnceValue(func() *ground.Execution { return ground.Execute(other.setup) })
	}
	other.plan = sync.OnceValue(func() trigger.Plan { return trigger.Plan{}.With(other.assumptions...) })
	other.named, other.key = sync.OnceValue(other.findNamed), sync.OnceValue(other.findKey)

	other.Setup, other.Spec = detachedSetup(other.setup), new(*t.Spec)
	other.Assumptions, other.Variables = slices.Clone(other.assumptions), slices.Clone(other.variables)
	other.Spec.Assumptions = assumptions
	return other
}

// SharesModel reports whether two theories on the same runs model them alike, on the inputs that both cover.
func (t *Theory) SharesModel(other *Theory) bool {
	a, b := t.setup, other.setup
	return a.Scales == b.Scales && a.Limits == b.Limits && maps.Equal(a.Pins, b.Pins)
}

// OfAnyScript replaces the runs by one that may do anything that takes some
// number of postings and metadata entries.
func (t *Theory) OfAnyScript(size int) *Theory {
	other, execution := *t, *t.Execution()
	execution.Runs = model.Ledger{model.Arbitrary(size)}
	other.execution = func() *ground.Execution { return &execution }
	other.key = func() Key { return t.key().With("any script", strconv.Itoa(size)) }
	return &other
}

func (t *Theory) findNamed() []*props.Expr {
	named := slices.Concat(t.spec.Accounts, t.spec.Assets)
	for _, v := range t.variables {
		switch v.Type {
		case script.TypeAccount, script.TypeAsset:
			named = append(named, v.Use())
		case script.TypeMonetary:
			named = append(named, props.AssetOf.Of(v.Use()))
		}
	}
	return append(slices.DeleteFunc(named, func(e *props.Expr) bool { return e.Kind == props.Bad }), props.Named(t.assumptions...)...)
}

// NamedWith adds the values of the fns that some formulas apply. A fn ranges
// over the ledger, so those are in it whether they are mentioned or not.
func (t *Theory) NamedWith(formulas ...*props.Expr) []*props.Expr {
	if len(t.spec.Fns) == 0 {
		return t.Named()
	}
	return slices.Concat(t.named(), slices.DeleteFunc(props.Named(formulas...), func(e *props.Expr) bool { return e.Kind != props.Apply }))
}

// isInLedger is false for a name that a string helps to make, which may be no name at all.
func (t *Theory) isInLedger(e *props.Expr) bool {
	switch e.Kind {
	case props.Bound, props.Apply:
		return true
	case props.Variable, props.AccountName:
		return slices.ContainsFunc(t.named(), func(named *props.Expr) bool { return named.Kind == e.Kind && named.Is(e) }) &&
			!props.Contains(e, func(part *props.Expr) bool {
				return part.Kind == props.Variable && (part.Type == props.String || part.Step != "")
			})
	}
	return false
}
