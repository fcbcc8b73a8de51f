// Package ir reads, checks, prints and assembles the textual IR of the official compiler.
package ir

import (
	"math/big"
	"path/filepath"
	"strings"

	"github.com/numprove/numprove/source"
)

// The limits on a program, besides the VM's 255 live registers of each type.
const (
	// MaxFileSize is in bytes.
	MaxFileSize = 4 << 20
	// MaxWords is the VM's bound on bytecode. An instruction takes one word or two.
	MaxWords = 1<<16 - 1
	// MaxDigits bounds an integer constant.
	MaxDigits = 1000
	// MaxOpenLabels bounds the labels that have been jumped to and still lie ahead.
	MaxOpenLabels = 1024
	// MaxValueBits bounds how large a value may grow, since a few lines can double it many times.
	MaxValueBits = 1 << 20
)

// IsPath reports whether a file is named like IR.
func IsPath(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ir") }

// Program is a list of instructions whose jumps all go forward.
type Program struct {
	Instructions []Instruction
	Registers    []Register
}

// Register holds values of one type.
type Register struct {
	// Name includes the "$".
	Name string
	Type Type
	// Last is the last instruction that names the register.
	Last int
}

// Absent stands for an optional operand that is left out.
const Absent = -1

// Instruction is one use of an operation.
type Instruction struct {
	source.Span
	*Op
	// Registers follows Op.Operands, and indexes Program.Registers.
	Registers []int
	// Index is the instruction that a jump goes to, which may be one past the
	// last, or else the variable that is loaded.
	Index int
	// Int or Text is the constant that is loaded.
	Int  *big.Int
	Text string
}

// uses yields the registers that the instruction writes, or those that it reads.
func (in *Instruction) uses(written bool) func(func(Operand, int) bool) {
	return func(yield func(Operand, int) bool) {
		for i, register := range in.Registers {
			if operand := in.Operands[i]; register != Absent && operand.Written == written && !yield(operand, register) {
				return
			}
		}
	}
}

// add appends an instruction.
func (p *Program) add(in Instruction) {
	for _, register := range in.Registers {
		if register != Absent {
			p.Registers[register].Last = len(p.Instructions)
		}
	}
	p.Instructions = append(p.Instructions, in)
}

// The codes of diagnostics.
const (
	codeSyntax = "syntax"
	codeType   = "type"
	codeFlow   = "flow"
	codeLimit  = "limit"
)

func errorAt(at source.Span, code, format string, args ...any) *source.Diagnostic {
	return new(source.Errorf(at, code, format, args...))
}
