package props

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
)

// parser is a cursor over tokens. After an error it sees only the end of the
// text, so that every rule unwinds with what it has, until it recovers.
type parser struct {
	report
	file     *source.File
	tokens   []token
	comments []source.Span
	at       int
	// end is the index of the token at which the text, or the open block, ends.
	end int
	// strayBlock is set once the `{` of a block with no header has been skipped.
	strayBlock bool
	failed     bool
	depth      int
}

func newParser(file *source.File) *parser {
	p := &parser{file: file}
	if len(file.Text) > MaxBytes {
		p.tokens = []token{{}}
		p.fail(source.Errorf(file.Span(0, 0), CodeLimit, "this text is larger than %d bytes", MaxBytes))
		return p
	}
	p.tokens, p.comments = lex(file)
	p.end = len(p.tokens) - 1
	return p
}

func (p *parser) ahead(n int) token {
	if p.failed {
		return token{start: p.lastEnd()}
	}
	if p.at+n >= p.end {
		return token{start: p.tokens[p.end].start}
	}
	return p.tokens[p.at+n]
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) next() token {
	t := p.peek()
	if t.kind != endToken {
		p.at++
	}
	return t
}

func (p *parser) accept(text string) bool {
	if p.peek().text != text {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("`" + text + "`")
	}
}

func (p *parser) span(t token) source.Span { return p.file.Span(t.start, t.end()) }

func (p *parser) lastEnd() int {
	if p.at == 0 {
		return 0
	}
	return p.tokens[p.at-1].end()
}

// since covers all that was read from an offset on.
func (p *parser) since(start int) source.Span { return p.file.Span(start, max(start, p.lastEnd())) }

func (p *parser) startsLine() bool { return p.at == 0 || !p.failed && p.firstInLine(p.at) }

func (p *parser) firstInLine(index int) bool {
	return strings.ContainsAny(p.file.Text[p.tokens[index-1].end():p.tokens[index].start], "\r\n")
}

func (p *parser) fail(d source.Diagnostic) {
	if !p.failed {
		p.Add(d)
		p.failed = true
	}
}

// foreignOperators maps other languages' spellings to ours.
var foreignOperators = map[string]string{
	"=": "==", "===": "==", "!==": "!=", "<>": "!=", "=<": "<=", "≠": "!=", "≤": "<=", "≥": ">=",
	"&&": "and", "&": "and", "AND": "and", "||": "or", "|": "or", "OR": "or", "!": "not",
	"->": "=>", "==>": "=>", "implies": "=>", "<->": "<=>", "<==>": "<=>", "iff": "<=>",
}

// expected fails at the next token, which is not what the grammar wants.
func (p *parser) expected(what string) {
	t := p.peek()
	switch {
	case p.failed:
	case t.kind == openStringToken:
		p.fail(source.Errorf(p.span(t), CodeSyntax, "this string has no closing `\"`"))
	case t.kind == openCommentToken:
		p.fail(source.Errorf(p.file.Span(t.start, t.start+len("/*")), CodeSyntax, "this comment has no closing `*/`"))
	case p.at == 0 && t.kind == endToken:
		p.fail(source.Errorf(p.span(t), CodeSyntax, "expected %s", what))
	case p.at > 0 && (t.kind == endToken || startsDeclaration(t) && p.startsLine()):
		// The unfinished line is at fault, not its neighbour.
		last := p.tokens[p.at-1]
		p.fail(source.Errorf(p.span(last), CodeSyntax, "expected %s after %s", what, quote(last)))
	default:
		p.fail(source.Errorf(p.span(t), CodeSyntax, "expected %s, found %s", what, quote(t)))
	}
}

// misspelled fails at the next token, and offers ours in its place.
func (p *parser) misspelled(ours string) {
	t := p.peek()
	d := withFix(source.Errorf(p.span(t), CodeSyntax, "write `%s` instead of `%s`", ours, t.text), ours)
	if edit := &d.Fixes[0].Edits[0]; isWord(ours[0]) {
		if t.start > 0 && isSegment(p.file.Text[t.start-1]) {
			edit.NewText = " " + edit.NewText
		}
		if t.end() < len(p.file.Text) && !isBlank(p.file.Text[t.end()]) {
			edit.NewText += " "
		}
	}
	p.fail(d)
}

// quote spells out a character that would not show.
func quote(t token) string {
	if t.text == "\u00a0" || t.text == "\u202f" {
		return "a no-break space"
	}
	if r, _ := utf8.DecodeRuneInString(t.text); r == utf8.RuneError || !unicode.IsPrint(r) {
		return strconv.QuoteToASCII(t.text)
	}
	return "`" + t.text + "`"
}
