package host

import (
	"slices"

	"github.com/numprove/numprove/source"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

func javaScript(file *source.File) []*text {
	return code{tokens: javaScriptTokens(file, jsx{})}.scripts()
}

func typeScript(file *source.File) []*text {
	return code{tokens: javaScriptTokens(file, jsx{isOff: true})}.scripts()
}

// jsLexer reads TypeScript too, which adds no kind of token. It passes over what it cannot read.
type jsLexer struct {
	*js.Lexer
	input *parse.Input
	file  *source.File
	// expectsValue says that a slash would start a regex. So it does after the parentheses that conditions marks.
	expectsValue bool
	conditions   []bool
	previous     js.TokenType
	jsx
}

func javaScriptTokens(file *source.File, elements jsx) (tokens []token) {
	input := parse.NewInputString(file.Text)
	l := &jsLexer{Lexer: js.NewLexer(input), input: input, file: file, expectsValue: true, jsx: elements}
	for kind, at := l.next(); at.File != nil; kind, at = l.next() {
		next := token{Span: at, isWord: js.IsIdentifierName(kind) || js.IsNumeric(kind) || kind == js.RegExpToken || kind == js.PrivateIdentifierToken}
		switch kind {
		case js.StringToken:
			next.text = &text{span: at}
			next.text.decode(file.Span(at.Start+1, at.End-1), quotedJS)
		case js.TemplateToken, js.TemplateStartToken:
			next.text = l.template(kind, at, len(tokens) > 0 && tokens[len(tokens)-1].is("raw"))
			next.Span = next.text.span
		}
		tokens = append(tokens, next)
	}
	return tokens
}

// next gives no place at the end of the file.
func (l *jsLexer) next() (js.TokenType, source.Span) {
	for l.input.Offset() < len(l.file.Text) {
		l.input.Move(l.prose(l.file.Text[l.input.Offset():]))
		l.input.Skip()
		start := l.input.Offset()
		kind, _ := l.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && l.expectsValue && !l.isInTag() {
			kind, _ = l.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			if l.input.Offset() == start {
				l.input.Move(1)
			}
			l.input.Skip()
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
		default:
			at := l.file.Span(start, min(l.input.Offset(), len(l.file.Text)))
			l.track(at, l.expectsValue)
			l.follow(kind)
			return kind, at
		}
	}
	return js.ErrorToken, source.Span{}
}

var (
	conditionWords = []js.TokenType{js.IfToken, js.WhileToken, js.ForToken}
	operatorWords  = []js.TokenType{js.ReturnToken, js.TypeofToken, js.CaseToken, js.InToken, js.OfToken, js.ElseToken, js.YieldToken, js.AwaitToken, js.ThrowToken, js.VoidToken}
	// A slash after `<` closes an element of JSX.
	valueEnds = []js.TokenType{js.CloseBracketToken, js.CloseBraceToken, js.IncrToken, js.DecrToken, js.LtToken}
)

// follow tells a regex from a division, which the lexer leaves to its caller.
func (l *jsLexer) follow(kind js.TokenType) {
	switch last := len(l.conditions) - 1; {
	case kind == js.OpenParenToken:
		l.conditions, l.expectsValue = append(l.conditions, slices.Contains(conditionWords, l.previous)), true
	case kind == js.CloseParenToken && last >= 0:
		l.conditions, l.expectsValue = l.conditions[:last], l.conditions[last]
	case kind == js.NotToken:
		// It comes before a value, or in TypeScript after one.
	default:
		l.expectsValue = kind == js.TemplateStartToken || kind == js.TemplateMiddleToken || slices.Contains(operatorWords, kind) && l.previous != js.DotToken ||
			js.IsPunctuator(kind) && !slices.Contains(valueEnds, kind)
	}
	l.previous = kind
}

// template reads on from the first piece of a template literal. Templates inside its holes are part of those.
func (l *jsLexer) template(kind js.TokenType, piece source.Span, isRaw bool) *text {
	t, e := &text{span: piece}, quotedJS
	if isRaw {
		e = rawLines
	}
	for kind == js.TemplateStartToken || kind == js.TemplateMiddleToken {
		opener := piece.End - len("${")
		t.decode(l.file.Span(piece.Start+1, opener), e)
		for depth := 1; depth > 0; {
			if kind, piece = l.next(); piece.File == nil {
				return t
			} else if kind == js.TemplateStartToken {
				depth++
			} else if kind == js.TemplateEndToken || kind == js.TemplateMiddleToken && depth == 1 {
				depth--
			}
		}
		t.addHole(hole{code: l.file.Text[opener+len("${") : piece.Start]}, l.file.Span(opener, piece.Start+1))
	}
	t.decode(l.file.Span(piece.Start+1, piece.End-1), e)
	t.span.End = piece.End
	return t
}
