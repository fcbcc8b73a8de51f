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

// Program is a script or IR that has no errors, on the runtimes that may run it. It is safe for concurrent use.
type Program struct {
	model.Code
	Env *props.Env

	names    *namer
	loaded   map[props.Runtime]loaded
	official func() (*replay.Script, error)
	vm       *replay.VM
}

// LoadScript parses and checks a script, which is on `numscript` until On says otherwise. After errors it gives no Program.
func LoadScript(file *source.File) (*Program, []source.Diagnostic) {
	tree, diagnostics := script.Parse(file)
	if source.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	p := &Program{Code: model.Code{Script: tree, Runtimes: []props.Runtime{props.Numscript}}, names: namerOf(tree)}
	p.Env = &p.names.Env
	if problem := pastLimits(tree.Statements, chosenIn(p.Env)); problem != nil {
		return nil, append(diagnostics, *problem)
	}
	if holes := model.MayBeWorld(tree); len(holes) > MaxSourceHoles {
		return nil, append(diagnostics, *tooMany(tree.Statements[0].Where(), MaxSourceHoles, "holes that are each a whole source"))
	}
	p.official = sync.OnceValues(func() (*replay.Script, error) { return replay.Load(tree) })
	p.prepare()
	return p, diagnostics
}

// LoadIR is LoadScript for textual IR.
func LoadIR(file *source.File) (*Program, []source.Diagnostic) {
	code, problem := ir.Parse(file)
	if problem == nil {
		problem = irPastLimits(code)
	}
	p := &Program{Code: model.Code{Script: &script.Script{File: file}, IR: code, Runtimes: []props.Runtime{props.VM}}}
	if problem == nil {
		p.vm, problem = replay.LoadVM(code)
	}
	if problem != nil {
		return nil, []source.Diagnostic{*problem}
	}
	p.Env = envOfIR(code)
	p.prepare()
	return p, nil
}

// On gives the program as it is on some runtimes that accept it, in a ledger that may have a chart.
func (p *Program) On(runtimes []props.Runtime, chart *model.Chart) *Program {
	placed := *p
	placed.Runtimes, placed.Chart, placed.Env = runtimes, chart, new(*p.Env)
	placed.Env.HasChart = chart != nil
	return &placed
}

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
