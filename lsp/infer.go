package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/numprove/numprove/analysis/workspace"
	"github.com/numprove/numprove/source"
	"go.lsp.dev/protocol"
)

// createPropertiesKind is a refactoring, since editors keep source actions out of the light bulb.
const createPropertiesKind protocol.CodeActionKind = "refactor.extract.properties"

func resolvesEdits(client protocol.ClientCapabilities) bool {
	documents := client.TextDocument
	return documents != nil && documents.CodeAction != nil && slices.Contains(documents.CodeAction.ResolveSupport.Properties, "edit")
}

// createProperties leaves the proofs until the action is chosen, if the client can wait.
func (s *server) createProperties(ctx context.Context, snapshot *workspace.Snapshot) []protocol.CommandOrCodeAction {
	if !s.versioned || !snapshot.LacksProperties() {
		return nil
	}
	action := &protocol.CodeAction{Title: "Create properties", Kind: new(createPropertiesKind)}
	var err error
	if s.resolvesEdits {
		action.Data, err = json.Marshal(snapshot.File.Path)
	} else {
		action.Edit, err = s.starterEdit(ctx, snapshot)
	}
	if err != nil {
		return nil
	}
	return []protocol.CommandOrCodeAction{action}
}

func (s *server) CodeActionResolve(ctx context.Context, action *protocol.CodeAction) (*protocol.CodeAction, error) {
	if action.Edit != nil || action.Kind == nil || *action.Kind != createPropertiesKind {
		return action, nil
	}
	var path string
	err := json.Unmarshal(action.Data, &path)
	snapshot := s.workspace.Snapshot(path)
	if err != nil || snapshot.File == nil {
		return nil, errors.New("the script is no longer open")
	}
	action.Edit, err = s.starterEdit(ctx, snapshot)
	return action, err
}

func (s *server) starterEdit(ctx context.Context, snapshot *workspace.Snapshot) (*protocol.WorkspaceEdit, error) {
	starter, err := snapshot.Infer(ctx)
	if err != nil {
		return nil, err
	}
	whole := source.Edit{Span: source.Span{File: source.NewFile(starter.Path, "")}, NewText: starter.Text}
	edit := s.workspaceEdit(func(string) *int32 { return nil }, []source.Edit{whole})
	create := &protocol.CreateFile{Kind: "create", URI: uriOf(starter.Path)}
	edit.DocumentChanges = slices.Insert(edit.DocumentChanges, 0, protocol.DocumentChange(create))
	return edit, nil
}
