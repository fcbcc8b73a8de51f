package script

import (
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
)

// lexer takes the longest token at each place, as the official one does.
type lexer struct {
	*reporter
	text     string
	tokens   []token
	comments []source.Span
	// commentEnds counts the "*/" that start at or after commentEndsFrom.
	commentEnds, commentEndsFrom int
}

// lex gives tokens that end with tokEOF, and the comments between them.
func lex(r *reporter, allowFinalComment bool) ([]token, []source.Span) {
	text := r.file.Text
	l := lexer{reporter: r, text: text, tokens: make([]token, 0, len(text)/4+1), commentEnds: strings.Count(text, "*/")}
	lastLine := strings.LastIndexAny(text, "\r\n") + 1
	at := 0
	if strings.HasPrefix(text, source.ByteOrderMark) {
		at = len(source.ByteOrderMark)
		mark := r.file.Span(0, at)
		r.report(source.Warning, mark, CodeByteOrderMark, "the official parser rejects a file that starts with a byte order mark").
			Fixes = fix("Remove the byte order mark", mark, "")
	}
	for at < len(text) && r.refusal == nil {
		switch {
		case blanks[text[at]]:
			at++
		case strings.HasPrefix(text[at:], "//") && (allowFinalComment || at < lastLine):
			at = l.lineComment(at)
		case strings.HasPrefix(text[at:], "/*"):
			at = l.blockComment(at)
		default:
			k, end := l.scan(at)
			at = l.emit(k, at, end)
			if k == tokAt || k == tokColon {
				at = l.accountPart(at)
			}
		}
	}
	l.emit(tokEOF, len(text), len(text))
	return l.tokens, l.comments
}

func (l *lexer) emit(k kind, start, end int) int {
	l.tokens = append(l.tokens, token{k, int32(start), int32(end)})
	return end
}

type class [256]bool

func classOf(members string) *class {
	var c class
	for i := range len(members) {
		c[members[i]] = true
	}
	return &c
}

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	decimal   = "0123456789"
)

var (
	blanks       = classOf(" \t\r\n")
	digits       = classOf(decimal)
	wordChars    = classOf(lowerCase + "_")
	nameChars    = classOf(lowerCase + "_" + decimal)
	assetChars   = classOf(upperCase + decimal)
	accountChars = classOf(lowerCase + upperCase + decimal + "_-")
)

func (l *lexer) skip(at int, c *class) int {
	for at < len(l.text) && c[l.text[at]] {
		at++
	}
	return at
}

// marked reports whether mark is at an offset, followed by a member of next.
func (l *lexer) marked(at int, mark byte, next *class) bool {
	return at+1 < len(l.text) && l.text[at] == mark && next[l.text[at+1]]
}

func (l *lexer) scan(at int) (kind, int) {
	switch c := l.text[at]; {
	case punctuation[c] != tokEOF:
		return punctuation[c], at + 1
	case 'a' <= c && c <= 'z':
		end := l.skip(at, wordChars)
		if keyword, ok := keywords[l.text[at:end]]; ok {
			return keyword, end
		}
		return tokIdentifier, end
	case 'A' <= c && c <= 'Z':
		end := l.skip(at, assetChars)
		if l.marked(end, '/', digits) {
			end = l.skip(end+1, digits)
		}
		return tokAsset, end
	case digits[c]:
		return l.number(at)
	case c == '"':
		return l.quoted(at)
	case l.marked(at, '$', wordChars):
		return tokVariable, l.skip(at+1, nameChars)
	case c == '$':
		return tokInvalid, l.skip(at+1, accountChars)
	case strings.HasPrefix(l.text[at:], "#!"):
		return tokHashBang, at + 2
	}
	_, size := utf8.DecodeRuneInString(l.text[at:])
	return tokInvalid, at + size
}

func (l *lexer) number(at int) (kind, int) {
	end := l.skip(at, digits)
	fraction := l.marked(end, '.', digits)
	if fraction {
		end = l.skip(end+1, digits)
	}
	switch {
	case strings.HasPrefix(l.text[end:], "%"):
		return tokPercent, end + 1
	case fraction:
		return tokInvalid, end
	}
	for l.marked(end, '_', digits) {
		end = l.skip(end+1, digits)
	}
	return tokNumber, end
}

// quoted ends a string at the last quote that it can reach: one after a
// backslash may be passed, but ends the string if the line has no other.
func (l *lexer) quoted(start int) (kind, int) {
	end, at := 0, start+1
	for ; at < len(l.text) && l.text[at] != '\n' && l.text[at] != '\r'; at++ {
		if l.text[at] == '"' {
			end = at + 1
			if l.text[at-1] != '\\' {
				break
			}
		}
	}
	if end == 0 {
		return tokInvalid, at
	}
	return tokString, end
}

// accountPart reads what must come right after "@" or ":", if it is there.
func (l *lexer) accountPart(at int) int {
	if l.marked(at, '$', wordChars) {
		return l.emit(tokAccountVariable, at, l.skip(at+1, nameChars))
	}
	if end := l.skip(at, accountChars); end > at {
		return l.emit(tokAccountText, at, end)
	}
	return at
}
