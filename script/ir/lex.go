package ir

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
)

var tokenPattern = regexp.MustCompile(`^(?:[$#]?[a-zA-Z_]\w*|\d+|"(?:\\.|[^"\\\r\n])*"|[-+]=|[-+=()\[\],:<>])`)

// lexer holds one token, whose first character tells its kind. At the end the token is empty.
type lexer struct {
	token, previous source.Span
}

func (l *lexer) advance() source.Span {
	file := l.token.File
	rest := strings.TrimLeft(file.Text[l.token.End:], " \t\r\n")
	start := len(file.Text) - len(rest)
	length := len(tokenPattern.FindString(rest))
	if length == 0 && rest != "" {
		refuseCharacter(file, start)
	}
	l.previous, l.token = l.token, source.Span{File: file, Start: start, End: start + length}
	return l.previous
}

func refuseCharacter(file *source.File, start int) {
	character, size := utf8.DecodeRuneInString(file.Text[start:])
	at := source.Span{File: file, Start: start, End: start + size}
	switch character {
	case '"':
		refuse(at, codeSyntax, "this string has no closing `\"` on its line")
	case '/', ';', '#':
		refuse(at, codeSyntax, "unexpected %q: IR has no comments", character)
	}
	refuse(at, codeSyntax, "unexpected %q", character)
}

// at reports whether the token starts with one of some characters.
func (l *lexer) at(characters string) bool {
	return l.token.End > l.token.Start && strings.IndexByte(characters, l.token.Text()[0]) >= 0
}

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyz"
)

func (l *lexer) accept(text string) bool {
	if l.token.Text() != text {
		return false
	}
	l.advance()
	return true
}

func (l *lexer) expect(text string) {
	if !l.accept(text) {
		l.expected("`" + text + "`")
	}
}

// take gives a token that must start with one of some characters.
func (l *lexer) take(characters, what string) source.Span {
	if !l.at(characters) {
		l.expected(what)
	}
	return l.advance()
}

func (l *lexer) expected(what string) {
	if l.token.Text() == "" {
		refuse(l.previous, codeSyntax, "expected %s after this, but the file ends", what)
	}
	refuse(l.token, codeSyntax, "expected %s, found `%.40s`", what, l.token.Text())
}

// refuse ends the parse, which Parse recovers from.
func refuse(at source.Span, code, format string, args ...any) {
	panic(errorAt(at, code, format, args...))
}
