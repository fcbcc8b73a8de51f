package lsp_test

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/protocol"
)

const (
	createsFiles  = `"workspace": {"workspaceEdit": {"documentChanges": true}}`
	resolvesEdits = `, "textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}`
)

func createProperties(c *lsptest.Client) *protocol.CodeAction {
	for _, action := range c.Actions(script, "send") {
		if action.Title == "Create properties" {
			return &action
		}
	}
	return nil
}

func TestCreateProperties(t *testing.T) {
	for _, more := range []string{"", resolvesEdits} {
		c := connect(t, map[string]string{script: "send [USD 1] (source = @a destination = @b)\n"})
		c.Initialize(`{"capabilities": {` + createsFiles + more + `}}`)
		c.Settle(script, func() { c.Open(script) })
		c.Settle(script, func() { c.SetText(script, "send [USD 7] (source = @a destination = @b)\n") })
		action := createProperties(c)
		if action == nil || (action.Edit == nil) != (more == resolvesEdits) {
			t.Fatalf("got %+v", action)
		}
		action, err := c.Server.CodeActionResolve(t.Context(), action)
		if err != nil {
			t.Fatal(err)
		}
		changes := action.Edit.DocumentChanges
		text := changes[1].(*protocol.TextDocumentEdit).Edits[0].(*protocol.TextEdit).NewText
		if changes[0].(*protocol.CreateFile).URI != c.URI(script+".props") || !strings.Contains(text, "success <=> before(@a) >= 7") {
			t.Errorf("got %+v with\n%s", changes[0], text)
		}
		c.Settle(script, func() { c.SetText(script, "send [") })
		if createProperties(c) != nil {
			t.Error("offered for a script with errors")
		}
	}
}

func TestCreatePropertiesLeavesAnExistingFile(t *testing.T) {
	if createProperties(openBoth(t, `{"capabilities": {`+createsFiles+resolvesEdits+`}}`, scriptText, propsText)) != nil {
		t.Error("offered for a script that has properties")
	}
}
