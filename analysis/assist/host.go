package assist

import (
	"slices"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// IsHostCode reports whether a span of code or Markdown touches none of a script's own characters.
// The host's own tools answer there, and inside a hole.
func (x *Index) IsHostCode(span source.Span) bool {
	return project.KindOf(span.File.Path) == project.CodeFile && !slices.ContainsFunc(x.texts, func(t *text) bool {
		whole := t.file.Span(0, len(t.file.Text))
		return whole.Outer().Touches(span) && slices.ContainsFunc(t.pieces(whole), span.Touches)
	})
}

// isAdded is true of the declarations of holes, which have no characters in the host.
func isAdded(span source.Span) bool {
	outer := span.Outer()
	return span.Start < span.End && outer.Start == outer.End
}

// declareHole takes a variable's first hole for its declaration.
func (s *scriptText) declareHole(v *symbol, kind script.Type) {
	v.Doc, v.fixed = Doc{string(kind) + " " + v.name, "Written into the script by the program."}, "it is named after the code that gives its value"
	for _, t := range slices.Backward(s.tokens) {
		if t.Class == source.Variable && t.text == v.name {
			v.at, s.holes[t.Outer().Start] = t.Span, true
		}
	}
	s.bind(v.at, v)
}

// isOwn reports whether a byte is written in the host as part of the script.
func (t *text) isOwn(offset int) bool {
	outer := t.file.Span(offset, offset+1).Outer()
	return outer.Start < outer.End && !t.holes[outer.Start]
}

// pieces gives the stretches of the real file that spell a span. Holes and the code that joins strings lie between them.
func (t *text) pieces(span source.Span) (pieces []source.Span) {
	for i := span.Start; i < span.End; i++ {
		switch outer, last := t.file.Span(i, i+1).Outer(), len(pieces)-1; {
		case !t.isOwn(i):
		case last >= 0 && outer.Start <= pieces[last].End:
			pieces[last].End = outer.End
		default:
			pieces = append(pieces, outer)
		}
	}
	return pieces
}

// isWhole reports whether a span has no code of the host in it.
func (t *text) isWhole(span source.Span) bool {
	return span.Start == span.End || slices.Equal(t.pieces(span), []source.Span{span.Outer()})
}
