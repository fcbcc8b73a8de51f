package host

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// jsLexer reads TypeScript too, which adds no kind of token. It passes over what it cannot read.
type jsLexer struct {
	*js.Lexer
	input *parse.Input
	file  *source.File
	// expectsValue says that a slash would start a regex. So it does after the parentheses that conditions marks.
	expectsValue bool
	conditions   []bool
	previous     js.TokenType
	comments     []source.Span
	jsx
}

func lexJavaScript(language *language, file *source.File) ([]token, []source.Span) {
	input := parse.NewInputString(file.Text)
	l := &jsLexer{
		Lexer:        js.NewLexer(input),
		input:        input,
		file:         file,
		expectsValue: true,
		jsx:          jsx{isOff: !language.hasJSX},
	}
	tokens, _, _ := l.tokens(make([]token, 0, len(file.Text)/3), false)
	return tokens, l.comments
}

// tokens reads to the end of the file, or of a hole. Then it also gives the piece of the template that follows.
func (l *jsLexer) tokens(tokens []token, inHole bool) ([]token, js.TokenType, source.Span) {
	for {
		previous := min(l.input.Offset(), len(l.file.Text))
		kind, at := l.next()
		if at.File == nil || inHole && (kind == js.TemplateMiddleToken || kind == js.TemplateEndToken) {
			return tokens, kind, at
		}
		next := token{Span: at, startsLine: strings.ContainsAny(l.file.Text[previous:at.Start], "\r\n")}
		switch kind {
		case js.StringToken:
			next.text = &text{span: at}
			next.text.decode(l.file.Span(at.Start+1, at.End-1), quotedJS)
		case js.TemplateToken, js.TemplateStartToken:
			next.text = l.template(kind, at, len(tokens) > 0 && tokens[len(tokens)-1].is("raw"))
			next.Span = next.text.span
		default:
			next.spelling = at.Text()
			next.isWord = js.IsIdentifierName(kind) || js.IsNumeric(kind) || kind == js.RegExpToken ||
				kind == js.PrivateIdentifierToken
		}
		tokens = append(tokens, next)
	}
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
		case js.WhitespaceToken, js.LineTerminatorToken:
		case js.CommentToken, js.CommentLineTerminatorToken:
			l.comments = append(l.comments, l.file.Span(start, min(l.input.Offset(), len(l.file.Text))))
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
	operatorWords  = []js.TokenType{
		js.ReturnToken,
		js.TypeofToken,
		js.CaseToken,
		js.InToken,
		js.OfToken,
		js.ElseToken,
		js.YieldToken,
		js.AwaitToken,
		js.ThrowToken,
		js.VoidToken,
	}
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
		l.expectsValue = kind == js.TemplateStartToken || kind == js.TemplateMiddleToken ||
			slices.Contains(operatorWords, kind) && l.previous != js.DotToken ||
			js.IsPunctuator(kind) && !slices.Contains(valueEnds, kind)
	}
	l.previous = kind
}

// template reads on from the first piece of a template literal.
func (l *jsLexer) template(kind js.TokenType, piece source.Span, isRaw bool) *text {
	t, e := &text{span: piece}, quotedJS
	if isRaw {
		e = rawLines
	}
	for kind == js.TemplateStartToken || kind == js.TemplateMiddleToken {
		opener := piece.End - len("${")
		t.decode(l.file.Span(piece.Start+1, opener), e)
		var h hole
		if h.tokens, kind, piece = l.tokens(nil, true); piece.File == nil {
			return t
		}
		h.span = l.file.Span(opener, piece.Start+1)
		t.addHole(h, h.span)
	}
	t.decode(l.file.Span(piece.Start+1, piece.End-1), e)
	t.span.End = piece.End
	return t
}
