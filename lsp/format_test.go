package lsp_test

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/protocol"
)

func TestFormatting(t *testing.T) {
	c := openBoth(t, "{}", scriptText, propsText)
	for _, step := range []struct{ name, text, want string }{
		{props, "/* é😀 */prop  a:success\n\n\n   find b :fails", "/* é😀 */ prop a: success\n\nfind b: fails\n"},
		{props, "prop  a: 1 +", "prop  a: 1 +"},
		{script, "// no  script  yet  ", "// no  script  yet  "},
	} {
		c.SetText(step.name, step.text)
		edits, err := c.Server.Formatting(t.Context(), &protocol.DocumentFormattingParams{TextDocument: protocol.TextDocumentIdentifier{URI: c.URI(step.name)}})
		if err != nil {
			t.Fatal(err)
		}
		if c.Edit(step.name, edits...); c.Text(step.name) != step.want {
			t.Errorf("got %q, want %q", c.Text(step.name), step.want)
		}
	}
}

func TestFormatterClaimsPropertiesAlone(t *testing.T) {
	c := connect(t, nil)
	offer := c.Initialize(`{"capabilities": {"textDocument": {"formatting": {"dynamicRegistration": true}}}}`).Capabilities
	if offer.DocumentFormattingProvider != protocol.Boolean(false) {
		t.Errorf("claims every file: %v", offer.DocumentFormattingProvider)
	}
	got := c.Await("a registration", func(h lsptest.Heard) bool { return len(h.Registrations) > 0 }).Registrations[0]
	if got.Method != protocol.MethodTextDocumentFormatting || !strings.Contains(string(got.RegisterOptions), ".props") {
		t.Errorf("registered %s with %s", got.Method, got.RegisterOptions)
	}
}
