package program

import (
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/replay"
)

// Runtime is something that runs programs: how the kernel models it, and how an input is replayed on it.
type Runtime struct {
	model.Semantics
	// Title names it in reports.
	Title string
	load  func(*Program) (Runner, error)
}

// Runner is a runtime loaded with a program.
type Runner interface {
	// Run gives the outcome, and the value of each computed variable whose origin can be evaluated.
	Run(replay.Input) (replay.Outcome, map[string]replay.Value)
}

// The runtimes.
var (
	Interpreter = &Runtime{model.Semantics{Name: "interpreter"}, "numscript interpreter v0.2.0", loadScript}
	// Machine is the ledger's older runtime: the interpreter, but for the departures that the model records.
	Machine = &Runtime{model.Semantics{Name: "machine", Departs: true}, Interpreter.Title, loadScript}
	VM      = &Runtime{model.Semantics{Name: "vm"}, "numscript VM v0.2.0", func(p *Program) (Runner, error) { return p.vm, nil }}
)

func loadScript(p *Program) (Runner, error) { return p.interpreter() }
