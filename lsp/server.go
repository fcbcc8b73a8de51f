package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/workspace"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

const name = "numprove"

// The stages of a server's life.
const (
	starting int32 = iota
	serving
	shutDown
)

type server struct {
	protocol.UnimplementedServer
	conn      jsonrpc2.Conn
	client    protocol.Client
	log       *zap.Logger
	workspace *workspace.Workspace
	// background is for what outlives the message that started it.
	background context.Context
	stage      atomic.Int32
	exited     chan error
	assistant  assistant

	// The rest is set by Initialize and only read afterwards.
	encoding                         encoding
	plainHovers, versioned, watches  bool
	resolvesEdits, showsDocuments    bool
	createsFiles, registersFormatter bool
	takesActions, showsDisabled      bool
	// staleLenses is nil if the client cannot refresh them.
	staleLenses chan struct{}
	progress    progress
	// startupError waits until the client is ready to show it.
	startupError error
}

// admit refuses the messages that do not belong in the current stage.
func (s *server) admit(method string) error {
	switch stage := s.stage.Load(); {
	case method == protocol.MethodExit:
	case stage == starting && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case stage == serving && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case stage == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	}
	return nil
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.adaptTo(params.Capabilities)
	s.progress.adaptTo(params.Capabilities)
	s.startLensRefresh(params.Capabilities)
	s.workspace.SetFolders(foldersOf(params))
	s.startupError = s.configure(params.InitializationOptions)
	s.stage.Store(serving)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: name},
		Capabilities: s.assistant.offer(params.Capabilities, protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKind(s.encoding),
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
				Save:      &protocol.SaveOptions{},
			},
			ExecuteCommandProvider:     protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
			CodeLensProvider:           &protocol.CodeLensOptions{},
			DocumentFormattingProvider: protocol.Boolean(!s.registersFormatter),
			HoverProvider:              protocol.Boolean(true),
			CodeActionProvider:         &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, saveTestKind, createPropertiesKind}, ResolveProvider: new(true)},
		}),
	}, nil
}

func (s *server) adaptTo(client protocol.ClientCapabilities) {
	s.encoding = utf16Units
	if documents := client.TextDocument; documents != nil {
		s.registersFormatter = documents.Formatting != nil && isSet(documents.Formatting.DynamicRegistration)
		if actions := documents.CodeAction; actions != nil {
			s.takesActions = actions.CodeActionLiteralSupport.CodeActionKind.ValueSet != nil
			s.resolvesEdits = s.takesActions && slices.Contains(actions.ResolveSupport.Properties, "edit")
			s.showsDisabled = s.takesActions && isSet(actions.DisabledSupport)
		}
	}
	s.showsDocuments = client.Window != nil && client.Window.ShowDocument != nil && client.Window.ShowDocument.Support
	if client.General != nil {
		s.encoding = negotiate(client.General.PositionEncodings)
	}
	if documents := client.TextDocument; documents != nil && documents.Hover != nil {
		formats := documents.Hover.ContentFormat
		s.plainHovers = len(formats) > 0 && !slices.Contains(formats, protocol.MarkupKindMarkdown)
	}
	if workspace := client.Workspace; workspace != nil {
		s.versioned = workspace.WorkspaceEdit != nil && isSet(workspace.WorkspaceEdit.DocumentChanges)
		s.createsFiles = s.versioned && slices.Contains(workspace.WorkspaceEdit.ResourceOperations, protocol.ResourceOperationKindCreate)
		s.watches = workspace.DidChangeWatchedFiles != nil && isSet(workspace.DidChangeWatchedFiles.DynamicRegistration)
	}
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.showError(s.startupError)
	if s.watches {
		// The reply can only be read once this handler has returned.
		go func() {
			if err := s.watchFiles(); err != nil {
				s.log.Warn("changes on disk will be seen only at the next edit", zap.Error(err))
			}
		}()
	}
	if s.registersFormatter {
		go func() {
			if err := s.registerFormatter(); err != nil {
				s.log.Warn("properties will not be formatted", zap.Error(err))
			}
		}()
	}
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.stage.Store(shutDown)
	s.workspace.Shutdown()
	return nil
}

func (s *server) Exit(context.Context) error {
	var err error
	if s.stage.Load() != shutDown {
		err = ErrNoShutdown
	}
	select {
	case s.exited <- err:
	default:
	}
	return nil
}

func (s *server) showError(err error) {
	if err != nil {
		s.log.Error("cannot prove as configured", zap.Error(err))
		s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: name + ": " + err.Error()})
	}
}

func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.background, method, params); err != nil && s.background.Err() == nil {
		s.log.Warn("notification lost", zap.String("method", method), zap.Error(err))
	}
}

// configure applies the settings that are right and reports those that are not.
func (s *server) configure(text []byte) error {
	options, err := parseSettings(text)
	return errors.Join(err, s.workspace.Configure(options))
}

func parseSettings(text []byte) (engine.Options, error) {
	var settings struct{ Solver, Timeout string }
	var err error
	if len(text) > 0 && json.Unmarshal(text, &settings) != nil {
		err = errors.New(`the settings must look like {"solver": "z3", "timeout": "10s"}`)
	}
	options := engine.Options{Solver: settings.Solver, SolverSetting: name + ".solver", Timeout: engine.DefaultTimeout}
	if settings.Timeout != "" {
		timeout, invalid := time.ParseDuration(settings.Timeout)
		if invalid != nil || timeout <= 0 {
			return options, fmt.Errorf(`the timeout %q is not a positive duration such as "10s"; using %s`, settings.Timeout, options.Timeout)
		}
		options.Timeout = timeout
	}
	return options, err
}

func (s *server) DidChangeConfiguration(_ context.Context, params *protocol.DidChangeConfigurationParams) error {
	var sections map[string]json.RawMessage
	if err := json.Unmarshal(params.Settings, &sections); err != nil {
		return err
	}
	if settings, ok := sections[name]; ok {
		s.showError(s.configure(settings))
	}
	return nil
}
