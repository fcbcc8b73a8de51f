package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/numprove/numprove/analysis/assist"
)

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	q := s.ask(params.TextDocument, protocol.Position{})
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
