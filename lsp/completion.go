package lsp

import (
	"context"
	"fmt"

	"github.com/numprove/numprove/analysis/assist"
	"go.lsp.dev/protocol"
)

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	q := s.ask(params.TextDocument, params.Position)
	completions, typed := q.Complete(q.path, q.offset)
	items := make(protocol.CompletionItemSlice, len(completions))
	for i, completion := range completions {
		edit := &protocol.TextEdit{Range: s.encoding.rangeOf(typed), NewText: completion.Label}
		items[i] = protocol.CompletionItem{
			Label: completion.Label, Kind: appearances[completion.Kind].completion,
			SortText: protocol.NewOptional(fmt.Sprintf("%05d", i)), TextEdit: edit,
		}
		if completion.Code != "" {
			items[i].Documentation = documentation(completion.Doc, s.assistant.markdownCompletions)
		}
		if completion.Snippet != "" && s.assistant.snippets {
			edit.NewText, items[i].InsertTextFormat = completion.Snippet, protocol.InsertTextFormatSnippet
		}
	}
	return items, nil
}

func (s *server) SignatureHelp(_ context.Context, params *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	q := s.ask(params.TextDocument, params.Position)
	signature := q.SignatureAt(q.path, q.offset)
	if signature == nil {
		return nil, nil
	}
	information := protocol.SignatureInformation{Label: signature.Code, Documentation: documentation(assist.Doc{Text: signature.Text}, s.assistant.markdownSignatures)}
	for _, place := range signature.Params {
		parameter := protocol.ParameterInformation{Label: protocol.String(signature.Code[place[0]:place[1]])}
		if s.assistant.labelOffsets {
			parameter.Label = protocol.ParameterInformationLabelTuple{uint32(place[0]), uint32(place[1])}
		}
		information.Parameters = append(information.Parameters, parameter)
	}
	return &protocol.SignatureHelp{
		Signatures:      []protocol.SignatureInformation{information},
		ActiveParameter: protocol.NewNullable(uint32(signature.Active)),
	}, nil
}

// documentation is a bare string for a client that has not asked for Markdown.
func documentation(doc assist.Doc, markdown bool) protocol.InlayHintTooltip {
	content := renderDoc(doc, markdown)
	if markdown {
		return content
	}
	return protocol.String(content.Value)
}
