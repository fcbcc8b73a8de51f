package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/numprove/numprove/analysis"
	"github.com/numprove/numprove/source"
)

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	snapshot := s.workspace.Snapshot(pathOf(params.TextDocument.URI))
	only := params.Context.Only
	if snapshot == nil || len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	actions, err := snapshot.Actions(ctx, s.encoding.spanOf(snapshot.File, params.Range))
	if err != nil {
		return nil, err
	}
	var converted []protocol.CommandOrCodeAction
	for i, action := range actions {
		converted = append(converted, &protocol.CodeAction{
			Title:       action.Title,
			Kind:        new(protocol.CodeActionKindQuickFix),
			Diagnostics: []protocol.Diagnostic{s.diagnostic(action.Diagnostic)},
			IsPreferred: new(i == 0),
			Edit:        s.workspaceEdit(snapshot, action.Edits),
		})
	}
	return converted, nil
}

// workspaceEdit names the version that a fix was proved on, if the client can
// then refuse it on any other.
func (s *server) workspaceEdit(snapshot *analysis.Snapshot, edits []source.Edit) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		document := uriOf(edit.Span.File.Path)
		changes[document] = append(changes[document], protocol.TextEdit{Range: s.encoding.rangeOf(edit.Span), NewText: edit.NewText})
	}
	if !s.versioned {
		return &protocol.WorkspaceEdit{Changes: changes}
	}
	versioned := &protocol.WorkspaceEdit{}
	for document, textEdits := range changes {
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI, change.TextDocument.Version = document, snapshot.Version(pathOf(document))
		for i := range textEdits {
			change.Edits = append(change.Edits, &textEdits[i])
		}
		versioned.DocumentChanges = append(versioned.DocumentChanges, change)
	}
	return versioned
}
