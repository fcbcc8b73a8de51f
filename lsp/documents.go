package lsp

import (
	"context"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
	"go.lsp.dev/protocol"
)

// scriptLanguage marks a script whatever its name, such as one not yet saved.
const scriptLanguage = "numscript"

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	document := params.TextDocument
	path := pathOf(document.URI)
	if project.KindOf(path) != project.OtherFile || document.LanguageID == scriptLanguage || project.MayHoldScripts(path, []byte(document.Text)) {
		s.workspace.Open(source.NewFile(path, document.Text), document.Version)
	}
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	file := s.workspace.File(pathOf(params.TextDocument.URI))
	if file == nil {
		return nil
	}
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			file = source.NewFile(file.Path, change.Text)
		case *protocol.TextDocumentContentChangePartial:
			file = file.Apply([]source.Edit{{Span: s.encoding.spanOf(file, change.Range), NewText: change.Text}})
		}
	}
	s.workspace.Change(file, params.TextDocument.Version)
	return nil
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.workspace.Save(pathOf(params.TextDocument.URI))
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.workspace.Close(pathOf(params.TextDocument.URI))
	return nil
}

func (s *server) DidChangeWatchedFiles(_ context.Context, params *protocol.DidChangeWatchedFilesParams) error {
	var paths []string
	for _, change := range params.Changes {
		paths = append(paths, pathOf(change.URI))
	}
	s.workspace.ChangedOnDisk(paths...)
	return nil
}

func (s *server) watchFiles() error {
	options, err := protocol.Marshal(&protocol.DidChangeWatchedFilesRegistrationOptions{
		// Any file may hold a script.
		Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}},
	})
	if err != nil {
		return err
	}
	return s.client.RegisterCapability(s.background, &protocol.RegistrationParams{Registrations: []protocol.Registration{
		{ID: name + ".files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: options},
	}})
}

// registerFormatter claims our properties alone. An editor with two formatters for
// a file may use neither, so JSON, YAML and MSBuild's .props must be left out.
func (s *server) registerFormatter() error {
	pattern := "**/*.{" + strings.Join(project.HostExtensions(), ",") + "}.props"
	options := `{"documentSelector": [{"language": "numprove-props"}, {"language": "numprove"}, {"pattern": "` + pattern + `"}]}`
	return s.client.RegisterCapability(s.background, &protocol.RegistrationParams{Registrations: []protocol.Registration{
		{ID: name + ".format", Method: protocol.MethodTextDocumentFormatting, RegisterOptions: protocol.LSPAny(options)},
	}})
}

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

// foldersOf gives the folders that the editor has open.
func foldersOf(params *protocol.InitializeParams) (folders []string) {
	all, _ := params.WorkspaceFolders.Get()
	for _, folder := range all {
		folders = append(folders, pathOf(folder.URI))
	}
	if root := params.RootURI; folders == nil && root != nil { //nolint:staticcheck // Some editors still send only this.
		folders = []string{pathOf(*root)}
	}
	return folders
}
