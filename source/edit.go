package source

import (
	"cmp"
	"slices"
	"strings"
)

// Edit replaces a span with new text.
type Edit struct {
	Span    Span
	NewText string
}

// Fix is a set of edits that do not overlap, under a title.
type Fix struct {
	Title string
	Edits []Edit
	// Creates says that the file of the first edit does not exist yet.
	Creates bool
	// Silences says that it hides a finding and mends nothing.
	Silences bool
	// Weakens says that it gives up some of what a property claims.
	Weakens bool
}

// Apply gives the file after those of the edits that are in it.
func (f *File) Apply(edits []Edit) *File {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Span.Start - b.Span.Start })
	var text strings.Builder
	copied := 0
	for _, edit := range edits {
		if edit.Span.File == f {
			text.WriteString(f.Text[copied:edit.Span.Start])
			text.WriteString(edit.NewText)
			copied = edit.Span.End
		}
	}
	text.WriteString(f.Text[copied:])
	return NewFile(f.Path, text.String())
}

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
