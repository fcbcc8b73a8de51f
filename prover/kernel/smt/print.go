package smt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
)

// printer writes terms as SMT-LIB2. Every symbol is a letter and a number that
// we make up, so no text of the user's reaches the solver.
type printer struct {
	// linear leaves products undefined.
	linear    bool
	uses      map[term.ID]int
	printed   map[term.ID]printed
	functions map[string]string

	declarations strings.Builder
	// bindings holds the shared terms by level: each uses only lower levels.
	bindings    [][]string
	definitions []string
	literals    []string
	count       int
	hasTexts    bool

	symbols []string
	asked   []*term.Term
}

type printed struct {
	text  string
	level int
}

// maxInline keeps the nesting within what solvers' parsers take.
const maxInline = 400

var sortNames = [...]string{term.Bool: "Bool", term.Int: "Int", term.Real: "Real", term.Text: "Name"}

func (p *printer) print(assertions []*term.Term) string {
	p.uses, p.printed, p.functions = map[term.ID]int{}, map[term.ID]printed{}, map[string]string{}
	for _, assertion := range assertions {
		p.countUses(assertion)
	}
	body := []string{"true"}
	for _, assertion := range assertions {
		body = append(body, p.term(assertion).text)
	}
	if len(p.literals) > 1 {
		body = append(body, call("distinct", p.literals...))
	}
	text := &p.declarations
	text.WriteString("(assert\n")
	for _, level := range p.bindings {
		text.WriteString("(let (" + strings.Join(level, "\n ") + ")\n")
	}
	text.WriteString("(and " + strings.Join(append(body, p.definitions...), "\n ") + ")")
	text.WriteString(strings.Repeat(")", len(p.bindings)) + ")\n")
	return text.String()
}

func (p *printer) countUses(t *term.Term) {
	// These print each argument more than once.
	weight := 1
	if op := t.Op(); op == term.OpMin || op == term.OpMax ||
		op == term.OpDiv || op == term.OpFloor || op == term.OpQuotient {
		weight = 2
	}
	p.uses[t.ID()]++
	if p.uses[t.ID()] > 1 || isAtom(t) && !isNumericCall(t) {
		return
	}
	for _, arg := range t.AllArgs() {
		for range weight {
			p.countUses(arg)
		}
	}
}

// isAtom reports whether the solver sees t as a constant of unknown value.
func isAtom(t *term.Term) bool {
	return t.Sort() == term.Text || t.Op() == term.OpUnknown || t.Op() == term.OpMatches || t.Op() == term.OpRead
}

// isNumericCall reports whether t applies a function that the solver can handle itself.
func isNumericCall(t *term.Term) bool {
	isText := func(t *term.Term) bool { return t.Sort() == term.Text }
	return t.Op() == term.OpUnknown && t.Arity() > 0 && !isText(t) && !slices.ContainsFunc(t.CopyArgs(), isText)
}

func (p *printer) numericCall(t *term.Term) string {
	args, sorts := make([]string, t.Arity()), make([]string, t.Arity())
	for i, arg := range t.AllArgs() {
		args[i], sorts[i] = p.term(arg).text, sortNames[arg.Sort()]
	}
	if p.functions[t.Name()] == "" {
		p.functions[t.Name()] = p.fresh("f")
		domain := "(" + strings.Join(sorts, " ") + ")"
		p.declarations.WriteString(call("declare-fun", p.functions[t.Name()], domain, sortNames[t.Sort()]) + "\n")
	}
	return p.define(p.ask(t), func(name string) string { return call("=", name, call(p.functions[t.Name()], args...)) })
}

func (p *printer) term(t *term.Term) printed {
	if done, ok := p.printed[t.ID()]; ok {
		return done
	}
	result := p.compose(t)
	if result.text[0] == '(' && !t.IsConst() && (p.uses[t.ID()] > 1 || len(result.text) > maxInline) {
		name := p.fresh("t")
		if result.level == len(p.bindings) {
			p.bindings = append(p.bindings, nil)
		}
		p.bindings[result.level] = append(p.bindings[result.level], call(name, result.text))
		result = printed{name, result.level + 1}
	}
	p.printed[t.ID()] = result
	return result
}

func (p *printer) compose(t *term.Term) printed {
	switch {
	case isNumericCall(t):
		return printed{text: p.numericCall(t)}
	case isAtom(t):
		return printed{text: p.atom(t)}
	case t.Op() == term.OpProduct && p.linear:
		return printed{text: p.declare(t.Sort())}
	case t.IsConst() && t.Sort() == term.Bool:
		return printed{text: strconv.FormatBool(t == term.True)}
	case t.IsConst():
		return printed{text: number(t.Value().Num, t.Sort())}
	}
	level := 0
	args := make([]string, t.Arity())
	for i, arg := range t.AllArgs() {
		inner := p.term(arg)
		args[i], level = inner.text, max(level, inner.level)
		if t.Sort() == term.Real && arg.Sort() == term.Int {
			args[i] = call("to_real", inner.text)
		}
	}
	text := p.operation(t, args)
	if text[0] != '(' && t.Op() != term.OpSealed {
		level = 0
	}
	return printed{text, level}
}

func (p *printer) operation(t *term.Term, args []string) string {
	switch t.Op() {
	case term.OpNot:
		return call("not", args...)
	case term.OpAnd:
		return call("and", args...)
	case term.OpIf:
		return call("ite", args...)
	case term.OpSame:
		if !isEquation(t) {
			return call("=", args...)
		}
		return p.define(p.ask(t), func(name string) string { return call("=", name, call("=", args...)) })
	case term.OpEqual:
		return call("=", args[0], number(t.Value().Num, t.Arg(0).Sort()))
	case term.OpAtMost:
		return call("<=", args[0], number(t.Value().Num, t.Arg(0).Sort()))
	case term.OpSum:
		return sum(t, args)
	case term.OpProduct:
		return call("*", args...)
	case term.OpMin:
		return call("ite", call("<=", args...), args[0], args[1])
	case term.OpMax:
		return call("ite", call("<=", args...), args[1], args[0])
	case term.OpSealed:
		return args[0]
	}
	return p.define(p.declare(t.Sort()), func(name string) string { return division(t, name, args) })
}

// division pins a quotient down by inequalities, which solvers take far better
// than their own div and to_int.
func division(t *term.Term, name string, args []string) string {
	if t.Op() == term.OpQuotient {
		return call("ite", call("=", args[1], "0.0"), call("=", name, "0.0"), call("=", call("*", name, args[1]), args[0]))
	}
	low, step := call("to_real", name), "1.0"
	if t.Op() == term.OpDiv {
		step = number(t.Value().Num, term.Int)
		low = call("*", step, name)
	}
	return call("and", call("<=", low, args[0]), call("<", args[0], call("+", low, step)))
}

func sum(t *term.Term, args []string) string {
	for i, factor := range t.Factors() {
		if factor.Is(-1) {
			args[i] = call("-", args[i])
		} else if !factor.Is(1) {
			args[i] = call("*", number(factor, t.Sort()), args[i])
		}
	}
	if !t.Value().Num.Is(0) {
		args = append(args, number(t.Value().Num, t.Sort()))
	}
	if len(args) == 1 {
		return args[0]
	}
	return call("+", args...)
}

func (p *printer) atom(t *term.Term) string {
	if t.Sort() != term.Text {
		p.askInside(t)
		return p.ask(t)
	}
	if !p.hasTexts {
		p.hasTexts = true
		p.declarations.WriteString("(declare-sort Name 0)\n")
	}
	p.askInside(t)
	name := p.declare(term.Text)
	if t.IsConst() {
		p.literals = append(p.literals, name)
	}
	return name
}

// askInside makes sure of values for the numbers that a text or an argument holds.
func (p *printer) askInside(t *term.Term) {
	for _, arg := range t.AllArgs() {
		if arg.Sort() == term.Text {
			p.askInside(arg)
		} else if !arg.IsConst() {
			p.term(arg)
		}
	}
}

func (p *printer) ask(t *term.Term) string {
	name := p.declare(t.Sort())
	p.symbols, p.asked = append(p.symbols, name), append(p.asked, t)
	return name
}

func (p *printer) declare(sort term.Sort) string {
	name := p.fresh("v")
	p.declarations.WriteString("(declare-const " + name + " " + sortNames[sort] + ")\n")
	return name
}

func (p *printer) define(name string, definition func(string) string) string {
	p.definitions = append(p.definitions, definition(name))
	return name
}

func (p *printer) fresh(prefix string) string {
	p.count++
	return prefix + strconv.Itoa(p.count)
}

func call(operator string, args ...string) string {
	return "(" + operator + " " + strings.Join(args, " ") + ")"
}

func number(n num.Num, sort term.Sort) string {
	switch {
	case n.Sign() < 0:
		return call("-", number(n.Neg(), sort))
	case !n.IsInt():
		return call("/", n.BigInt().String()+".0", n.Denominator().String()+".0")
	case sort == term.Real:
		return n.String() + ".0"
	}
	return n.String()
}
