package ir

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/source"
)

type parser struct {
	lexer
	program   Program
	registers map[string]int
	labels    map[string]bool
	// waiting holds, for each label still ahead, the jumps to it.
	waiting map[string][]int
	words   int
}

// Parse reads a program and checks its types and jumps. It stops at the first error.
func Parse(file *source.File) (program *Program, problem *source.Diagnostic) {
	if len(file.Text) > MaxFileSize {
		return nil, errorAt(source.Span{File: file}, codeLimit, "this file is larger than %d MB", MaxFileSize>>20)
	}
	defer func() {
		if raised := recover(); raised != nil {
			var ours bool
			problem, ours = raised.(*source.Diagnostic)
			if !ours {
				panic(raised)
			}
		}
	}()
	p := parser{registers: map[string]int{}, labels: map[string]bool{}, waiting: map[string][]int{}}
	p.token = source.Span{File: file, End: len(file.Text) - len(strings.TrimPrefix(file.Text, source.ByteOrderMark))}
	for p.advance(); p.token.Text() != ""; {
		if p.at("#") {
			p.label(p.advance())
		} else {
			p.instruction()
		}
	}
	if len(p.waiting) > 0 {
		first := slices.MinFunc(slices.Collect(maps.Keys(p.waiting)), func(a, b string) int { return p.waiting[a][0] - p.waiting[b][0] })
		refuse(p.program.Instructions[p.waiting[first][0]].Span, codeFlow,
			"there is no label `%s`%s", first, didYouMean(first, slices.Sorted(maps.Keys(p.labels))))
	}
	return &p.program, nil
}

func didYouMean(word string, known []string) string {
	if near, ok := source.Nearest(word, known); ok {
		return "; did you mean `" + near + "`?"
	}
	return ""
}

func (p *parser) label(at source.Span) {
	name := at.Text()
	if p.labels[name] {
		refuse(at, codeFlow, "the label `%s` is defined twice", name)
	}
	p.labels[name] = true
	for _, jump := range p.waiting[name] {
		p.program.Instructions[jump].Index = len(p.program.Instructions)
	}
	delete(p.waiting, name)
}

// argument is a value as written, with its label if it has one.
type argument struct{ label, value source.Span }

func (p *parser) instruction() {
	start := p.token
	var in Instruction
	var results []source.Span
	var args []argument
	switch {
	case p.at(letters):
		in.Op, args = p.call()
	case p.at("$") || p.token.Text() == "_":
		results = append(results, p.advance())
	case p.accept("["):
		for more := true; more; more = p.accept(",") {
			results = append(results, p.register())
		}
		p.expect("]")
		if len(results) == 1 {
			refuse(start.To(p.previous), codeSyntax, "a single register is written without brackets")
		}
	default:
		p.expected("an instruction or a label")
	}
	if in.Op == nil {
		args = p.assignment(&in, results[0])
	}
	in.Span = start.To(p.previous)
	p.bind(&in, results, args)
	p.words += in.words()
	if p.words > MaxWords {
		refuse(in.Span, codeLimit, "the program is longer than the %d words that the VM takes", MaxWords)
	}
	p.program.add(in)
}

func (p *parser) register() source.Span { return p.take("$", "a register, such as `$amount`") }

// operator takes a + or -, followed by a suffix, if it is next.
func (p *parser) operator(suffix string) *Op {
	for name, sign := range infix {
		if p.accept(sign + suffix) {
			return byName[name]
		}
	}
	return nil
}

// assignment reads what follows the registers that are written.
func (p *parser) assignment(in *Instruction, result source.Span) (args []argument) {
	in.Op = p.operator("=")
	if in.Op != nil {
		return []argument{{value: result}, {value: p.register()}}
	}
	p.expect("=")
	switch {
	case p.accept(True) || p.accept(False):
		in.Op = byName[p.previous.Text()]
	case p.at(letters):
		in.Op, args = p.call()
	case p.at("$"):
		left := p.advance()
		in.Op = p.operator("")
		if in.Op == nil {
			refuse(left, codeSyntax, "a register is copied with `int_copy`, `str_copy`, `portion_copy` or `bool_copy`")
		}
		args = []argument{{value: left}, {value: p.register()}}
	case p.at(`"`):
		text, err := strconv.Unquote(p.advance().Text())
		if err != nil {
			refuse(p.previous, codeSyntax, "this string has a `\\` that starts no escape")
		}
		in.Op, in.Text = byName[StrConstant], text
	default:
		in.Op, in.Int = byName[IntConstant], p.integer()
	}
	return args
}

func (p *parser) integer() *big.Int {
	negative := p.accept("-")
	at := p.take(digits, "a constant or an instruction")
	if len(at.Text()) > MaxDigits {
		refuse(at, codeLimit, "this number has more than %d digits", MaxDigits)
	}
	n, _ := new(big.Int).SetString(at.Text(), 10)
	if negative {
		n.Neg(n)
	}
	return n
}

func (p *parser) call() (op *Op, args []argument) {
	start := p.advance()
	name := start.Text()
	if p.accept("<") {
		name += "<" + p.take(letters, "a type").Text() + ">"
		p.expect(">")
	}
	op = byName[name]
	if op == nil || name == True || name == False {
		known := slices.Sorted(maps.Keys(byName))
		if byName[name+"<int>"] != nil {
			refuse(start, codeSyntax, "`%s` needs a type, as in `%[1]s<int>`", name)
		}
		refuse(start.To(p.previous), codeSyntax, "there is no instruction `%.40s`%s", name, didYouMean(name, known))
	}
	p.expect("(")
	for !p.accept(")") {
		if len(args) > 0 && !p.accept(",") {
			p.expected("`,` or `)`")
		}
		var arg argument
		if p.at(letters) && p.token.Text() != True && p.token.Text() != False {
			arg.label = p.advance()
			p.expect(":")
		}
		arg.value = p.take("$#"+digits, "a register, such as `$amount`")
		args = append(args, arg)
	}
	return op, args
}
