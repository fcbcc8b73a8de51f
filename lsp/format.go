package lsp

import (
	"context"

	"go.lsp.dev/protocol"
)

// Formatting ignores the client's options: there is one layout.
func (s *server) Formatting(_ context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	snapshot := s.workspace.Snapshot(pathOf(params.TextDocument.URI))
	if snapshot.File == nil {
		return nil, nil
	}
	var edits []protocol.TextEdit
	for _, edit := range snapshot.Format() {
		edits = append(edits, protocol.TextEdit{Range: s.encoding.rangeOf(edit.Span), NewText: edit.NewText})
	}
	return edits, nil
}
