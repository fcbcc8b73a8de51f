package script

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// Parse reads and type-checks a file. It always gives a tree, and diagnostics
// in source order. A file past a limit gets an empty tree and that one error.
func Parse(file *source.File) (*Script, []source.Diagnostic) {
	s, diagnostics := parse(file, true)
	// With no newline to end a comment, the official lexer reads "1//* a */2" as a division.
	if strings.HasPrefix(s.finalComment(), "//*") {
		strict, its := parse(file, false)
		if !slices.ContainsFunc(its, func(d source.Diagnostic) bool { return d.Code == CodeSyntax }) {
			return strict, its
		}
	}
	return s, diagnostics
}

func parse(file *source.File, allowFinalComment bool) (*Script, []source.Diagnostic) {
	r := &reporter{file: file}
	s := &Script{File: file}
	if len(file.Text) > MaxFileSize {
		r.refuse(file.Span(0, 0), "this script has %d bytes, and the limit is %d", len(file.Text), MaxFileSize)
	} else {
		p := parser{reporter: r, damaged: map[Node]bool{}}
		p.tokens, s.Comments = lex(r, allowFinalComment)
		p.script(s)
		s.readSplices()
		if r.refusal == nil {
			check(s, r, p.damaged)
		}
	}
	if r.refusal != nil {
		return &Script{File: file}, []source.Diagnostic{*r.refusal}
	}
	return s, source.InOrder(r.Diagnostics)
}

func (p *parser) script(s *Script) {
	if start := p.here(); p.at(tokHashBang) {
		s.Features = p.features()
		s.Header = p.since(start)
	}
	for !p.at(tokEOF) && !p.IsFull(source.Error) {
		p.failed = false
		first := p.next
		switch {
		case p.at(tokVars), p.at(tokIdentifier) && p.peek(1) == tokOpenBrace:
			p.vars(s)
		case p.at(tokHashBang):
			p.fail(p.here(), "`#![feature(...)]` must come first in the script, and only once")
			p.features()
		default:
			if statement := p.statement(); statement != nil {
				s.Statements = append(s.Statements, statement)
				p.noteDamage(statement)
			}
		}
		if p.next == first {
			p.advance()
		}
		p.skipToStatement()
	}
}

// skipToStatement passes what is left of something that could not be read.
func (p *parser) skipToStatement() {
	for p.failed && !p.atStatement() && !p.at(tokVars) {
		p.advance()
	}
}

// atStatement reports a place where it is safe to start again after an error.
func (p *parser) atStatement() bool {
	if p.at(tokIdentifier) {
		return Builtins[p.here().Text()].Statement
	}
	return p.at(tokSend) || p.at(tokSave) || p.at(tokEOF)
}

func (p *parser) features() (flags []*String) {
	p.expect(tokHashBang, tokOpenBracket, tokFeature, tokOpenParen)
	for more := !p.at(tokCloseParen); more; more = p.accept(tokComma) {
		if !p.at(tokString) {
			p.expected("a feature flag in quotes")
			break
		}
		flags = append(flags, p.stringLiteral())
	}
	p.expect(tokCloseParen, tokCloseBracket)
	p.skipToStatement()
	return flags
}

func (p *parser) vars(s *Script) {
	start := p.here()
	if s.VarsBlock.File != nil || len(s.Statements) > 0 {
		p.fail(start, "a script has one `vars` block, before its statements")
	}
	p.expect(tokVars, tokOpenBrace)
	for !p.at(tokCloseBrace) && (!p.atStatement() || p.atDeclaration()) && !p.IsFull(source.Error) {
		p.failed = false
		first := p.next
		if decl := p.declaration(); decl != nil {
			s.Vars = append(s.Vars, decl)
			p.noteDamage(decl)
		}
		for p.failed && !p.at(tokCloseBrace) && !p.atStatement() && (p.next == first || !p.atDeclaration()) {
			p.advance()
		}
	}
	p.expect(tokCloseBrace)
	if s.VarsBlock.File == nil {
		s.VarsBlock = p.since(start)
	}
}

func (p *parser) atDeclaration() bool { return p.at(tokIdentifier) && p.peek(1) == tokVariable }

func (p *parser) declaration() *VarDecl {
	start := p.here()
	decl := &VarDecl{Type: TypeAny, TypeSpan: p.file.Span(start.Start, start.Start)}
	if p.accept(tokIdentifier) {
		decl.TypeSpan = start
		if slices.Contains(typeNames, start.Text()) {
			decl.Type = Type(start.Text())
		}
	} else {
		p.expected("a type such as `account`, or `}`")
	}
	if !p.at(tokVariable) {
		p.expected("a variable name such as `$amount`")
		return nil
	}
	decl.NameSpan = p.advance()
	decl.Name = decl.NameSpan.Text()[1:]
	if p.accept(tokEquals) {
		decl.Origin = p.expr("a value", 0)
	}
	decl.Span = p.since(start)
	return decl
}

func (p *parser) statement() Statement {
	start := p.here()
	switch {
	case p.accept(tokSend):
		send := &Send{Sent: p.sent()}
		p.expect(tokOpenParen)
		// The machine takes the two in either order.
		if p.accept(tokDestination) {
			p.expect(tokEquals)
			send.Destination = p.destination()
			p.resumeAt(tokSource)
		}
		p.expect(tokSource, tokEquals)
		send.Source = p.source()
		if send.Destination == nil {
			p.resumeAt(tokDestination)
			p.expect(tokDestination, tokEquals)
			send.Destination = p.destination()
		}
		p.expect(tokCloseParen)
		send.Span = p.since(start)
		return send
	case p.accept(tokSave):
		save := &Save{Sent: p.sent()}
		p.expect(tokFrom)
		save.Account = p.expr("an account", 0)
		save.Span = p.since(start)
		return save
	case p.atCall():
		p.operators = 0
		return p.call()
	case start.Text() == "fail":
		return &Fail{p.advance()}
	case start.Text() == "print":
		p.advance()
		value := p.expr("a value", 0)
		return &Print{Span: p.since(start), Value: value}
	}
	p.expected("`send`, `save` or a function call", tokSend, tokSave, tokVars)
	return nil
}

func (p *parser) sent() Sent {
	start := p.here()
	if p.at(tokOpenBracket) {
		if end := p.afterGroup(p.next); p.tokens[end-1].kind == tokStar || end-2 > p.next && p.tokens[end-2].kind == tokStar {
			p.advance()
			asset := p.expr("an asset", 0)
			p.expect(tokStar, tokCloseBracket)
			return Sent{Span: p.since(start), All: true, Value: asset}
		}
	}
	value := p.expr("an amount such as `[USD/2 100]`", 0)
	return Sent{Span: value.Where(), Value: value}
}
