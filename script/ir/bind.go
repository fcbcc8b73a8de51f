package ir

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/source"
)

// bind fits what an instruction was given to the operands of its operation.
func (p *parser) bind(in *Instruction, results []source.Span, args []argument) {
	given := make([]source.Span, len(in.Operands))
	var positional []source.Span
	for _, arg := range args {
		label := arg.label.Text()
		at := slices.IndexFunc(in.Operands, func(o Operand) bool { return o.Label == label })
		switch {
		case label == "":
			positional = append(positional, arg.value)
		case at < 0:
			refuse(arg.label, codeSyntax, "there is no argument `%s` in `%s`", label, in.signature())
		case given[at].File != nil:
			refuse(arg.label, codeSyntax, "`%s` is given twice", label)
		default:
			given[at] = arg.value
		}
	}
	mismatch := func() { refuse(in.Span, codeSyntax, "this does not fit `%s`", in.signature()) }
	next := func(list *[]source.Span) source.Span {
		if len(*list) == 0 {
			mismatch()
		}
		first := (*list)[0]
		*list = (*list)[1:]
		return first
	}
	// A lone result may be dropped.
	dropped := len(results) == 0 && !slices.ContainsFunc(in.Operands[min(1, len(in.Operands)):], func(o Operand) bool { return o.Written })
	for i, operand := range in.Operands {
		switch {
		case operand.Written && dropped:
		case operand.Written:
			given[i] = next(&results)
		case operand.Label == "":
			given[i] = next(&positional)
		case given[i].File == nil && !operand.Optional:
			mismatch()
		}
	}
	if in.Jumps() {
		p.jumpTo(next(&positional))
	} else if in.LoadsVariable() {
		in.Index = variable(next(&positional))
	}
	if len(results)+len(positional) > 0 {
		mismatch()
	}
	in.Registers = slices.Repeat([]int{Absent}, len(given))
	for _, written := range []bool{false, true} {
		for i, operand := range in.Operands {
			if operand.Written == written && (written || given[i].File != nil) {
				in.Registers[i] = p.resolve(in.Op, operand, given[i])
			}
		}
	}
}

func variable(at source.Span) int {
	index, err := strconv.ParseUint(at.Text(), 10, 16)
	if err != nil {
		refuse(at, codeSyntax, "expected the index of a variable, from 0 to 65535")
	}
	return int(index)
}

func (p *parser) jumpTo(at source.Span) {
	name := at.Text()
	if name[0] != '#' {
		refuse(at, codeSyntax, "expected a label, such as `#end`")
	}
	if p.labels[name] {
		refuse(at, codeFlow, "`%s` is behind this jump, and jumps only go forward", name)
	}
	p.waiting[name] = append(p.waiting[name], len(p.program.Instructions))
	if len(p.waiting) > MaxOpenLabels {
		refuse(at, codeLimit, "jumps to more than %d labels are open here", MaxOpenLabels)
	}
}

// resolve gives the register at a place. Its first write sets its type.
func (p *parser) resolve(op *Op, operand Operand, at source.Span) int {
	name := at.Text()
	named := strings.HasPrefix(name, "$")
	index, known := p.registers[name]
	switch {
	case known:
		if actual := p.program.Registers[index].Type; actual != operand.Type && operand.Written {
			refuse(at, codeType, "`%s` has type %s, and cannot be given a value of type %s", name, actual, operand.Type)
		} else if actual != operand.Type {
			refuse(at, codeType, "`%s` has type %s, but `%s` needs %s here", name, actual, op.Name, operand.Type)
		}
		return index
	case !operand.Written && !named:
		refuse(at, codeSyntax, "expected a register, found `%.40s`", name)
	case !operand.Written:
		refuse(at, codeFlow, "`%s` is read before it is written%s", name, didYouMean(name, slices.Sorted(maps.Keys(p.registers))))
	}
	index = len(p.program.Registers)
	if named {
		p.registers[name] = index
	} else {
		name = "_"
	}
	p.program.Registers = append(p.program.Registers, Register{Name: name, Type: operand.Type})
	return index
}
