package lsp

import (
	"context"
	"encoding/json"
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/numprove/numprove/analysis/report"
)

// CommandDiff compares a script with an older text of it.
const CommandDiff = "numprove.diff"

func (s *server) diff(ctx context.Context, arguments []protocol.LSPAny) (protocol.LSPAny, error) {
	var argument struct {
		URI     uri.URI `json:"uri"`
		OldText *string `json:"oldText"`
	}
	if err := readArgument(arguments, &argument); err != nil {
		return nil, err
	}
	if argument.URI == "" || argument.OldText == nil {
		return nil, errors.New(CommandDiff + " takes one object, with a uri and an oldText")
	}
	comparison, err := s.workspace.Snapshot(pathOf(argument.URI)).Diff(ctx, *argument.OldText)
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string]string{
		"status": comparison.Label(), "summary": comparison.Summary(), "markdown": report.ComparisonMarkdown(comparison),
	})
}
