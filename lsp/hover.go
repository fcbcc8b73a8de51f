package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/numprove/numprove/analysis/report"
)

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	snapshot := s.workspace.Snapshot(pathOf(params.TextDocument.URI))
	if snapshot == nil {
		return nil, nil
	}
	hover, err := snapshot.HoverAt(ctx, s.encoding.offset(snapshot.File, params.Position))
	if hover.Place.File == nil {
		return nil, err
	}
	kind, render := protocol.MarkupKindMarkdown, report.Markdown
	if s.plainHovers {
		kind, render = protocol.MarkupKindPlainText, report.Plain
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: kind, Value: render(hover)},
		Range:    new(s.encoding.rangeOf(hover.Place)),
	}, nil
}
