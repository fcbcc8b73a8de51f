// Package source holds texts, places in them, and what we say about those places.
package source

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// File is an immutable text with a line index.
type File struct {
	Path string
	Text string

	lineStarts []int
	embedding  *Embedding
}

// NewFile indexes text. Lines end at LF, CRLF or a lone CR, as in editors.
func NewFile(path, text string) *File {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return &File{Path: path, Text: text, lineStarts: starts}
}

// ByteOrderMark is what some editors put before the first character.
const ByteOrderMark = "\ufeff"

// LineCount is at least 1.
func (f *File) LineCount() int { return len(f.lineStarts) }

// LineOf gives the zero-based line that holds a byte offset.
func (f *File) LineOf(offset int) int {
	return max(0, sort.SearchInts(f.lineStarts, offset+1)-1)
}

// Line gives a zero-based line without its line ending.
func (f *File) Line(line int) Span {
	start, end := f.lineStarts[line], len(f.Text)
	if line+1 < len(f.lineStarts) {
		end = f.lineStarts[line+1]
	}
	return f.Span(start, start+len(strings.TrimRight(f.Text[start:end], "\r\n")))
}

// Position gives the one-based line and column, in characters, that people read.
func (f *File) Position(offset int) (line, column int) {
	line = f.LineOf(offset)
	before := strings.TrimPrefix(f.Text[f.lineStarts[line]:offset], ByteOrderMark)
	return line + 1, utf8.RuneCountInString(before) + 1
}

// Indent gives the blanks that start the line holding offset.
func (f *File) Indent(offset int) string {
	line := f.Line(f.LineOf(offset)).Text()
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Newline is the line ending that edits to this file should use.
func (f *File) Newline() string {
	if strings.Contains(f.Text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Span is the place between two byte offsets.
func (f *File) Span(start, end int) Span { return Span{File: f, Start: start, End: end} }
