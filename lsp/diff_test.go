package lsp_test

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/lsp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

func TestDiffUsesUnsavedTextAndTheAssumptionsBeside(t *testing.T) {
	c := openBoth(t, "{}", scriptText, propsText)
	request := func(argument map[string]any) *protocol.ExecuteCommandParams {
		argument["uri"] = c.URI(script)
		encoded, err := protocol.Marshal(argument)
		if err != nil {
			t.Fatal(err)
		}
		return &protocol.ExecuteCommandParams{Command: lsp.CommandDiff, Arguments: []protocol.LSPAny{encoded}}
	}
	want := func(status, text string) {
		t.Helper()
		var reply map[string]string
		if _, err := c.Conn.Call(t.Context(), protocol.MethodWorkspaceExecuteCommand, request(map[string]any{"oldText": scriptText}), &reply); err != nil {
			t.Fatal(err)
		}
		if reply["status"] != status || !strings.Contains(reply["markdown"], text) {
			t.Errorf("got %v, want %s with %q", reply, status, text)
		}
	}
	want("equal", "on every input.")
	c.Settle(script, func() { c.SetText(script, strings.Replace(scriptText, "= $to", "= @shop", 1)) })
	want("different", "| After old | After new |")
	c.Settle(script, func() { c.SetText(script, scriptText+`set_tx_meta("$a|$b", 1)`) })
	want("different", `tx_meta("\$a\|\$b")`)
	c.Settle(script, func() { c.SetText(script, strings.Replace(scriptText, "= $to", "= @shop", 1)) })
	c.Settle(script, func() { c.SetText(props, "assume $to == @shop\n") })
	want("equal", "`$to == @shop`")

	for _, bad := range []map[string]any{{}, {"oldText": "send ["}} {
		wantCode(t, c, protocol.MethodWorkspaceExecuteCommand, request(bad), jsonrpc2.InvalidParams)
	}
}
