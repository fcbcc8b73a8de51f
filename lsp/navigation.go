package lsp

import (
	"context"

	"github.com/numprove/numprove/analysis/workspace"
	"github.com/numprove/numprove/source"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	q := s.ask(params.TextDocument, params.Position)
	return protocol.LocationSlice(s.locations(q.Definitions(q.path, q.offset))), nil
}

func (s *server) References(_ context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	q := s.askAmong((*workspace.Snapshot).Related, params.TextDocument, params.Position)
	return s.locations(q.References(q.path, q.offset, params.Context.IncludeDeclaration)), nil
}

func (s *server) locations(spans []source.Span) []protocol.Location {
	locations := make([]protocol.Location, len(spans))
	for i, span := range spans {
		locations[i] = protocol.Location{URI: uriOf(span.File.Path), Range: s.encoding.rangeOf(span)}
	}
	return locations
}

func (s *server) PrepareRename(_ context.Context, params *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	q := s.askAmong((*workspace.Snapshot).Related, params.TextDocument, params.Position)
	span, err := q.Renamable(q.path, q.offset)
	if err != nil {
		return nil, refusedRename(err)
	}
	return &protocol.PrepareRenamePlaceholder{Range: s.encoding.rangeOf(span), Placeholder: span.Text()}, nil
}

func (s *server) Rename(_ context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	q := s.askAmong((*workspace.Snapshot).Related, params.TextDocument, params.Position)
	edits, err := q.Rename(q.path, q.offset, params.NewName)
	if err != nil {
		return nil, refusedRename(err)
	}
	return s.workspaceEdit(q.snapshot.Version, edits), nil
}

func refusedRename(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}
