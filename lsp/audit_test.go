package lsp_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/lsp"
	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const lending = `chart: {bank: {}, owed: {}}
transactions:
  LEND:
    script: send [USD 100] (source = @owed allowing unbounded overdraft destination = @bank)
`

func onFile(t *testing.T, c *lsptest.Client, command, name string) *protocol.ExecuteCommandParams {
	t.Helper()
	given, err := protocol.Marshal(map[string]any{"uri": c.URI(name)})
	if err != nil {
		t.Fatal(err)
	}
	return &protocol.ExecuteCommandParams{Command: command, Arguments: []protocol.LSPAny{given}}
}

func execute(t *testing.T, c *lsptest.Client, params *protocol.ExecuteCommandParams) (reply map[string]string) {
	t.Helper()
	if err := protocol.Call(t.Context(), c.Conn, protocol.MethodWorkspaceExecuteCommand, params, &reply); err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestAuditLensOpensTheReport(t *testing.T) {
	const ledger, other = "ledger.yaml", "other.yaml"
	c := connect(t, map[string]string{ledger: lending, other: "name: other\n"})
	c.Initialize(`{"capabilities": {` + createsFiles + `}}`)
	c.Open(ledger)
	c.SetText(ledger, strings.ReplaceAll(lending, "bank", "vault"))
	drawn := execute(t, c, onFile(t, c, lsp.CommandAudit, ledger))
	if !strings.HasSuffix(drawn["summary"], "guarantees, 0 warnings") || !strings.Contains(drawn["html"], ">@vault</text>") {
		t.Errorf("got %v", drawn)
	}
	wantLenses(t, c, ledger, "0 "+drawn["summary"], "0 Create properties")

	lenses, _ := c.Server.CodeLens(t.Context(), &protocol.CodeLensParams{TextDocument: protocol.TextDocumentIdentifier{URI: c.URI(ledger)}})
	clicked := lenses[0].Command
	path := uri.URI(execute(t, c, &protocol.ExecuteCommandParams{Command: clicked.Command, Arguments: clicked.Arguments})["uri"]).FsPath()
	defer os.Remove(path)
	if page, err := os.ReadFile(path); string(page) != drawn["html"] {
		t.Errorf("the file is not the report: %v", err)
	}
	c.Await("the report's path", func(heard lsptest.Heard) bool { return slices.Contains(heard.Messages, "numprove: see "+path) })

	c.SetText(ledger, strings.Replace(lending, "[USD 100]", "$missing", 1))
	wantLenses(t, c, ledger, "0 not audited: 1 error")
	c.Open(other)
	wantLenses(t, c, other)
	for _, command := range []string{lsp.CommandAudit, lsp.CommandOpenAudit, lsp.CommandInfer} {
		for _, name := range []string{other, "closed.num"} {
			wantCode(t, c, protocol.MethodWorkspaceExecuteCommand, onFile(t, c, command, name), jsonrpc2.InvalidParams)
		}
	}
}

func TestAuditLensDoesNotWaitForAClientThatRefreshes(t *testing.T) {
	c := connect(t, map[string]string{script: scriptText, props: endless()})
	c.Initialize(`{"capabilities": {"workspace": {"codeLens": {"refreshSupport": true}}}, "initializationOptions": {"timeout": "1h"}}`)
	c.Open(script)
	wantLenses(t, c, script, "0 Auditing…")
}
