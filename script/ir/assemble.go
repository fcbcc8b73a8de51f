package ir

import (
	"math/big"

	"github.com/numprove/numprove/source"
)

// Word is four bytes of bytecode: an operation's code and three for operands.
type Word = struct{ Opcode, A, B, C byte }

// Bytecode is a program as the VM takes it.
type Bytecode struct {
	Words   []Word
	Strings []string
	Ints    []big.Int
	// Slots counts the registers of each type.
	Slots [banks]byte
	// Places gives the instruction that each word is from.
	Places []source.Span
}

// noSlot stands for an absent operand, and so is also the size of a bank.
const noSlot = 0xFF

// Assemble gives each register a slot from its first write to its last use. It
// refuses a program that may read a register unwritten, which the official
// verifier cannot see once slots are reused.
func (p *Program) Assemble() (*Bytecode, *source.Diagnostic) {
	code := &Bytecode{}
	slots, problem := p.allocate(code)
	if problem == nil {
		problem = p.checkWrites()
	}
	if problem == nil {
		problem = p.checkGrowth()
	}
	if problem != nil {
		return nil, problem
	}
	starts := make([]int, len(p.Instructions)+1)
	for i, in := range p.Instructions {
		starts[i+1] = starts[i] + in.words()
	}
	for i, in := range p.Instructions {
		var bytes [2 * bytesPerWord]byte
		bytes[min(len(in.Operands), len(bytes)-1)] = in.flag
		for j, register := range in.Registers {
			bytes[j] = noSlot
			if register != Absent {
				bytes[j] = slots[register]
			}
		}
		value := in.Index
		switch in.immediate {
		case intConstant:
			value, code.Ints = len(code.Ints), append(code.Ints, *new(big.Int).Set(in.Int))
		case strConstant:
			value, code.Strings = len(code.Strings), append(code.Strings, in.Text)
		case jumpDistance:
			value = starts[in.Index] - starts[i+1]
		}
		if in.immediate != noImmediate {
			bytes[1], bytes[2] = byte(value&0xFF), byte(value>>8&0xFF)
		}
		words := []Word{{in.code, bytes[0], bytes[1], bytes[2]}, {0, bytes[3], bytes[4], bytes[5]}}
		for _, word := range words[:in.words()] {
			code.Words, code.Places = append(code.Words, word), append(code.Places, in.Span)
		}
	}
	return code, nil
}

// allocate frees a slot only after an instruction, since the VM may write a
// result before it has read every operand.
func (p *Program) allocate(code *Bytecode) ([]byte, *source.Diagnostic) {
	slots, live := make([]byte, len(p.Registers)), make([]bool, len(p.Registers))
	var free [banks][]byte
	for i, in := range p.Instructions {
		for operand, register := range in.uses(true) {
			bank := operand.Type
			switch last := len(free[bank]) - 1; {
			case live[register]:
			case last >= 0:
				slots[register], free[bank] = free[bank][last], free[bank][:last]
			case code.Slots[bank] == noSlot:
				return nil, errorAt(in.Span, codeLimit, "more than %d registers of type %s are in use here, which the VM cannot hold", noSlot, bank)
			default:
				slots[register] = code.Slots[bank]
				code.Slots[bank]++
			}
			live[register] = true
		}
		for _, register := range in.Registers {
			if register != Absent && live[register] && p.Registers[register].Last == i {
				bank := p.Registers[register].Type
				live[register], free[bank] = false, append(free[bank], slots[register])
			}
		}
	}
	return slots, nil
}
