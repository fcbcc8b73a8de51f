package source

import (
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
