// Package source holds texts, places in them, and what we say about those places.
package source

import (
	"fmt"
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

// Span is a half-open range of bytes in a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Text is what the span covers.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Where lets a tree node that embeds a Span give it through an interface.
func (s Span) Where() Span { return s }

// To stretches the span to the end of last.
func (s Span) To(last Span) Span { return Span{File: s.File, Start: s.Start, End: last.End} }

// Covers counts both ends as inside, as a cursor does.
func (s Span) Covers(offset int) bool { return s.File != nil && s.Start <= offset && offset <= s.End }

// Line is the one-based line of the real file where the span starts, or 0 for nowhere.
func (s Span) Line() int {
	if s.File == nil {
		return 0
	}
	s = s.Outer()
	return s.File.LineOf(s.Start) + 1
}

// Location reads "path:line:column", in the real file.
func (s Span) Location() string {
	if s.File == nil {
		return ""
	}
	s = s.Outer()
	line, column := s.File.Position(s.Start)
	return fmt.Sprintf("%s:%d:%d", s.File.Path, line, column)
}

// Touches reports whether two spans meet, in any copies of one file.
func (s Span) Touches(other Span) bool {
	return s.File != nil && other.File != nil && s.File.Path == other.File.Path && s.Start <= other.End && other.Start <= s.End
}

// Is reports whether two spans are the same place, in any copies of one file.
func (s Span) Is(other Span) bool {
	return s == other || s.Touches(other) && s.Start == other.Start && s.End == other.End
}

// Heading is the span's first line: squiggles under all of a statement would hide it.
func (s Span) Heading() Span {
	if end := strings.IndexAny(s.Text(), "\r\n"); end >= 0 {
		s.End = s.Start + len(strings.TrimRight(s.Text()[:end], " \t("))
	}
	return s
}
