package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/numprove/numprove/analysis/report"
)

// Hover gives any verdict first, and then the docs of the name under the cursor.
func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	q := s.ask(params.TextDocument, params.Position)
	if q.snapshot == nil {
		return nil, nil
	}
	hover, err := q.snapshot.HoverAt(ctx, q.offset)
	docs, place := q.DocsAt(q.path, q.offset)
	if err != nil || hover.Place.File == nil && docs == nil {
		return nil, err
	}
	kind, render, rule := protocol.MarkupKindMarkdown, report.Markdown, "\n\n---\n\n"
	if s.plainHovers {
		kind, render, rule = protocol.MarkupKindPlainText, report.Plain, "\n\n"
	}
	var sections []string
	if hover.Place.File != nil {
		sections = append(sections, render(hover))
	}
	if docs == nil {
		place = hover.Place
	}
	for _, doc := range docs {
		sections = append(sections, renderDoc(doc, !s.plainHovers).Value)
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: kind, Value: strings.Join(sections, rule)},
		Range:    new(s.encoding.rangeOf(place)),
	}, nil
}
