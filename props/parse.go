package props

import (
	"slices"

	"github.com/numprove/numprove/source"
)

var (
	declarationKeywords = []string{"prop", "find", "assume", "let", "fn"}
	// severalScriptKeywords start the declarations about several scripts.
	severalScriptKeywords = []string{"script", "for", "scenario", "invariant", "runtime"}
	formulaKeywords       = []string{
		"forall", "exists", "not", "and", "or", "in", "matches", "by", "assert", "if", "then", "else",
	}
	fnTypes = []Type{Int, Bool, Account, Asset}
)

func startsDeclaration(t token) bool {
	return t.opens || slices.Contains(declarationKeywords, t.text) || slices.Contains(severalScriptKeywords, t.text)
}

func isKeyword(t token) bool { return startsDeclaration(t) || slices.Contains(formulaKeywords, t.text) }

// Parse reads a .props file, and always gives a tree. Text that could not be
// read and may hold an assumption leaves a Broken one.
func Parse(file *source.File) (*File, []source.Diagnostic) {
	p := newParser(file)
	parsed := &File{Source: file, Comments: p.comments}
	if p.failed {
		parsed.addUnreadable(file.Span(0, 0))
	}
	for p.peek().kind != endToken {
		p.topLevel(parsed)
	}
	if p.strayBlock {
		parsed.addUnreadable(file.Span(0, 0))
	}
	return parsed, p.Diagnostics
}

// ParseProperty reads "[name:] formula".
func ParseProperty(file *source.File, defaultName string) (*Property, []source.Diagnostic) {
	p := newParser(file)
	property := &Property{Decl: Decl{Name: defaultName}}
	start := p.peek().start
	p.label(&property.Decl)
	p.claim(property)
	p.expectEnd()
	property.Span, property.Broken = p.since(start), p.failed
	return property, p.Diagnostics
}

// ParseExpr reads one expression. After an error it is Bad.
func ParseExpr(file *source.File) (*Expr, []source.Diagnostic) {
	p := newParser(file)
	e := p.formula()
	p.expectEnd()
	if p.failed {
		e = &Expr{Span: e.Span}
	}
	return e, p.Diagnostics
}

func (p *parser) expectEnd() {
	if p.peek().kind != endToken {
		p.expected("an operator")
	}
}

func (b *Block) addUnreadable(at source.Span) {
	b.Assumptions = append(b.Assumptions, &Assumption{Decl: Decl{Span: at, Broken: true}, Formula: &Expr{Span: at}})
}

func (p *parser) declaration(block *Block) {
	keyword := p.peek()
	if !slices.Contains(declarationKeywords, keyword.text) {
		p.stray(block)
		return
	}
	p.next()
	var decl *Decl
	switch keyword.text {
	case "let":
		let := p.let()
		block.Lets, decl = append(block.Lets, let), &let.Decl
	case "fn":
		fn := p.fn()
		block.Fns, decl = append(block.Fns, fn), &fn.Decl
	case "assume":
		assumption := &Assumption{}
		p.label(&assumption.Decl)
		assumption.Formula = p.formula()
		block.Assumptions, decl = append(block.Assumptions, assumption), &assumption.Decl
	default:
		property := &Property{Find: keyword.text == "find"}
		p.name(&property.Decl, ":")
		p.expect(":")
		p.claim(property)
		block.Properties, decl = append(block.Properties, property), &property.Decl
	}
	p.finish(decl, keyword, "an operator or the next declaration")
}

// finish ends the declaration that began at keyword, and recovers from its error.
func (p *parser) finish(decl *Decl, keyword token, expected string) {
	if !p.atBoundary(keyword) {
		p.expected(expected)
	}
	decl.Broken = p.failed
	if decl.Broken {
		p.unreadMistypedAssume(keyword)
		p.resume(keyword)
	}
	decl.Span = p.since(keyword.start)
}

// label reads `NAME:` if it is there.
func (p *parser) label(decl *Decl) {
	if p.peek().isName() && p.ahead(1).text == ":" {
		p.name(decl, ":")
		p.next()
	}
}

// name takes any word, except a keyword that starts the next declaration.
func (p *parser) name(decl *Decl, follower string) {
	t := p.peek()
	if !t.isName() || startsDeclaration(t) && p.startsLine() && p.ahead(1).text != follower {
		p.expected("a name")
		return
	}
	decl.Name, decl.NameSpan = t.text, p.span(p.next())
}

// valueName reads a name that formulas will use, which no keyword can be.
func (p *parser) valueName(decl *Decl, follower, what string) {
	t := p.peek()
	p.name(decl, follower)
	if builtin := builtinNamed[t.text]; isKeyword(t) || builtin != nil && (builtin.required == 0 || follower == "(") {
		p.fail(source.Errorf(p.span(t), CodeReservedName,
			"`%s` is a keyword, so it cannot name %s; rename it", t.text, what))
	}
}

func (p *parser) let() *Let {
	let := &Let{}
	p.valueName(&let.Decl, "=", "a let")
	if text := p.peek().text; text == ":" || text == ":=" || text == "==" {
		p.misspelled("=")
	}
	p.expect("=")
	let.Value = p.formula()
	return let
}

func (p *parser) fn() *Fn {
	fn := &Fn{}
	if t := p.peek(); t.kind == assetToken {
		p.fail(source.Errorf(p.span(t), CodeReservedName, "`%s` reads as an asset, so it cannot name a fn", t.text))
	}
	p.valueName(&fn.Decl, "(", "a fn")
	p.expect("(")
	for more := p.peek().text != ")"; more; more = p.accept(",") {
		fn.Params = append(fn.Params, p.fnType())
	}
	p.expect(")")
	p.expect(":")
	fn.Result = p.fnType()
	return fn
}

func (p *parser) fnType() Type {
	if !slices.Contains(fnTypes, Type(p.peek().text)) {
		p.expected("`int`, `bool`, `account` or `asset`")
	}
	return Type(p.next().text)
}

// claim reads a property's formula and its `by` block.
func (p *parser) claim(property *Property) {
	property.Formula = p.formula()
	by := p.peek()
	if !p.accept("by") {
		return
	}
	if property.Find {
		p.fail(source.Errorf(p.span(by), CodeSyntax, "only a `prop` can have a `by` block"))
	}
	p.expect("{")
	for start := p.peek().start; p.accept("assert"); start = p.peek().start {
		formula := p.formula()
		property.Asserts = append(property.Asserts, &Assert{Span: p.since(start), Formula: formula})
	}
	if !p.accept("}") {
		p.expected("`assert` or `}`")
	}
	property.By = p.since(by.start)
}
