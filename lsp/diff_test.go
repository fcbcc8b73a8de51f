package lsp_test

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/lsp"
	"github.com/numprove/numprove/lsp/lsptest"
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

func TestDiffListsTheTemplatesOfASchema(t *testing.T) {
	const old = `chart: { escrow: {}, shop: {} }
transactions:
  "<b>": { script: "send [USD 1] (source = @shop destination = @escrow)" }
  RELEASE: { script: "send [USD 5] (source = @escrow destination = @shop)" }
`
	changed := strings.Replace(old, "= @escrow dest", "= @escrow allowing unbounded overdraft dest", 1)
	c := connect(t, map[string]string{"ledger.yaml": old})
	c.Initialize("{}")
	c.Settle("ledger.yaml", func() { c.OpenWith("ledger.yaml", changed+"  BROKEN: { script: send }\n") })
	want := func(status string, texts ...string) {
		t.Helper()
		reply := compare(t, c, "ledger.yaml", old)
		for _, text := range texts {
			if reply["status"] != status || !strings.Contains(reply["markdown"], text) {
				t.Errorf("got %v, want %s with %q", reply, status, text)
			}
		}
	}
	want("error", "ledger.yaml:5:", "### `RELEASE`: different", "### `BROKEN`: added")
	c.Settle("ledger.yaml", func() { c.SetText("ledger.yaml", changed) })
	want("different", "### `escrow_not_negative`: guarantee lost", "**Step 1:** `RELEASE`", "**Equal, unchanged:** `<b>`")
}

func TestDiffPairsAScriptThatIsNamedAfterItsFile(t *testing.T) {
	const code = "post(`send [USD 1] (source = @shop destination = @escrow)`)\n"
	c := connect(t, map[string]string{"pay.ts": code})
	c.Initialize("{}")
	c.Settle("pay.ts", func() { c.OpenWith("pay.ts", code) })
	if reply := compare(t, c, "pay.ts", code); reply["status"] != "equal" || !strings.Contains(reply["markdown"], "`pay`") {
		t.Errorf("got %v", reply)
	}
}

func compare(t *testing.T, c *lsptest.Client, name, old string) (reply map[string]string) {
	t.Helper()
	encoded, err := protocol.Marshal(map[string]any{"uri": c.URI(name), "oldText": old})
	if err != nil {
		t.Fatal(err)
	}
	request := &protocol.ExecuteCommandParams{Command: lsp.CommandDiff, Arguments: []protocol.LSPAny{encoded}}
	if _, err := c.Conn.Call(t.Context(), protocol.MethodWorkspaceExecuteCommand, request, &reply); err != nil {
		t.Fatal(err)
	}
	return reply
}
