package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/protocol"
)

var codeFiles = map[string]string{
	"pay.ts": strings.ReplaceAll(`// é😀
const PAY = `+"`"+`
vars { account $to }
/* 😀 */ send [COIN ${order.cents}] (source = @users:${id}:main destination = $to)
`+"`"+`;
const TIP = "/* \u00e9😀 */\tsend [COIN " + cents + "] (source = @wor" + "ld destination = @tips)";
`, "\n", "\r\n"),
	"pay.ts.props": "for PAY { prop p: $order_cents >= 0 or $to == $to }\n",
	"all.props":    "script X = \"pay.ts#TIP\"\n",
	"plain.ts":     "export const total = 1;\n",
}

func withCode(t *testing.T) *lsptest.Client {
	c := connect(t, codeFiles)
	c.Initialize(capableClient)
	return c
}

func completionsAt(t *testing.T, c *lsptest.Client, at protocol.TextDocumentPositionParams) (labels []string) {
	items, _ := must(c.Server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at})).(protocol.CompletionItemSlice)
	for _, item := range items {
		labels = append(labels, item.Label)
	}
	return labels
}

// definitionsAt gives each as its line and text.
func definitionsAt(t *testing.T, c *lsptest.Client, at protocol.TextDocumentPositionParams) (places []string) {
	found, _ := must(c.Server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at})).(protocol.LocationSlice)
	for _, place := range found {
		places = append(places, fmt.Sprintf("%s:%d %s", c.Name(place.URI), place.Range.Start.Line+1, c.Excerpt(c.Name(place.URI), place.Range)))
	}
	return places
}

func TestNothingIsOfferedOutsideAScript(t *testing.T) {
	c := withCode(t)
	for _, place := range [][2]string{
		{"pay.ts", "‸// é"}, {"pay.ts", "const P‸AY"}, {"pay.ts", "${order.‸cents}"}, {"pay.ts", "${i‸d}"},
		{"pay.ts", "+ ‸cents +"}, {"pay.ts", "+ cents‸ +"}, {"pay.ts", `" ‸+ "ld`}, {"plain.ts", "to‸tal"},
	} {
		at := point(t, c, place[0], place[1])
		hover := must(c.Server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: at}))
		renamable := must(c.Server.PrepareRename(t.Context(), &protocol.PrepareRenameParams{TextDocumentPositionParams: at}))
		actions := must(c.Server.CodeAction(t.Context(), &protocol.CodeActionParams{TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position}}))
		symbols := must(c.Server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: at.TextDocument}))
		if got := fmt.Sprint(hover, renamable, actions, symbols, completionsAt(t, c, at), definitionsAt(t, c, at)); got != "<nil> <nil> [] [] [] []" {
			t.Errorf("%s: %s", place, got)
		}
	}
}

func TestAScriptInCodeIsNavigated(t *testing.T) {
	c := withCode(t)
	for _, test := range [][3]string{
		{"pay.ts", "= $t‸o)", "pay.ts:3 $to"},
		{"pay.ts", "‸${order", ""},
		{"pay.ts.props", "for P‸AY", "pay.ts:2 PAY"},
		{"pay.ts.props", "$or‸der_cents", "pay.ts:4 ${order.cents}"},
		{"all.props", "pay.t‸s#", "pay.ts:6 TIP"},
	} {
		if got := strings.Join(definitionsAt(t, c, point(t, c, test[0], test[1])), ", "); got != test[2] {
			t.Errorf("%s leads to %q, want %q", test[1], got, test[2])
		}
	}
	if got := completionsAt(t, c, point(t, c, "pay.ts", "= $‸to)")); !slices.Equal(got, []string{"$to"}) {
		t.Errorf("a script is offered %v", got)
	}
	if got := completionsAt(t, c, point(t, c, "pay.ts", "${id}:ma‸in")); got != nil {
		t.Errorf("a hole would be overwritten by %v", got)
	}
	if got := completionsAt(t, c, point(t, c, "pay.ts.props", "or $‸to")); !slices.Contains(got, "$order_cents") {
		t.Errorf("properties are offered %v", got)
	}
	edit := must(c.Server.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: point(t, c, "pay.ts", "= $t‸o)"), NewName: "shop"}))
	for _, name := range []string{"pay.ts", "pay.ts.props"} {
		c.Edit(name, edit.Changes[c.URI(name)]...)
		if diff := cmp.Diff(strings.ReplaceAll(codeFiles[name], "$to", "$shop"), c.Text(name)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTokensCoverAScriptsOwnCharacters(t *testing.T) {
	c := withCode(t)
	var got []string
	var at protocol.Position
	tokens := must(c.Server.SemanticTokensFull(t.Context(), &protocol.SemanticTokensParams{TextDocument: point(t, c, "pay.ts", "").TextDocument}))
	for token := range slices.Chunk(tokens.Data, 5) {
		if token[0] > 0 {
			at.Character = 0
		}
		at.Line, at.Character = at.Line+token[0], at.Character+token[1]
		got = append(got, c.Excerpt("pay.ts", protocol.Range{Start: at, End: protocol.Position{Line: at.Line, Character: at.Character + token[2]}}))
	}
	const want = `vars|account|$to|/* 😀 */|send|COIN|source|@users:|:main|destination|$to|/* \u00e9😀 */|send|COIN|source|@wor|ld|destination|@tips`
	if diff := cmp.Diff(want, strings.Join(got, "|")); diff != "" {
		t.Error(diff)
	}
}

func TestCodeIsHeardOfOnlyWhileItHasAScript(t *testing.T) {
	c := withCode(t)
	c.Open("plain.ts")
	c.SetText("plain.ts", "// We send [it] (source = here).\n")
	c.Settle("all.props", func() { c.Open("all.props") })
	for _, status := range c.Heard().Statuses {
		if status.URI == c.URI("plain.ts") {
			t.Errorf("heard %+v", status)
		}
	}
	c.Settle("plain.ts", func() { c.SetText("plain.ts", "x = `send $m (source = @a destination = @b)`") })
	if c.Diagnostics()["plain.ts"] == nil {
		t.Error("a new script is not checked")
	}
	c.Settle("plain.ts", func() { c.SetText("plain.ts", codeFiles["plain.ts"]) })
	if left := c.Diagnostics()["plain.ts"]; left != nil {
		t.Errorf("%v outlives its script", left)
	}
}

func TestASquiggleOnAHoleHasItsFixes(t *testing.T) {
	c := withCode(t)
	var at protocol.TextDocumentPositionParams
	c.Settle("pay.ts", func() { at = point(t, c, "pay.ts", "${i‸d}") })
	actions := must(c.Server.CodeAction(t.Context(), &protocol.CodeActionParams{
		TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position},
		Context: protocol.CodeActionContext{Diagnostics: c.Diagnostics()["pay.ts"]},
	}))
	if len(actions) != 1 || !strings.Contains(actions[0].(*protocol.CodeAction).Title, "spliced-value") {
		t.Errorf("got %+v", actions)
	}
}

func TestLensesInCodeAreAtItsFirstScript(t *testing.T) {
	c := withCode(t)
	lensesOf := func(name string) []protocol.CodeLens {
		return must(c.Server.CodeLens(t.Context(), &protocol.CodeLensParams{TextDocument: point(t, c, name, "").TextDocument}))
	}
	if got := lensesOf("pay.ts"); len(got) != 1 || c.Excerpt("pay.ts", got[0].Range) != "PAY" {
		t.Errorf("got %+v", got)
	}
	if got := lensesOf("plain.ts"); len(got) > 0 {
		t.Errorf("code with no script has %+v", got)
	}
}
