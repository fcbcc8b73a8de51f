package script

import (
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
)

// parser is a cursor over tokens. It reports one syntax error for each
// declaration or statement, and reads on as well as it can.
type parser struct {
	*reporter
	tokens []token
	next   int
	// failed is set once the current declaration or statement has an error.
	failed bool
	// damaged holds those that had one, where type errors would be noise.
	damaged map[Node]bool

	depth, operators, reread int
}

func (p *parser) peek(ahead int) kind { return p.tokens[min(p.next+ahead, len(p.tokens)-1)].kind }

func (p *parser) at(k kind) bool { return p.tokens[p.next].kind == k }

func (p *parser) here() source.Span {
	return p.file.Span(int(p.tokens[p.next].start), int(p.tokens[p.next].end))
}

func (p *parser) advance() source.Span {
	span := p.here()
	if !p.at(tokEOF) {
		p.next++
	}
	return span
}

func (p *parser) accept(k kind) bool {
	found := p.at(k)
	if found {
		p.next++
	}
	return found
}

// gap is the empty place after the last token read.
func (p *parser) gap() source.Span {
	end := 0
	if p.next > 0 {
		end = int(p.tokens[p.next-1].end)
	}
	return p.file.Span(end, end)
}

// since covers from start to the last token read.
func (p *parser) since(start source.Span) source.Span {
	if gap := p.gap(); gap.End <= start.Start {
		return gap
	}
	return start.To(p.gap())
}

// expect reads the given tokens in turn, taking a stray word for a misspelt keyword.
func (p *parser) expect(sequence ...kind) {
	for _, k := range sequence {
		if p.accept(k) {
			continue
		}
		p.expected("`"+spellings[k]+"`", k)
		if k <= tokFeature && p.at(tokIdentifier) && !p.atStatement() {
			p.advance()
		}
	}
}

// resumeAt skips to a token after an error, without leaving the statement.
func (p *parser) resumeAt(k kind) {
	for p.failed && !p.at(k) && !p.atStatement() {
		p.advance()
	}
}

func (p *parser) noteDamage(node Node) {
	if p.failed {
		p.damaged[node] = true
	}
}

func (p *parser) fail(span source.Span, format string, args ...any) *source.Diagnostic {
	if p.failed {
		return &source.Diagnostic{}
	}
	p.failed = true
	return p.report(source.Error, span, CodeSyntax, format, args...)
}

// expected reports the next token, which may be a slip for one of the keywords.
func (p *parser) expected(what string, keywords ...kind) {
	found := p.here()
	if name := p.mixedCaseName(found); name.File != nil {
		p.invalid(name)
		return
	}
	switch p.peek(0) {
	case tokEOF:
		last := found
		if p.next > 0 {
			last = p.file.Span(int(p.tokens[p.next-1].start), p.gap().End)
		}
		p.fail(last, "expected %s, found the end of the file", what)
	case tokInvalid:
		p.invalid(found)
	case tokComma:
		p.fail(found, "expected %s, found `,`", what).Fixes = fix("Remove the comma", found, "")
	default:
		if p.at(tokAt) {
			found.End = int(p.tokens[p.afterOperand(p.next)-1].end)
		}
		d := p.fail(found, "expected %s, found %s", what, quote(found.Text()))
		if p.at(tokIdentifier) {
			var known []string
			for _, k := range keywords {
				known = append(known, spellings[k])
			}
			suggest(d, found, known)
		}
	}
}

// mixedCaseName gives the variable, such as $salePrice, that the lexer cut a token from, or nowhere.
func (p *parser) mixedCaseName(token source.Span) source.Span {
	text, start, end := p.file.Text, token.Start, token.Start
	for start > 0 && (nameChars[text[start-1]] || assetChars[text[start-1]]) {
		start--
	}
	if start == 0 || text[start-1] != '$' {
		return source.Span{}
	}
	for end < len(text) && (nameChars[text[end]] || assetChars[text[end]]) {
		end++
	}
	if end == token.Start || !strings.ContainsAny(text[start:end], upperCase) {
		return source.Span{}
	}
	return p.file.Span(start-1, end)
}

// invalid explains text that is no token.
func (p *parser) invalid(span source.Span) {
	switch text := span.Text(); {
	case text == "/*":
		p.fail(span, "this comment has no closing `*/`")
	case text[0] == '"':
		p.fail(span, "this string has no closing quote on its line")
	case text[0] == '$':
		p.fail(span, "variable names are lower case: letters, digits and `_`, with no digit first")
	case strings.Contains(text[1:], "."):
		p.fail(span, "numbers are whole: write an amount in its smallest unit, as in `[USD/2 150]`, and a portion as `1/2` or `50%%`")
	case text == "\u00a0" || text == "\u202f":
		p.fail(span, "this is a no-break space (%U), not a plain one", []rune(text)[0]).Fixes = fix("Change to a plain space", span, " ")
	case !utf8.ValidString(text):
		p.fail(span, "unexpected byte 0x%X: the file is not UTF-8", text)
	default:
		p.fail(span, "unexpected character %#U", []rune(text)[0])
	}
}

// enter goes one level deeper, until leave. Past the limit it ends the parse.
func (p *parser) enter() {
	p.depth++
	if p.depth > MaxNesting {
		p.stop(p.here(), "this is nested more than %d levels deep, which is the limit", MaxNesting)
	}
}

func (p *parser) leave() { p.depth-- }

// stop refuses the file, and unwinds the parse by jumping to its end.
func (p *parser) stop(span source.Span, format string, args ...any) {
	p.refuse(span, format, args...)
	p.next = len(p.tokens) - 1
}
