package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/analysis/workspace"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// The commands.
const (
	// CommandSpeculate tests one hypothesis about a property's quantifiers.
	CommandSpeculate = "numprove.speculate"
	// CommandDiff compares a script, or a file of them, with an earlier text of it.
	CommandDiff = "numprove.diff"
	// CommandFlow draws the money flow of a property's counterexample or witness.
	CommandFlow = "numprove.flow"
	// CommandAudit gives the report of a ledger's audit, and CommandOpenAudit has the user's browser show it.
	CommandAudit     = "numprove.audit"
	CommandOpenAudit = "numprove.openAudit"
	// CommandInfer has the editor create starter properties.
	CommandInfer = "numprove.infer"
	// CommandApply has the editor make a code action's edit, and CommandOpen has it show the file that one wrote.
	CommandApply = "numprove.apply"
	CommandOpen  = "numprove.open"
)

// argument has the fields of all the commands.
type argument struct {
	URI           uri.URI         `json:"uri"`
	Property      string          `json:"property"`
	Hypothesis    json.RawMessage `json:"hypothesis"`
	LoopThreshold *int            `json:"loopThreshold"`
	OldText       *string         `json:"oldText"`
	Edit          json.RawMessage `json:"edit"`
}

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	run := commands[params.Command]
	if run == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q", params.Command)
	}
	var given argument
	if len(params.Arguments) == 1 {
		if err := json.Unmarshal(params.Arguments[0], &given); err != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
		}
	}
	needed, has := "", true
	switch params.Command {
	case CommandSpeculate, CommandFlow:
		needed, has = " and a property", given.Property != ""
	case CommandApply:
		needed, has = " and an edit", given.Edit != nil
	case CommandDiff:
		needed, has = " and an oldText", given.OldText != nil
	}
	if given.URI == "" || !has {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes one object, with a uri%s", params.Command, needed)
	}
	defer close(s.startWork("Running " + params.Command))
	switch reply, err := run(s, ctx, s.workspace.Snapshot(pathOf(given.URI)), given); {
	case err == nil:
		text, err := json.Marshal(reply)
		return protocol.LSPAny(text), err
	case ctx.Err() != nil || errors.Is(err, workspace.ErrStale):
		return nil, err
	default:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
}

var commands = map[string]func(*server, context.Context, *workspace.Snapshot, argument) (any, error){
	CommandSpeculate: (*server).speculate, CommandDiff: (*server).compare, CommandFlow: (*server).drawFlow,
	CommandAudit: (*server).drawAudit, CommandOpenAudit: (*server).openAudit, CommandInfer: (*server).infer,
	CommandApply: (*server).apply, CommandOpen: (*server).open,
}

func (*server) speculate(ctx context.Context, snapshot *workspace.Snapshot, given argument) (any, error) {
	request, err := fix.ParseHypothesis(given.Hypothesis)
	if err != nil {
		return nil, err
	}
	request.LoopThreshold = cmp.Or(given.LoopThreshold, request.LoopThreshold)
	return snapshot.Speculate(ctx, given.Property, request)
}

func (*server) compare(ctx context.Context, snapshot *workspace.Snapshot, given argument) (any, error) {
	comparison, err := snapshot.Diff(ctx, *given.OldText)
	if err != nil {
		return nil, err
	}
	return map[string]string{"status": comparison.Label(), "summary": comparison.Summary(), "markdown": report.DiffMarkdown(comparison)}, nil
}

func (*server) drawFlow(ctx context.Context, snapshot *workspace.Snapshot, given argument) (any, error) {
	if snapshot.File == nil {
		return nil, fmt.Errorf("%s is not open", snapshot.Path)
	}
	verdict, err := snapshot.VerdictNamed(ctx, given.Property)
	if err != nil {
		return nil, err
	}
	return map[string]string{"status": verdict.Label(), "html": report.Flow(verdict)}, nil
}
