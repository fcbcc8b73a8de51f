package schema

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
	"go.yaml.in/yaml/v3"
)

// positions turns the YAML library's lines and columns into offsets. It counts
// characters, and knows more line breaks than editors do.
type positions struct {
	text       string
	lineStarts []int
	// The last answer, so that a file on one line is walked once.
	line, column, at int
}

func newPositions(text string) *positions {
	at := len(text) - len(strings.TrimPrefix(text, source.ByteOrderMark))
	p := &positions{text: text, lineStarts: []int{at}}
	for at < len(text) {
		size := lineBreak(text[at:])
		at += max(size, 1)
		if size > 0 {
			p.lineStarts = append(p.lineStarts, at)
		}
	}
	return p
}

const breaks = "\r\n\u0085\u2028\u2029"

// lineBreak gives the size of the YAML line break that starts text, or 0.
func lineBreak(text string) int {
	if strings.HasPrefix(text, "\r\n") {
		return 2
	}
	switch c, size := utf8.DecodeRuneInString(text); c {
	case '\r', '\n', '\u0085', '\u2028', '\u2029':
		return size
	}
	return 0
}

// properties are the anchor and the tag, which a node's position includes.
var properties = regexp.MustCompile(`^(?:(?:&[\w-]+|![^ \t` + breaks + `]*)(?:[ \t` + breaks + `]|#[^` + breaks + `]*)*)*`)

func (p *positions) offset(node *yaml.Node) int {
	if node.Line > len(p.lineStarts) {
		return len(p.text)
	}
	if node.Line != p.line {
		p.line, p.column, p.at = node.Line, 1, p.lineStarts[node.Line-1]
	}
	for ; p.column < node.Column && p.at < len(p.text); p.column++ {
		_, size := utf8.DecodeRuneInString(p.text[p.at:])
		p.at += size
	}
	for ; p.column > node.Column; p.column-- {
		_, size := utf8.DecodeLastRuneInString(p.text[:p.at])
		p.at -= size
	}
	if node.Value == "" && node.Style&^yaml.TaggedStyle == 0 {
		return p.at
	}
	return p.at + len(properties.FindString(p.text[p.at:]))
}
