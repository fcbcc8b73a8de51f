package source

import (
	"cmp"
	"strings"
)

// Insert is the edit that puts text at an offset.
func (f *File) Insert(offset int, text string) Edit {
	return Edit{Span: f.Span(offset, offset), NewText: text}
}

// StartsLine reports whether only blanks come before an offset on its line.
func (f *File) StartsLine(offset int) bool {
	return strings.Trim(f.Text[f.lineStarts[f.LineOf(offset)]:offset], " \t"+ByteOrderMark) == ""
}

// IndentStep is the file's smallest indentation, or two spaces if it has none.
func (f *File) IndentStep() string {
	step := ""
	for i := range f.LineCount() {
		line := f.Line(i)
		indent := f.Indent(line.Start)
		// The rest of a block comment is lined up under its first star.
		rest := line.Text()[len(indent):]
		if indent != "" && rest != "" && rest[0] != '*' && (step == "" || len(indent) < len(step)) {
			step = indent
		}
	}
	return cmp.Or(step, "  ")
}

// WithComments widens a span that starts its line by the comment lines right
// above it, and any span by the comments after it on its last line.
func (s Span) WithComments(comments []Span) Span {
	f := s.File
	for i, after := range comments {
		above := comments[len(comments)-1-i]
		if above.End <= s.Start && f.StartsLine(s.Start) && f.StartsLine(above.Start) &&
			f.LineOf(s.Start)-f.LineOf(above.End-1) == 1 && strings.TrimSpace(f.Text[above.End:s.Start]) == "" {
			s.Start = above.Start
		}
		if after.Start >= s.End && strings.Trim(f.Text[s.End:after.Start], " \t") == "" {
			s.End = after.Start + len(strings.TrimRight(after.Text(), "\r\n"))
		}
	}
	return s
}
