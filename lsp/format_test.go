package lsp_test

import (
	"testing"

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
