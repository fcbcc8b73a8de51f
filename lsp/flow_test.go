package lsp_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/lsp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func TestFlowDrawsTheUnsavedText(t *testing.T) {
	c := openBoth(t, "{}", scriptText, propsText)
	request := func(file, property string) *protocol.ExecuteCommandParams {
		encoded, err := protocol.Marshal(map[string]any{"uri": c.URI(file), "property": property})
		if err != nil {
			t.Fatal(err)
		}
		return &protocol.ExecuteCommandParams{Command: lsp.CommandFlow, Arguments: []protocol.LSPAny{encoded}}
	}
	want := func(file, property, status, text string) {
		t.Helper()
		var reply map[string]string
		if _, err := c.Conn.Call(t.Context(), protocol.MethodWorkspaceExecuteCommand, request(file, property), &reply); err != nil {
			t.Fatal(err)
		}
		page := reply["html"]
		if reply["status"] != status || !strings.Contains(page, text) || strings.Contains(page, "<svg") != (status == "counterexample") {
			t.Errorf("got %v, want %s with %q", reply, status, text)
		}
	}
	want(props, "debited", "counterexample", ">$from = $to<")
	want(props, "paid", "valid", "holds on every input")
	c.SetText(script, strings.Replace(scriptText, "100", "99", 1))
	want(script, "paid", "counterexample", ">USD/2 99<")

	for _, bad := range [][2]string{{props, ""}, {props, "missing"}, {"closed.props", "paid"}} {
		wantCode(t, c, protocol.MethodWorkspaceExecuteCommand, request(bad[0], bad[1]), jsonrpc2.InvalidParams)
	}
}

func TestStatusNamesTheVersionsThatItRestsOn(t *testing.T) {
	c := openBoth(t, "{}", scriptText, propsText)
	status := c.Settle(props, func() { c.SetText(script, scriptText+"\n") })
	if diff := cmp.Diff(map[uri.URI]*int32{c.URI(props): new(int32(1)), c.URI(script): new(int32(2))}, status.Versions); diff != "" {
		t.Error(diff)
	}
	if got := status.Results[0].Message; !strings.Contains(got, "holds on every input") {
		t.Errorf("the message of paid is %q", got)
	}
}
