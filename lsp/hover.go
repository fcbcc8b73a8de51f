package lsp

import (
	"context"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/report"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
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

// CodeLens answers at once if the client can be told to ask again, and
// otherwise when the proofs are done.
func (s *server) CodeLens(ctx context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	snapshot := s.workspace.Snapshot(pathOf(params.TextDocument.URI))
	if snapshot.File == nil {
		return nil, nil
	}
	if project.IsHost(snapshot.Path) {
		return s.auditLenses(ctx, snapshot)
	}
	groups, err := snapshot.VerdictsByProperty(ctx, s.staleLenses == nil)
	var lenses []protocol.CodeLens
	for _, verdicts := range groups {
		property := verdicts[0].Property
		lenses = append(lenses, protocol.CodeLens{
			Range:   s.encoding.rangeOf(property.File.Span(property.Start, property.Start)),
			Command: protocol.Command{Title: report.Lens(verdicts)},
		})
	}
	return lenses, err
}

// startLensRefresh keeps one request under way at most, however fast verdicts come.
func (s *server) startLensRefresh(client protocol.ClientCapabilities) {
	if client.Workspace == nil || client.Workspace.CodeLens == nil || !isSet(client.Workspace.CodeLens.RefreshSupport) {
		return
	}
	s.staleLenses = make(chan struct{}, 1)
	go func() {
		for {
			select {
			case <-s.background.Done():
				return
			case <-s.staleLenses:
				if err := s.client.CodeLensRefresh(s.background); err != nil && s.background.Err() == nil {
					s.log.Warn("code lenses not refreshed", zap.Error(err))
				}
			}
		}
	}()
}

func (s *server) refreshLenses() {
	select {
	case s.staleLenses <- struct{}{}:
	default:
	}
}
