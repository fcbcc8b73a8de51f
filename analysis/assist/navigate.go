package assist

import (
	"slices"

	"github.com/numprove/numprove/source"
)

// nameAt gives the token at an offset, or just before it, if it names something.
func (x *Index) nameAt(path string, offset int) token {
	if t, offset := x.textAt(path, offset); t != nil {
		for _, i := range []int{t.before(offset + 1), t.before(offset)} {
			if found := t.token(i); len(found.refs) > 0 && found.Covers(offset) && t.isOwn(found.Start) {
				return found
			}
		}
	}
	// A template's name is in no script.
	for _, m := range x.scripts[path] {
		if m.at.Start < m.at.End && m.at.Covers(offset) {
			return token{Lexeme: source.Lexeme{Span: m.at}, text: m.name, refs: []*symbol{m.symbol}}
		}
	}
	return token{}
}

// DocsAt explains the name at an offset, once for each different meaning.
func (x *Index) DocsAt(path string, offset int) (docs []Doc, place source.Span) {
	name := x.nameAt(path, offset)
	for _, s := range name.refs {
		if s.Code != "" && !slices.Contains(docs, s.Doc) {
			docs, place = append(docs, s.Doc), name.Outer()
		}
	}
	return docs, place
}

// Definitions gives where the name at an offset is declared.
func (x *Index) Definitions(path string, offset int) (places []source.Span) {
	for _, s := range x.nameAt(path, offset).refs {
		if s.at.File != nil {
			places = append(places, s.at.Outer())
		}
	}
	return places
}

// References gives the uses of the name at an offset.
func (x *Index) References(path string, offset int, withDeclarations bool) (places []source.Span) {
	if withDeclarations {
		places = x.Definitions(path, offset)
	}
	for _, t := range x.naming(x.nameAt(path, offset).refs) {
		if !t.declares {
			places = append(places, t.Outer())
		}
	}
	return places
}

func (x *Index) naming(symbols []*symbol) (tokens []token) {
	for _, t := range x.texts {
		for _, each := range t.tokens {
			if overlap(each.refs, symbols) {
				tokens = append(tokens, each)
			}
		}
	}
	return tokens
}

func overlap(a, b []*symbol) bool {
	return slices.ContainsFunc(a, func(s *symbol) bool { return slices.Contains(b, s) })
}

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
			for _, piece := range t.pieces(each.Span) {
				add(piece, kind, each.declares)
			}
		}
		for _, comment := range t.comments {
			for _, piece := range t.pieces(comment) {
				add(piece, Comment, false)
			}
		}
	}
	slices.SortStableFunc(highlights, func(a, b Highlight) int { return a.Start - b.Start })
	// Templates that are aliases of one another share their text.
	return slices.CompactFunc(highlights, func(a, b Highlight) bool { return a.Start == b.Start })
}
