package source

import (
	"slices"
	"sort"
	"strings"
)

// Embedding says how a text is written inside another file, as a script is in a YAML scalar.
type Embedding struct {
	// Start is an empty span where the text begins in its host.
	Start Span
	// Origins has, for each byte of the text, what spells it in the host.
	// They never go backwards. The bytes of one escape share an Origin.
	Origins []Origin
	// Remarks are the stretches of the host between two bytes of the text that hold a comment.
	Remarks []Span
	// Rewrite turns an edit of the text into one of the host, if it can.
	Rewrite func(Edit) (Edit, bool)
}

// Origin is a half-open range of bytes in a host.
type Origin struct{ Start, End int32 }

// NewEmbedded makes a file of a text that is written inside another, whose path it takes.
func NewEmbedded(text string, embedding Embedding) *File {
	file := NewFile(embedding.Start.File.Path, text)
	file.embedding = &embedding
	return file
}

// Outer gives the span in the real file: itself, unless its file is embedded.
func (s Span) Outer() Span {
	if s.File == nil || s.File.embedding == nil {
		return s
	}
	host, origins := s.File.embedding.Start.File, s.File.embedding.Origins
	if s.Start < s.End {
		return host.Span(int(origins[s.Start].Start), int(origins[s.End-1].End))
	}
	at := s.File.embedding.Start.Start
	if s.Start < len(origins) {
		at = int(origins[s.Start].Start)
	} else if len(origins) > 0 {
		last := origins[len(origins)-1]
		at = int(last.End)
		// What follows a final line break belongs to something else.
		if c := host.Text[last.Start]; c == '\n' || c == '\r' {
			at = int(last.Start)
		}
	}
	return host.Span(at, at)
}

// Inner maps an offset in the real file to one in f, and is false outside f.
// Indentation that is no part of f maps to the character after it.
func (f *File) Inner(hostOffset int) (int, bool) {
	if f.embedding == nil {
		return hostOffset, f.Span(0, len(f.Text)).Covers(hostOffset)
	}
	if !f.Span(0, 0).Outer().To(f.Span(len(f.Text), len(f.Text)).Outer()).Covers(hostOffset) {
		return 0, false
	}
	origins := f.embedding.Origins
	return sort.Search(len(origins), func(i int) bool { return int(origins[i].End) > hostOffset }), true
}

// DisturbsHost reports whether one of a fix's edits would delete a comment of the host,
// or move some text away from one that is on its lines or just above them.
func (fix Fix) DisturbsHost(edit Edit) bool {
	if edit.Span.File == nil || edit.Span.File.embedding == nil {
		return false
	}
	at, text := edit.Span.Outer(), edit.Span.Text()
	if strings.TrimSpace(text) != "" && slices.ContainsFunc(fix.Edits, func(other Edit) bool { return other.NewText == text }) {
		at = at.File.Line(at.File.LineOf(at.Start)).To(at.File.Line(at.File.LineOf(at.End)))
	}
	return slices.ContainsFunc(edit.Span.File.embedding.Remarks, func(remark Span) bool { return remark.Start < at.End && at.Start < remark.End })
}

// Outer turns an edit into one of the real file. It is false when the new
// text cannot be written there.
func Outer(edit Edit) (Edit, bool) {
	if edit.Span.File == nil || edit.Span.File.embedding == nil {
		return edit, true
	}
	return edit.Span.File.embedding.Rewrite(edit)
}
