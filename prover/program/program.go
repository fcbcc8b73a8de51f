// Package program loads scripts and IR, and says what they offer to properties.
package program

import (
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/source"
)

// Program is a script or IR that has no errors, on one runtime. It is safe for concurrent use.
type Program struct {
	model.Code
	Runtime *Runtime
	Env     *props.Env

	interpreter func() (*replay.Script, error)
	vm          *replay.VM
}

// LoadScript parses and checks a script. After errors it gives no Program.
func LoadScript(file *source.File) (*Program, []source.Diagnostic) {
	tree, diagnostics := script.Parse(file)
	if source.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	p := &Program{Code: model.Code{Script: tree}, Env: envOf(tree)}
	if problem := pastLimits(tree, p.Env); problem != nil {
		return nil, append(diagnostics, *problem)
	}
	p.interpreter = sync.OnceValues(func() (*replay.Script, error) { return replay.Load(tree) })
	return p.On(Interpreter, nil), diagnostics
}

// LoadIR is LoadScript for textual IR.
func LoadIR(file *source.File) (*Program, []source.Diagnostic) {
	code, problem := ir.Parse(file)
	if problem == nil {
		problem = irPastLimits(code)
	}
	p := &Program{Code: model.Code{Script: &script.Script{File: file}, IR: code}}
	if problem == nil {
		p.vm, problem = replay.LoadVM(code)
	}
	if problem != nil {
		return nil, []source.Diagnostic{*problem}
	}
	p.Env = envOfIR(code)
	return p.On(VM, nil), nil
}

// On gives the program as it is on a runtime, in a ledger that may have a chart.
func (p *Program) On(runtime *Runtime, chart *model.Chart) *Program {
	placed := *p
	placed.Runtime, placed.Semantics, placed.Chart, placed.Env = runtime, runtime.Semantics, chart, new(*p.Env)
	placed.Env.HasChart = chart != nil
	return &placed
}

// Runner loads the program into its runtime.
func (p *Program) Runner() (Runner, error) { return p.Runtime.load(p) }

// Step gives a step that runs the program on inputs named as its variables are, plus a suffix.
func (p *Program) Step(name, label, suffix string) (*props.Step, []props.Input) {
	step := &props.Step{Decl: props.Decl{Name: label}, Script: name, With: map[string]props.Argument{}}
	var inputs []props.Input
	for _, own := range model.InputsOf(p.Script) {
		input := props.Input{Name: own.Name + suffix, Type: model.PropertyType(own.Type)}
		step.With[own.Name], inputs = input.Argument(), append(inputs, input)
	}
	return step, inputs
}
