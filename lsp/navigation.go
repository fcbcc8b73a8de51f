package lsp

import (
	"context"
	"slices"

	"github.com/numprove/numprove/analysis/assist"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/workspace"
	"github.com/numprove/numprove/source"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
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
	if q.snapshot == nil {
		return nil, nil
	}
	span, err := q.Renamable(q.path, q.offset)
	if err != nil {
		return nil, refusedRename(err)
	}
	return &protocol.PrepareRenamePlaceholder{Range: s.encoding.rangeOf(span), Placeholder: span.Text()}, nil
}

func (s *server) Rename(_ context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	q := s.askAmong((*workspace.Snapshot).Related, params.TextDocument, params.Position)
	if q.snapshot == nil {
		return nil, nil
	}
	edits, err := q.Rename(q.path, q.offset, params.NewName)
	if err != nil {
		return nil, refusedRename(err)
	}
	return s.workspaceEdit(q.snapshot.Version, edits), nil
}

func refusedRename(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	q := s.read((*workspace.Snapshot).Subjects, params.TextDocument)
	symbols := s.symbols(q.Outline(q.path))
	if s.assistant.nestedSymbols {
		return protocol.DocumentSymbolSlice(symbols), nil
	}
	return flatten(symbols, params.TextDocument.URI, nil), nil
}

func (s *server) symbols(entries []assist.Outline) []protocol.DocumentSymbol {
	symbols := make([]protocol.DocumentSymbol, len(entries))
	for i, entry := range entries {
		symbols[i] = protocol.DocumentSymbol{
			Name: entry.Name, Detail: &entry.Detail, Kind: appearances[entry.Kind].symbol,
			Range: s.encoding.rangeOf(entry.Whole), SelectionRange: s.encoding.rangeOf(entry.Selection), Children: s.symbols(entry.Children),
		}
	}
	return symbols
}

func flatten(symbols []protocol.DocumentSymbol, document uri.URI, container *string) protocol.SymbolInformationSlice {
	flat := protocol.SymbolInformationSlice{}
	for _, symbol := range symbols {
		flat = append(flat, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: symbol.Name, Kind: symbol.Kind, ContainerName: container},
			Location:              protocol.Location{URI: document, Range: symbol.Range},
		})
		flat = append(flat, flatten(symbol.Children, document, &symbol.Name)...)
	}
	return flat
}

// The modifiers, in the order of the legend.
const (
	declarationModifier = 1 << iota
	readonlyModifier
	libraryModifier
)

var legend = func() protocol.SemanticTokensLegend {
	var types []string
	for _, appearance := range appearances[assist.Keyword:] {
		if !slices.Contains(types, appearance.token) {
			types = append(types, appearance.token)
		}
	}
	return protocol.SemanticTokensLegend{TokenTypes: types, TokenModifiers: []string{"declaration", "readonly", "defaultLibrary"}}
}()

var kindModifiers = map[assist.Kind]uint32{assist.Let: readonlyModifier, assist.Builtin: libraryModifier}

func (s *server) SemanticTokensFull(_ context.Context, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	q := s.read((*workspace.Snapshot).Subjects, params.TextDocument)
	highlights := q.Highlights(q.path)
	if highlights == nil && project.KindOf(pathOf(params.TextDocument.URI)) == project.CodeFile {
		// An editor may take an empty answer in place of another server's.
		return nil, nil
	}
	data := make([]uint32, 0, 5*len(highlights))
	lastLine, lastStart := 0, 0
	for _, h := range highlights {
		// Columns are counted from the token before, so a long line is read once.
		line := h.File.LineOf(h.Start)
		if line != lastLine {
			lastStart = h.File.Line(line).Start
		}
		modifiers := kindModifiers[h.Kind]
		if h.Declares {
			modifiers |= declarationModifier
		}
		data = append(data, uint32(line-lastLine), s.encoding.length(h.File.Text[lastStart:h.Start]), s.encoding.length(h.Text()),
			uint32(slices.Index(legend.TokenTypes, appearances[h.Kind].token)), modifiers)
		lastLine, lastStart = line, h.Start
	}
	return &protocol.SemanticTokens{Data: data}, nil
}
