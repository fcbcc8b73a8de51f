package model

import (
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
)

// Semantics is how one runtime runs a program.
type Semantics struct {
	Name string
	// Departs has a run record where the ledger's older runtime would differ.
	Departs bool
}

// Code is what one transaction runs, and where.
type Code struct {
	// Script has nothing but its File for IR.
	Script *script.Script
	IR     *ir.Program
	Semantics
	Chart *Chart
}

// Run models the code on every input.
func (c Code) Run(start Start) *Run {
	if c.IR != nil {
		return runIR(c.IR, start.Ledger)
	}
	return runScript(c.Script, c.Semantics, start)
}
