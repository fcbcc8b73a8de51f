package assist

import (
	"slices"

	"github.com/numprove/numprove/source"
)

// Highlight says what a stretch of one line is.
type Highlight struct {
	source.Span
	Kind     Kind
	Declares bool
}

var classKinds = [...]Kind{
	source.Keyword: Keyword, source.Variable: Variable, source.Account: Account, source.Asset: Asset,
	source.Number: Number, source.String: String, source.Comment: Comment,
}

// Highlights gives a file's, in order and without overlaps.
func (x *Index) Highlights(path string) (highlights []Highlight) {
	add := func(span source.Span, kind Kind, declares bool) {
		span = span.Outer()
		for n := span.File.LineOf(span.Start); kind != 0 && n <= span.File.LineOf(span.End); n++ {
			line := span.File.Line(n)
			if start, end := max(line.Start, span.Start), min(line.End, span.End); start < end {
				highlights = append(highlights, Highlight{span.File.Span(start, end), kind, declares})
			}
		}
	}
	for _, t := range x.texts {
		if t.file.Path != path {
			continue
		}
		for _, each := range t.tokens {
			kind := classKinds[each.Class]
			if len(each.refs) > 0 {
				kind = each.refs[0].kind
			}
			add(each.Span, kind, each.declares)
		}
		for _, comment := range t.comments {
			add(comment, Comment, false)
		}
	}
	slices.SortStableFunc(highlights, func(a, b Highlight) int { return a.Start - b.Start })
	// Templates that are aliases of one another share their text.
	return slices.CompactFunc(highlights, func(a, b Highlight) bool { return a.Start == b.Start })
}
