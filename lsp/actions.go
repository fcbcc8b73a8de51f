package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/workspace"
	"github.com/numprove/numprove/source"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// saveTestKind is no quick fix, since it mends nothing.
const saveTestKind protocol.CodeActionKind = "refactor.extract.test"

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) (offered []protocol.CommandOrCodeAction, err error) {
	q := s.read((*workspace.Snapshot).Subjects, params.TextDocument)
	snapshot := q.snapshot
	if snapshot == nil {
		return nil, nil
	}
	var actions []*protocol.CodeAction
	span := s.encoding.spanOf(snapshot.File, params.Range)
	// The editor shows the host's own actions only once every server has answered, so this waits for no proof.
	// A squiggle of ours on a hole still has its fixes.
	if q.IsHostCode(span) && !slices.ContainsFunc(params.Context.Diagnostics, isOurs) {
		return nil, nil
	}
	if wants(params.Context.Only, protocol.CodeActionKindQuickFix) {
		if actions, err = s.quickFixes(ctx, snapshot, span); err != nil {
			return nil, err
		}
	}
	if wants(params.Context.Only, saveTestKind) {
		for _, test := range snapshot.SavedTests(span) {
			actions = append(actions, s.saveTest(snapshot, test))
		}
	}
	if wants(params.Context.Only, createPropertiesKind) {
		actions = append(actions, s.createProperties(ctx, snapshot)...)
	}
	for _, action := range actions {
		switch {
		case action.Disabled.Reason != "" && !s.showsDisabled:
		case s.takesActions:
			offered = append(offered, action)
		default:
			offered = append(offered, asCommand(action, params.TextDocument.URI))
		}
	}
	return offered, nil
}

func isOurs(d protocol.Diagnostic) bool {
	from, _ := d.Source.Get()
	return from == name
}

// asCommand is for a client that takes no edit in a reply, and must be asked to apply it.
func asCommand(action *protocol.CodeAction, document uri.URI) *protocol.Command {
	// Neither can fail on the protocol's own types.
	edit, _ := protocol.Marshal(action.Edit)
	given, _ := json.Marshal(map[string]any{"uri": document, "edit": json.RawMessage(edit)})
	return &protocol.Command{Title: action.Title, Command: CommandApply, Arguments: []protocol.LSPAny{given}}
}

func (s *server) apply(ctx context.Context, _ *workspace.Snapshot, given argument) (any, error) {
	var params protocol.ApplyWorkspaceEditParams
	if err := protocol.Unmarshal(given.Edit, &params.Edit); err != nil {
		return nil, err
	}
	_, err := s.client.ApplyEdit(ctx, &params)
	return nil, err
}

// opening is what a client runs after an action's edit, so that the user sees what was written.
func opening(path string) protocol.Command {
	given, _ := json.Marshal(map[string]any{"uri": uriOf(path)}) // A string always has a JSON form.
	return protocol.Command{Title: "Open", Command: CommandOpen, Arguments: []protocol.LSPAny{given}}
}

func (s *server) open(ctx context.Context, snapshot *workspace.Snapshot, _ argument) (any, error) {
	s.show(ctx, snapshot.Path, false)
	return nil, nil
}

func wants(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(base protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(base)+".")
	})
}

func (s *server) saveTest(snapshot *workspace.Snapshot, test workspace.SavedTest) *protocol.CodeAction {
	if test.Refusal == nil {
		action := s.action(snapshot, saveTestKind, test.Fix)
		action.Command = opening(test.Edits[0].Span.File.Path)
		return action
	}
	reason := test.Refusal.Error()
	return &protocol.CodeAction{Title: test.Title, Kind: new(saveTestKind), Disabled: protocol.CodeActionDisabled{Reason: reason}}
}

func (s *server) action(snapshot *workspace.Snapshot, kind protocol.CodeActionKind, fix source.Fix) *protocol.CodeAction {
	action := &protocol.CodeAction{Title: fix.Title, Kind: &kind}
	if fix.Creates && !s.createsFiles {
		action.Disabled = protocol.CodeActionDisabled{Reason: "this editor cannot create " + fix.Edits[0].Span.File.Path + ": make it, empty, first"}
		return action
	}
	action.Edit = s.workspaceEdit(snapshot.Version, fix.Edits)
	if fix.Creates {
		create := &protocol.CreateFile{Kind: "create", URI: uriOf(fix.Edits[0].Span.File.Path)}
		action.Edit.DocumentChanges = slices.Insert(action.Edit.DocumentChanges, 0, protocol.DocumentChange(create))
	}
	return action
}

func (s *server) quickFixes(ctx context.Context, snapshot *workspace.Snapshot, span source.Span) ([]*protocol.CodeAction, error) {
	actions, err := snapshot.Actions(ctx, span)
	if err != nil {
		return nil, err
	}
	var converted []*protocol.CodeAction
	for i, action := range actions {
		fix := s.action(snapshot, protocol.CodeActionKindQuickFix, action.Fix)
		// Only the user knows which runtime is theirs, so no editor is to choose one for them.
		isSetting := project.KindOf(action.Edits[0].Span.File.Path) == project.ConfigFile
		if action.Diagnostic.Span.File != nil {
			fix.Diagnostics, fix.IsPreferred = []protocol.Diagnostic{s.diagnostic(action.Diagnostic)}, new(i == 0 && !isSetting && !action.Silences && !action.Weakens)
		}
		converted = append(converted, fix)
	}
	return converted, nil
}

// workspaceEdit names the version that a fix was proved on, if the client can
// then refuse it on any other.
func (s *server) workspaceEdit(version func(path string) *int32, edits []source.Edit) *protocol.WorkspaceEdit {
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
		change.TextDocument.URI, change.TextDocument.Version = document, version(pathOf(document))
		for i := range textEdits {
			change.Edits = append(change.Edits, &textEdits[i])
		}
		versioned.DocumentChanges = append(versioned.DocumentChanges, change)
	}
	return versioned
}

// createPropertiesKind is a refactoring, since editors keep source actions out of the light bulb.
const createPropertiesKind protocol.CodeActionKind = "refactor.extract.properties"

// starterFile gives nil unless the document lacks properties and the client can write them.
func (s *server) starterFile(snapshot *workspace.Snapshot) *source.File {
	if !snapshot.LacksProperties() {
		return nil
	}
	if file, isNew, err := snapshot.StarterFile(); err == nil && (s.createsFiles || !isNew) {
		return file
	}
	return nil
}

// createProperties leaves the proofs until the action is chosen, if the client can wait.
func (s *server) createProperties(ctx context.Context, snapshot *workspace.Snapshot) []*protocol.CodeAction {
	file := s.starterFile(snapshot)
	if file == nil {
		return nil
	}
	action := &protocol.CodeAction{Title: "Create properties", Kind: new(createPropertiesKind), Command: opening(file.Path)}
	var err error
	if s.resolvesEdits {
		action.Data, err = json.Marshal(snapshot.File.Path)
	} else {
		action.Edit, _, err = s.starterEdit(ctx, snapshot)
	}
	if err != nil {
		return nil
	}
	return []*protocol.CodeAction{action}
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
	action.Edit, _, err = s.starterEdit(ctx, snapshot)
	return action, err
}

func (s *server) starterEdit(ctx context.Context, snapshot *workspace.Snapshot) (edit *protocol.WorkspaceEdit, path string, err error) {
	fix, err := snapshot.Infer(ctx)
	if err != nil {
		return nil, "", err
	}
	action := s.action(snapshot, createPropertiesKind, fix)
	if action.Edit == nil {
		return nil, "", errors.New(action.Disabled.Reason)
	}
	return action.Edit, fix.Edits[0].Span.File.Path, nil
}
