package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/numprove/numprove/analysis/assist"
)

// The modifiers, in the order of the legend.
const (
	declarationModifier = 1 << iota
	readonlyModifier
	libraryModifier
)

var legend = func() protocol.SemanticTokensLegend {
	var types []string
	for _, appearance := range appearances[assist.Keyword:] {
		if !slices.Contains(types, appearance.token) {
			types = append(types, appearance.token)
		}
	}
	return protocol.SemanticTokensLegend{TokenTypes: types, TokenModifiers: []string{"declaration", "readonly", "defaultLibrary"}}
}()

var kindModifiers = map[assist.Kind]uint32{assist.Let: readonlyModifier, assist.Builtin: libraryModifier}

func (s *server) SemanticTokensFull(_ context.Context, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	q := s.ask(params.TextDocument, protocol.Position{})
	highlights := q.Highlights(q.path)
	data := make([]uint32, 0, 5*len(highlights))
	lastLine, lastStart := 0, 0
	for _, h := range highlights {
		// Columns are counted from the token before, so a long line is read once.
		line := h.File.LineOf(h.Start)
		if line != lastLine {
			lastStart = h.File.Line(line).Start
		}
		modifiers := kindModifiers[h.Kind]
		if h.Declares {
			modifiers |= declarationModifier
		}
		data = append(data, uint32(line-lastLine), s.encoding.length(h.File.Text[lastStart:h.Start]), s.encoding.length(h.Text()),
			uint32(slices.Index(legend.TokenTypes, appearances[h.Kind].token)), modifiers)
		lastLine, lastStart = line, h.Start
	}
	return &protocol.SemanticTokens{Data: data}, nil
}
