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
	ground.Setup
	Spec        *props.Spec
	Assumptions []*props.Expr
	// Variables are the inputs that properties can name, and all computed variables.
	Variables []Variable
	Execution func() *ground.Execution
	// Plan has the triggers of the assumptions' quantifiers.
	Plan func() trigger.Plan
	// Named are the accounts and assets that every ledger holds: those that the
	// scripts, their variables and the assumptions name. No goal adds to them.
	Named func() []*props.Expr

	key func() Key
}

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
	t := &Theory{Setup: ground.Setup{FromEmpty: start == EmptyLedger || spec.FromEmpty, Apart: start == SameLedger}, Spec: spec}
	for _, input := range spec.Inputs {
		decl := &script.VarDecl{Name: input.Name, Type: model.ScriptType(input.Type)}
		t.Inputs, t.Variables = append(t.Inputs, model.Input{Name: decl.Name, Type: decl.Type}), append(t.Variables, Variable{VarDecl: decl})
	}
	for i, code := range codes {
		if spec.Steps == nil {
			t.Steps = []ground.Step{{Code: code}}
			t.Inputs = append(model.InputsOf(code.Script), t.Inputs...)
			t.Variables = append(VariablesOf(code.Script, ""), t.Variables...)
			break
		}
		label := spec.Steps[i].Name
		t.Steps = append(t.Steps, ground.Step{Code: code, Label: label, With: spec.Steps[i].With, When: spec.Steps[i].When})
		t.Variables = append(t.Variables, slices.DeleteFunc(VariablesOf(code.Script, label), func(v Variable) bool { return v.Origin == nil })...)
	}
	t.ColorInName = spec.OnLedger || slices.ContainsFunc(t.Runtimes(), props.Runtime.IsLedger)
	return t.Assuming(spec.Assumptions)
}

// Assuming gives the theory of the same runs under other assumptions.
func (t *Theory) Assuming(assumptions []*props.Assumption) *Theory {
	other := &Theory{Setup: t.Setup, Spec: new(*t.Spec), Variables: t.Variables, Execution: t.Execution}
	other.Spec.Assumptions = assumptions
	for _, assumption := range assumptions {
		other.Assumptions = append(other.Assumptions, assumption.Formula)
	}
	other.Scales, other.Pins = other.scales(), other.pins()
	other.Limits, other.Narrowed = other.limits(), other.narrowed()
	if t.Execution == nil || !other.SharesModel(t) || !maps.Equal(other.Narrowed, t.Narrowed) {
		other.Execution = sync.OnceValue(func() *ground.Execution { return ground.Execute(other.Setup) })
	}
	other.Plan = sync.OnceValue(func() trigger.Plan { return trigger.Plan{}.With(other.Assumptions...) })
	other.Named, other.key = sync.OnceValue(other.findNamed), sync.OnceValue(other.findKey)
	return other
}

// SharesModel reports whether two theories on the same runs model them alike, on the inputs that both cover.
func (t *Theory) SharesModel(other *Theory) bool {
	return t.Scales == other.Scales && t.Limits == other.Limits && maps.Equal(t.Pins, other.Pins)
}

// OfAnyScript replaces the runs by one that may do anything that takes some
// number of postings and metadata entries.
func (t *Theory) OfAnyScript(size int) *Theory {
	other, execution := *t, *t.Execution()
	execution.Runs = model.Ledger{model.Arbitrary(size)}
	other.Execution = func() *ground.Execution { return &execution }
	other.key = func() Key { return t.key().With("any script", strconv.Itoa(size)) }
	return &other
}

func (t *Theory) findNamed() []*props.Expr {
	named := slices.Concat(t.Spec.Accounts, t.Spec.Assets)
	for _, v := range t.Variables {
		switch v.Type {
		case script.TypeAccount, script.TypeAsset:
			named = append(named, v.Use())
		case script.TypeMonetary:
			named = append(named, props.AssetOf.Of(v.Use()))
		}
	}
	return append(slices.DeleteFunc(named, func(e *props.Expr) bool { return e.Kind == props.Bad }), props.Named(t.Assumptions...)...)
}

// NamedWith adds the values of the fns that some formulas apply. A fn ranges
// over the ledger, so those are in it whether they are mentioned or not.
func (t *Theory) NamedWith(formulas ...*props.Expr) []*props.Expr {
	if len(t.Spec.Fns) == 0 {
		return t.Named()
	}
	return slices.Concat(t.Named(), slices.DeleteFunc(props.Named(formulas...), func(e *props.Expr) bool { return e.Kind != props.Apply }))
}

// isInLedger is false for a name that a string helps to make, which may be no name at all.
func (t *Theory) isInLedger(e *props.Expr) bool {
	switch e.Kind {
	case props.Bound, props.Apply:
		return true
	case props.Variable, props.AccountName:
		return slices.ContainsFunc(t.Named(), func(named *props.Expr) bool { return named.Kind == e.Kind && named.Is(e) }) &&
			!props.Contains(e, func(part *props.Expr) bool {
				return part.Kind == props.Variable && (part.Type == props.String || part.Step != "")
			})
	}
	return false
}
