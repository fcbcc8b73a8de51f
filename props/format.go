package props

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// Format gives the edits, all to white space, that lay a .props file out in
// the canonical way. A file with syntax errors gets those and no edits.
func Format(file *source.File) ([]source.Edit, []source.Diagnostic) {
	parsed, diagnostics := Parse(file)
	if source.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	pieces := piecesOf(file)
	layout := newLayout(parsed)
	var edits []source.Edit
	end := len(file.Text) - len(strings.TrimPrefix(file.Text, source.ByteOrderMark))
	size := len(file.Text)
	for i, piece := range pieces {
		gap := file.Span(end, piece.start)
		if text := layout.gap(pieces, i, gap); text != gap.Text() {
			edits = append(edits, source.Edit{Span: gap, NewText: text})
			size += len(text) - len(gap.Text())
		}
		if size > MaxBytes {
			return nil, []source.Diagnostic{source.Errorf(file.Span(0, 0), CodeLimit, "formatted, this text would be larger than %d bytes", MaxBytes)}
		}
		layout.pass(piece)
		end = piece.end()
	}
	if len(edits) > 0 && !readsAs(file.Apply(edits), pieces) {
		return nil, []source.Diagnostic{source.Errorf(file.Span(0, 0), CodeSyntax, "formatting would change how this file reads, so it is left alone")}
	}
	return edits, nil
}

// piece is a token or a comment.
type piece struct {
	token
	comment bool
	// code is the token itself, or the first one after a comment.
	code token
}

func piecesOf(file *source.File) []piece {
	tokens, comments := lex(file)
	pieces := make([]piece, 0, len(tokens)+len(comments))
	for _, t := range tokens {
		for ; len(comments) > 0 && comments[0].Start < t.start; comments = comments[1:] {
			text := strings.TrimRight(comments[0].Text(), " \t")
			pieces = append(pieces, piece{token{kind: symbolToken, start: comments[0].Start, text: text}, true, t})
		}
		pieces = append(pieces, piece{t, false, t})
	}
	return pieces
}

func readsAs(file *source.File, pieces []piece) bool {
	_, diagnostics := Parse(file)
	return !source.HasErrors(diagnostics) && slices.EqualFunc(piecesOf(file), pieces, func(a, b piece) bool {
		return a.kind == b.kind && a.text == b.text
	})
}
