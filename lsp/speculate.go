package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/workspace"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// CommandSpeculate tests one hypothesis about a property's quantifiers.
const CommandSpeculate = "numprove.speculate"

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	run := s.speculate
	switch params.Command {
	case CommandSpeculate:
	case CommandFlow:
		run = s.flow
	case CommandDiff:
		run = s.diff
	default:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q", params.Command)
	}
	defer close(s.startWork("Running " + params.Command))
	reply, err := run(ctx, params.Arguments)
	if err != nil && ctx.Err() == nil && !errors.Is(err, workspace.ErrStale) {
		err = jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return reply, err
}

func (s *server) speculate(ctx context.Context, arguments []protocol.LSPAny) (protocol.LSPAny, error) {
	var argument struct {
		URI           uri.URI         `json:"uri"`
		Property      string          `json:"property"`
		Hypothesis    json.RawMessage `json:"hypothesis"`
		LoopThreshold *int            `json:"loopThreshold"`
	}
	if err := readArgument(arguments, &argument); err != nil {
		return nil, err
	}
	if argument.URI == "" || argument.Property == "" {
		return nil, errors.New(CommandSpeculate + " takes one object, with a uri and a property")
	}
	request, err := fix.ParseHypothesis(argument.Hypothesis)
	if err != nil {
		return nil, err
	}
	request.LoopThreshold = cmp.Or(argument.LoopThreshold, request.LoopThreshold)
	reply, err := s.workspace.Snapshot(pathOf(argument.URI)).Speculate(ctx, argument.Property, request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(reply)
}
