package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/numprove/numprove/analysis/report"
)

// CommandFlow draws the money flow of a property's counterexample or witness.
const CommandFlow = "numprove.flow"

func (s *server) flow(ctx context.Context, arguments []protocol.LSPAny) (protocol.LSPAny, error) {
	var argument struct {
		URI      uri.URI `json:"uri"`
		Property string  `json:"property"`
	}
	if err := readArgument(arguments, &argument); err != nil {
		return nil, err
	}
	if argument.URI == "" || argument.Property == "" {
		return nil, errors.New(CommandFlow + " takes one object, with a uri and a property")
	}
	snapshot := s.workspace.Snapshot(pathOf(argument.URI))
	if snapshot.File == nil {
		return nil, fmt.Errorf("%s is not open", pathOf(argument.URI))
	}
	verdict, err := snapshot.VerdictNamed(ctx, argument.Property)
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string]string{"status": verdict.Label(), "html": report.Flow(verdict)})
}
