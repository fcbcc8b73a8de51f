package ir

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// value is what a slot holds: one write, or where paths meet, one of several.
// Values that one read may see become one register.
type value struct {
	// ways are the values that met here, until a read unites them.
	ways   []*value
	united *value
	// register is one more than its index, once it has one.
	register int
}

func (v *value) root() *value {
	for v.united != nil {
		if v.united.united != nil {
			v.united = v.united.united
		}
		v = v.united
	}
	return v
}

func (v *value) read() {
	ways := v.ways
	v.ways = nil
	for _, way := range ways {
		way.read()
		if way.root() != v.root() {
			way.root().united = v.root()
		}
	}
}

type slot struct {
	bank  Type
	index byte
}

// Disassemble reads bytecode that the official verifier accepts. The compiler
// reuses slots, so each group of writes that share a read gets a name of its own.
func Disassemble(code *Bytecode) (*Program, error) {
	var instructions []Instruction
	var operands [][]*value
	held, arriving, indexOf := map[slot]*value{}, map[int][]map[slot]*value{}, map[int]int{}
	for at := 0; at < len(code.Words); {
		in, bytes, err := decode(code, at)
		if err != nil {
			return nil, err
		}
		for _, other := range arriving[at] {
			meet(held, other)
		}
		delete(arriving, at)
		indexOf[at] = len(instructions)
		instructions, operands = append(instructions, in), append(operands, use(held, in.Op, bytes))
		at += in.words()
		if in.Jumps() {
			arriving[in.Index] = append(arriving[in.Index], maps.Clone(held))
		}
		if !in.fallsThrough() && len(arriving[at]) > 0 {
			held = maps.Clone(arriving[at][0])
		}
	}
	indexOf[len(code.Words)] = len(instructions)
	p := &Program{}
	for i, in := range instructions {
		if in.Jumps() {
			in.Index = indexOf[in.Index]
		}
		for j, v := range operands[i] {
			in.Registers = append(in.Registers, p.registerOf(v, in.Operands[j].Type))
		}
		p.add(in)
	}
	return p, nil
}

func meet(held, other map[slot]*value) {
	for at, v := range other {
		if mine := held[at]; mine != nil && mine != v {
			v = &value{ways: []*value{mine, v}}
		}
		held[at] = v
	}
}

// use gives the value of each operand, or nil for an absent one.
func use(held map[slot]*value, op *Op, bytes []byte) []*value {
	values := make([]*value, len(op.Operands))
	for i, operand := range op.Operands {
		if v := held[slot{operand.Type, bytes[i]}]; v != nil && !operand.Written {
			v.read()
			values[i] = v
		}
	}
	for i, operand := range op.Operands {
		if !operand.Written {
			continue
		}
		// A result that shares its slot with an operand shares its name, since a pull can tell.
		at := slot{operand.Type, bytes[i]}
		if held[at] == nil || !slices.Contains(values, held[at]) {
			held[at] = &value{}
		}
		values[i] = held[at]
	}
	return values
}

func (p *Program) registerOf(v *value, kind Type) int {
	if v == nil {
		return Absent
	}
	v = v.root()
	if v.register == 0 {
		p.Registers = append(p.Registers, Register{Name: "$r" + strconv.Itoa(len(p.Registers)), Type: kind})
		v.register = len(p.Registers)
	}
	return v.register - 1
}

// decode reads the instruction at a word. A jump's Index is then a word too.
func decode(code *Bytecode, at int) (Instruction, []byte, error) {
	word := code.Words[at]
	bytes := []byte{word.A, word.B, word.C}
	ops := byCode[word.Opcode]
	which := slices.IndexFunc(ops, func(op *Op) bool { return len(ops) == 1 || bytes[len(op.Operands)] == op.flag })
	if which < 0 {
		return Instruction{}, nil, fmt.Errorf("word %d has the unknown opcode %#x", at, word.Opcode)
	}
	in := Instruction{Op: ops[which]}
	if in.words() > 1 {
		next := code.Words[at+1]
		bytes = append(bytes, next.A, next.B, next.C)
	}
	switch value := int(word.B) | int(word.C)<<8; in.immediate {
	case intConstant:
		in.Int = &code.Ints[value]
	case strConstant:
		in.Text = code.Strings[value]
	case variableIndex:
		in.Index = value
	case jumpDistance:
		in.Index = at + 1 + value
	}
	return in, bytes, nil
}
