package source

import (
	"fmt"
	"strings"
)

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
