package lsp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/protocol"
)

const (
	createsFiles  = `"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]}}`
	resolvesEdits = `, "textDocument": {"codeAction": {` + lsptest.TakesActions + `, "resolveSupport": {"properties": ["edit"]}}}`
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

func wantOpens(t *testing.T, c *lsptest.Client, action *protocol.CodeAction, name string) {
	t.Helper()
	execute(t, c, &protocol.ExecuteCommandParams{Command: action.Command.Command, Arguments: action.Command.Arguments})
	c.Await("the path of "+name, func(heard lsptest.Heard) bool {
		return slices.Contains(heard.Messages, "numprove: see "+c.URI(name).FsPath())
	})
}

func TestCreatePropertiesFillsABlankFile(t *testing.T) {
	c := openBoth(t, "{}", scriptText, " \n")
	action := createProperties(c)
	if action == nil {
		t.Fatal("not offered")
	}
	if c.Edit(props, action.Edit.Changes[c.URI(props)]...); !strings.Contains(c.Text(props), "prop ") {
		t.Errorf("wrote %q", c.Text(props))
	}
	wantOpens(t, c, action, props)
}

func savedTest(c *lsptest.Client) *protocol.CodeAction {
	for _, action := range c.Actions(props, "debited") {
		if strings.HasPrefix(action.Title, "Save as a test") {
			return &action
		}
	}
	return nil
}

func TestSaveAsATestOpensItsFileAndAddsNoDuplicate(t *testing.T) {
	const specs = script + ".specs.json"
	c := openBoth(t, `{"capabilities": {`+createsFiles+`, "window": {"showDocument": {"support": true}}}}`, scriptText, propsText)
	action := savedTest(c)
	execute(t, c, &protocol.ExecuteCommandParams{Command: action.Command.Command, Arguments: action.Command.Arguments})
	if shown := c.Heard().Shown; !slices.Equal(shown, []string{specs}) {
		t.Errorf("opened %q", shown)
	}
	c.OpenWith(specs, action.Edit.DocumentChanges[1].(*protocol.TextDocumentEdit).Edits[0].(*protocol.TextEdit).NewText)
	if again := savedTest(c); again.Edit != nil || !strings.Contains(again.Disabled.Reason, "has this input") {
		t.Errorf("the same case is offered again: %+v", again)
	}
}

func TestActionsFitTheClient(t *testing.T) {
	const cannotCreate = `{"capabilities": {"workspace": {"workspaceEdit": {"documentChanges": true}}`
	if action := savedTest(openBoth(t, cannotCreate+`}}`, scriptText, propsText)); action.Edit != nil || action.Disabled.Reason == "" {
		t.Errorf("a client that cannot create files got %+v", action)
	}
	if action := savedTest(openBoth(t, cannotCreate+resolvesEdits+`}}`, scriptText, propsText)); action != nil {
		t.Errorf("a client that cannot disable actions got %+v", action)
	}

	c := openBoth(t, `{"capabilities": {"textDocument": {"codeAction": {}}}}`, scriptText, propsText)
	var commands []protocol.Command
	params := &protocol.CodeActionParams{TextDocument: protocol.TextDocumentIdentifier{URI: c.URI(props)}, Range: c.Find(props, "debited")}
	if err := protocol.Call(t.Context(), c.Conn, protocol.MethodTextDocumentCodeAction, params, &commands); err != nil || len(commands) == 0 {
		t.Fatalf("got %v, %v", commands, err)
	}
	execute(t, c, &protocol.ExecuteCommandParams{Command: commands[0].Command, Arguments: commands[0].Arguments})
	if edits := c.Heard().Edits; len(edits) != 1 || !strings.Contains(edits[0], "newText") {
		t.Errorf("a client that takes only commands was asked for %q", edits)
	}
}
