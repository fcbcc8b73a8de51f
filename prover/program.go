package prover

import (
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// Program is a script that has no errors. It is safe for concurrent use.
type Program struct {
	// Script has nothing but its File for IR.
	Script *script.Script

	env      *props.Env
	official func() (runner, error)
	setting  Setting
	chart    encode.Chart
	// code is nil for a script.
	code *ir.Program
}

// runner is the official interpreter or VM, loaded with a program.
type runner interface {
	Run(replay.Input) (replay.Outcome, map[string]replay.Value)
}

// Load parses and checks a script, or IR if the file is named so. After errors it gives no Program.
func Load(file *source.File) (*Program, []source.Diagnostic) {
	if ir.IsPath(file.Path) {
		return loadIR(file)
	}
	tree, diagnostics := script.Parse(file)
	if source.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	env := envOf(tree)
	if problem := pastLimits(tree, env); problem != nil {
		return nil, append(diagnostics, *problem)
	}
	return &Program{
		Script: tree, env: env,
		official: sync.OnceValues(func() (runner, error) { return replay.Load(tree) }),
	}, diagnostics
}

func loadIR(file *source.File) (*Program, []source.Diagnostic) {
	code, problem := ir.Parse(file)
	if problem == nil {
		problem = irPastLimits(code)
	}
	var vm *replay.VM
	if problem == nil {
		vm, problem = replay.LoadVM(code)
	}
	if problem != nil {
		return nil, []source.Diagnostic{*problem}
	}
	return &Program{
		Script: &script.Script{File: file}, env: envOfIR(code), code: code,
		official: func() (runner, error) { return vm, nil },
	}, nil
}

// Setting is what a script's ledger adds to its text.
type Setting struct {
	// OlderRuntime says that the ledger's older runtime may run it.
	OlderRuntime bool
	Chart        *schema.Chart
}

// In gives the program as it is in a ledger.
func (p *Program) In(setting Setting) *Program {
	placed, env := *p, *p.env
	placed.setting, placed.env, placed.chart = setting, &env, nil
	if env.HasChart = setting.Chart != nil; env.HasChart {
		placed.chart = encode.NewChart(setting.Chart)
	}
	return &placed
}

// Env is what the script offers to properties.
func (p *Program) Env() *props.Env { return p.env }

// Runtime names what runs the program.
func (p *Program) Runtime() string {
	if p.code != nil {
		return replay.VMRuntime
	}
	return replay.Runtime
}
