package ir

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// String writes the program in the official format.
func (p *Program) String() string {
	labels := map[int]string{}
	for _, in := range p.Instructions {
		if in.Jumps() {
			labels[in.Index] = ""
		}
	}
	for i, target := range slices.Sorted(maps.Keys(labels)) {
		labels[target] = "#label_" + strconv.Itoa(i)
	}
	var out strings.Builder
	for i := range len(p.Instructions) + 1 {
		if label, ok := labels[i]; ok {
			out.WriteString(label + "\n")
		}
		if i < len(p.Instructions) {
			out.WriteString("  " + p.line(&p.Instructions[i], labels) + "\n")
		}
	}
	return out.String()
}

func (p *Program) line(in *Instruction, labels map[int]string) string {
	names := make([]string, len(in.Registers))
	for i, register := range in.Registers {
		if register != Absent {
			names[i] = p.Registers[register].Name
		}
	}
	if sign, ok := infix[in.Name]; ok {
		if names[0] == names[1] {
			return names[0] + " " + sign + "= " + names[2]
		}
		return names[0] + " = " + names[1] + " " + sign + " " + names[2]
	}
	switch in.immediate {
	case intConstant:
		return in.spell(names, in.Int.String())
	case strConstant:
		return in.spell(names, strconv.Quote(in.Text))
	case variableIndex:
		return in.spell(names, strconv.Itoa(in.Index))
	}
	return in.spell(names, labels[in.Index])
}

// spell writes an instruction from the texts of its operands, of which empty ones are left out.
func (op *Op) spell(operands []string, immediate string) string {
	var results, args []string
	for i, operand := range op.Operands {
		switch {
		case operand.Written:
			results = append(results, operands[i])
		case operands[i] == "":
		case operand.Label != "":
			args = append(args, operand.Label+": "+operands[i])
		default:
			args = append(args, operands[i])
		}
	}
	if op.immediate != noImmediate {
		args = append(args, immediate)
	}
	value := op.Name + "(" + strings.Join(args, ", ") + ")"
	if op.immediate == intConstant || op.immediate == strConstant {
		value = immediate
	} else if op.Name == True || op.Name == False {
		value = op.Name
	}
	switch len(results) {
	case 0:
		return value
	case 1:
		return results[0] + " = " + value
	}
	return "[" + strings.Join(results, ", ") + "] = " + value
}

// signature shows how the operation is used.
func (op *Op) signature() string {
	operands := make([]string, len(op.Operands))
	for i, operand := range op.Operands {
		operands[i] = "$" + operand.Type.String()
		if operand.Optional {
			operands[i] += "?"
		}
	}
	return op.spell(operands, map[immediate]string{intConstant: "1", strConstant: `"text"`, variableIndex: "0", jumpDistance: "#label"}[op.immediate])
}
