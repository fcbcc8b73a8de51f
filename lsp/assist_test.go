package lsp_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/protocol"
)

const capableClient = `{"capabilities": {"textDocument": {
	"completion": {"completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"]}},
	"rename": {"prepareSupport": true}, "documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}}`

var namedFiles = map[string]string{
	"pay.num": `vars {
  // Who pays 😀
  account $payer
  string $id
  monetary $amount
  monetary $held = balance($payer, USD/2)
}
/* é😀 */ send $amount (source = $payer destination = @users:$id:wallet)
`,
	"pay.num.props": `let got = received(@users:$id:wallet)
fn cap(int, account): int
prop paid: /* é😀 */ success => got == $amount
prop calm: forall a in accounts: fails => delta(a) == 0 by { assert fails => sent(a) == 0 }
prop flat: sum(a in accounts: delta(a)) == 0 or cap(1, $payer) > got
`,
	"ledger.yaml": `transactions:
  HOLD:
    script: |
      vars { monetary $amount string $order account $buyer }
      /* 😀 */ send $amount (source = $buyer destination = @escrow:$order)
  BACK:
    script: "vars { monetary $amount\n account $seller }\n send $amount (source = @world destination = $seller)"
`,
	"ledger.yaml.props": `assume $amount >= 0
for HOLD { prop held: success => sent($buyer) >= 0 }
for BACK { prop back: success => received($seller) >= 0 }
scenario trip {
  vars { string $ref }
  run HOLD as first with $order = $ref
  run BACK with $seller = first.$buyer
  prop both: first.success => received(@escrow:first.$order) >= 0 or $buyer == @world
}
`,
	"other.props": "script PAY = \"pay.num\"\nfor PAY { prop p: $id == $id }\n",
}

// point opens a file, and gives the place marked "‸" in an excerpt.
func point(t *testing.T, c *lsptest.Client, name, excerpt string) protocol.TextDocumentPositionParams {
	t.Helper()
	c.Open(name)
	before, after, _ := strings.Cut(excerpt, "‸")
	position := c.Find(name, before+after).Start
	whole := c.Text(name)
	if before != "" {
		position = c.Find(name, whole[:strings.Index(whole, before+after)]+before).End
	}
	return protocol.TextDocumentPositionParams{TextDocument: protocol.TextDocumentIdentifier{URI: c.URI(name)}, Position: position}
}

func withNames(t *testing.T, changed map[string]string) *lsptest.Client {
	files := maps.Clone(namedFiles)
	maps.Copy(files, changed)
	c := connect(t, files)
	c.Initialize(capableClient)
	return c
}

// halfTyped adds text, with its "‸", to the end of a file.
func halfTyped(t *testing.T, name, text string) (*lsptest.Client, protocol.TextDocumentPositionParams) {
	base := namedFiles[name]
	if strings.HasPrefix(text, "vars") {
		base = ""
	}
	c := withNames(t, map[string]string{name: base + strings.Replace(text, "‸", "", 1)})
	return c, point(t, c, name, base+text)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCompletion(t *testing.T) {
	for _, test := range []struct{ file, text, has, lacks string }{
		{"pay.num.props", "pr‸", "prop assume scenario and", "sent run"},
		{"pay.num.props", "prop p: ‸", "sent got cap $payer @users:$id:wallet USD/2 forall", "prop a balance"},
		{"pay.num.props", "prop p: success ‸", "and by", "prop sent"},
		{"pay.num.props", "prop p: fails(‸", "missing_funds other", "sent"},
		{"pay.num.props", "prop p: /* 😀 */ sent($‸", "$payer $held", "sent"},
		{"pay.num.props", "prop p: sent(@us‸", "@users:$id:wallet @world", "@us $payer"},
		{"pay.num.props", "prop p: sent(@users:$‸", "$id", "@world"},
		{"pay.num.props", "prop p: forall who in accounts: sent(‸\nprop q: true", "who", "a"},
		{"pay.num.props", "prop p: forall who in ints: #![trigger cap(who, @world)] ‸", "who", "and"},
		{"pay.num.props", "prop p: sum(who in accounts: 1) > ‸", "got", "who"},
		{"pay.num.props", "prop p: forall who in ‸", "accounts ints", "sent"},
		{"pay.num.props", "prop p: true by { ‸", "assert", "prop"},
		{"pay.num.props", "fn f(‸", "int bool", "sent"},
		{"pay.num.props", "// se‸", "", "prop sent"},
		{"pay.num.props", `prop p: has_tx_meta("a‸`, "", "and sent"},
		{"ledger.yaml.props", "for ‸", "HOLD BACK", "prop"},
		{"ledger.yaml.props", "for BACK { prop p: ‸ }", "$seller", "$buyer first @escrow:$order"},
		{"ledger.yaml.props", "scenario s {\n ‸\n}", "run vars prop", "for"},
		{"ledger.yaml.props", "scenario s { run HOLD as one run BACK prop p: ‸", "one BACK $seller", "first"},
		{"ledger.yaml.props", "scenario s { run HOLD as one run BACK prop p: one.‸ }", "success $buyer", "$seller min"},
		{"ledger.yaml.props", "scenario s { run HOLD run BACK with $‸ }", "$seller", "$buyer"},
		{"ledger.yaml.props", "invariant i: ‸", "balance sum", "sent $amount"},
		{"ledger.yaml.props", "invariant i: forall $loan in ‸", "ids", "accounts"},
		{"ledger.yaml.props", "invariant i: forall $loan in ids: balance(@escrow:$‸", "$loan", "$amount"},
		{"ledger.yaml.props", "invariant i ‸", "except", "and"},
		{"ledger.yaml.props", "invariant i except HOLD, ‸", "BACK", "balance"},
		{"ledger.yaml.props", "for HOLD, ‸", "BACK", "sent"},
		{"ledger.yaml.props", "for HOLD { let x = 1 } for BACK { let y = 1 } for HOLD, BACK { prop p: ‸ }", "x y $amount if meta", "first"},
		{"ledger.yaml.props", "scenario s from ‸", "empty", "sent"},
		{"ledger.yaml.props", "scenario s { run any of HOLD, ‸ }", "BACK", "$amount"},
		{"ledger.yaml.props", "scenario s { run any of HOLD up to 2 times ‸ }", "sharing", "as"},
		{"ledger.yaml.props", "scenario s { run BACK run any of HOLD up to 2 times sharing $amount, ‸ }", "$order", "$seller"},
		{"ledger.yaml.props", "scenario s { run any of HOLD up to 2 times sharing $order prop p: ‸ }", "$order", "$buyer"},
		{"pay.num.props", "prop p: if success ‸", "then and", "else"},
		{"pay.num.props", "prop p: if success then 1 ‸", "else", "then"},
		{"pay.num", "vars { mon‸", "monetary account", "send"},
		{"pay.num", "vars { account $a monetary $b = ‸ \n account $c }", "$a balance meta", "$b $c set_tx_meta"},
		{"pay.num", "se‸", "send save set_tx_meta", "balance"},
		{"pay.num", "send [‸", "USD/2", "send"},
		{"pay.num", "send $amount (‸", "source", "$payer"},
		{"pay.num", "send $amount (source = ‸", "$payer @world @users:$id:wallet max", "send"},
		{"pay.num", "send $amount (source = @a ‸", "destination", "kept"},
		{"pay.num", "send $amount (source = @a destination = { remaining ‸", "to kept", "from"},
		{"ledger.yaml", "  NEW:\n    script: |\n      vars { account $fresh }\n      save [A 1] from $‸\n", "$fresh", "$buyer"},
		{"ledger.yaml", "  NEW:\n    script: |\n      vars { account $fresh }\n      ‸\n", "send", "$buyer"},
		{"ledger.yaml", "chart: ‸", "", "send"},
	} {
		c, at := halfTyped(t, test.file, test.text)
		var labels []string
		items, _ := must(c.Server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at})).(protocol.CompletionItemSlice)
		for _, item := range items {
			labels = append(labels, item.Label)
		}
		offered := func(label string) bool { return slices.Contains(labels, label) }
		if len(slices.DeleteFunc(strings.Fields(test.has), offered)) > 0 || slices.ContainsFunc(strings.Fields(test.lacks), offered) {
			t.Errorf("%q: got %v, want %q without %q", test.text, labels, test.has, test.lacks)
		}
	}
}

func TestSnippetsAreOnlyForClientsThatTakeThem(t *testing.T) {
	for params, want := range map[string]string{capableClient: "moved(${1:from}, ${2:to})", "{}": "moved"} {
		c := openBoth(t, params, scriptText, "prop p: /* 😀 */ mov")
		at := point(t, c, props, "mov‸")
		items := must(c.Server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at})).(protocol.CompletionItemSlice)
		item := items[slices.IndexFunc(items, func(i protocol.CompletionItem) bool { return i.Label == "moved" })]
		edit := item.TextEdit.(*protocol.TextEdit)
		if edit.NewText != want || c.Excerpt(props, edit.Range) != "mov" || !strings.Contains(fmt.Sprint(item.Documentation), "from one account to another") {
			t.Errorf("got %+v with %v", edit, item.Documentation)
		}
	}
}

func TestSignatureHelp(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"pay.num.props", "prop p: moved(scoped(@a, \",\"), ‸", "moved(from, to, asset?): int / to"},
		{"pay.num.props", "prop p: cap(min(1, 2), (‸", "cap(int, account): int / account"},
		{"pay.num.props", "prop p: min(1, 2, 3, 4, ‸)", "min(number, number, ...): number / ..."},
		{"pay.num.props", "prop p: sent(@a\nprop q: ‸", ""},
		{"pay.num", "set_account_meta(@a, ‸", "set_account_meta(account, string, any) / string"},
		{"pay.num", "send $amount (‸", ""},
	} {
		c, at := halfTyped(t, test.file, test.text)
		got := ""
		if help := must(c.Server.SignatureHelp(t.Context(), &protocol.SignatureHelpParams{TextDocumentPositionParams: at})); help != nil && len(help.Signatures) > 0 {
			active, _ := help.ActiveParameter.Get()
			got = fmt.Sprint(help.Signatures[0].Label, " / ", help.Signatures[0].Parameters[active].Label)
		}
		if got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestHoverDocsFollowTheVerdict(t *testing.T) {
	c := withNames(t, nil)
	c.Open("pay.num")
	c.Settle("pay.num.props", func() { c.Open("pay.num.props") })
	for _, test := range [][3]string{
		{"pay.num.props", "success", "```\nsuccess: bool\n```\n\nThe run commits."},
		{"pay.num.props", "got ==", "```\nlet got = received(@users:$id:wallet)\n```"},
		{"pay.num.props", "cap(1", "cap(int, account): int\n```\n\nA function known only through assumptions."},
		{"pay.num.props", "$payer", "// Who pays 😀\naccount $payer\n```\n\nGiven by the caller."},
	} {
		verdict, docs, _ := strings.Cut(c.Hover(test[0], test[1]), "\n\n---\n\n")
		if !strings.Contains(verdict, "holds on every input") || !strings.HasSuffix(docs, test[2]) {
			t.Errorf("%s: got %q, then %q", test[1], verdict, docs)
		}
	}
	if got := c.Hover("pay.num", "balance"); !strings.Contains(got, "balance(account, asset): monetary") {
		t.Errorf("got %q", got)
	}
}

func TestDefinitionAndReferences(t *testing.T) {
	c := withNames(t, nil)
	describe := func(locations []protocol.Location) string {
		var places []string
		for _, l := range locations {
			places = append(places, fmt.Sprintf("%s:%d:%s", c.Name(l.URI), l.Range.Start.Line+1, c.Excerpt(c.Name(l.URI), l.Range)))
		}
		return strings.Join(places, " ")
	}
	for _, test := range [][4]string{
		{"pay.num.props", "$i‸d", "pay.num:4:$id", "pay.num:8:$id pay.num.props:1:$id other.props:2:$id other.props:2:$id"},
		{"pay.num.props", "sent(‸a)", "pay.num.props:4:a", "pay.num.props:4:a pay.num.props:4:a"},
		{"ledger.yaml.props", "run ‸BACK", "ledger.yaml:6:BACK", "ledger.yaml.props:3:BACK ledger.yaml.props:7:BACK"},
		{"ledger.yaml.props", "‸$amount", "ledger.yaml:4:$amount ledger.yaml:7:$amount", "ledger.yaml:5:$amount ledger.yaml:7:$amount ledger.yaml.props:1:$amount"},
	} {
		at := point(t, c, test[0], test[1])
		definitions, _ := must(c.Server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at})).(protocol.LocationSlice)
		references := must(c.Server.References(t.Context(), &protocol.ReferenceParams{TextDocumentPositionParams: at}))
		if describe(definitions) != test[2] || describe(references) != test[3] {
			t.Errorf("%s: defined at %s, used at %s", test[1], describe(definitions), describe(references))
		}
	}
}

func TestRename(t *testing.T) {
	for _, test := range []struct {
		file, at, name string
		// replaced has each old and new text, in all the files.
		replaced []string
	}{
		{"pay.num", "users:$‸id", "$user", []string{"$id", "$user"}},
		{"pay.num.props", "== $am‸ount", "total", nil},
		{"pay.num.props", "‸got ==", "net", []string{"got", "net"}},
		{"pay.num.props", "‸cap(1", "limit", []string{"cap", "limit"}},
		{"pay.num.props", "forall ‸a", "b", []string{"forall a", "forall b", "delta(a) ==", "delta(b) ==", "sent(a)", "sent(b)"}},
		{"ledger.yaml", "escrow:$‸order", "o", []string{"$order", "$o"}},
		{"ledger.yaml.props", "sent($‸buyer", "client", []string{"$buyer", "$client"}},
		{"ledger.yaml.props", "with $‸seller", "shop", []string{"$seller", "$shop"}},
		{"ledger.yaml.props", "escrow:‸first", "one", []string{"first", "one"}},
		{"ledger.yaml.props", "= $‸ref", "order", []string{"$ref", "$order"}},
		{"other.props", "for ‸PAY", "SPEND", []string{"PAY", "SPEND"}},
	} {
		c := withNames(t, nil)
		at := point(t, c, test.file, test.at)
		prepared := must(c.Server.PrepareRename(t.Context(), &protocol.PrepareRenameParams{TextDocumentPositionParams: at})).(*protocol.PrepareRenamePlaceholder)
		if text := c.Excerpt(test.file, prepared.Range); text != prepared.Placeholder || strings.Contains(text, "$") {
			t.Errorf("%s: prepared %+v", test.at, prepared)
		}
		for document, edits := range must(c.Server.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: at, NewName: test.name})).Changes {
			c.Open(c.Name(document))
			c.Edit(c.Name(document), edits...)
		}
		for name, text := range namedFiles {
			if test.replaced == nil && strings.HasPrefix(name, "pay") {
				text = strings.ReplaceAll(text, "$amount", "$total")
			}
			if diff := cmp.Diff(strings.NewReplacer(test.replaced...).Replace(text), c.Text(name)); diff != "" {
				t.Errorf("%s: %s", test.at, diff)
			}
		}
	}
}

func TestRenameIsRefused(t *testing.T) {
	c := withNames(t, nil)
	for _, test := range [][4]string{
		{"pay.num", "$‸id", "Id", "not a valid name"},
		{"pay.num", "$‸id", "", "not a valid name"},
		{"pay.num", "$‸id", "payer", "already declared"},
		{"pay.num", "‸balance", "b", "part of the language"},
		{"pay.num", "‸send", "b", "no declared name"},
		{"pay.num.props", "‸got", "forall", "not a valid name"},
		{"pay.num.props", "‸got", "x = 1 let y", "not a valid name"},
		{"pay.num.props", "‸got", "paid", "already declared"},
		{"pay.num.props", "‸cap", "sent", "not a valid name"},
		{"ledger.yaml", "$‸amount", "total", "HOLD and BACK share `$amount`"},
		{"ledger.yaml", "$‸buyer", "ref", "would change what"},
		{"ledger.yaml.props", "as ‸first", "run", "not read as a name"},
		{"ledger.yaml.props", "for ‸HOLD", "KEEP", "callers"},
	} {
		_, err := c.Server.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: point(t, c, test[0], test[1]), NewName: test[2]})
		if err == nil || !strings.Contains(err.Error(), test[3]) {
			t.Errorf("%s to %q: got %v, want %q", test[1], test[2], err, test[3])
		}
	}
	c, at := halfTyped(t, "pay.num.props", "prop p: forall ‸n in ints: n > got")
	if _, err := c.Server.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: at, NewName: "got"}); err == nil {
		t.Error("a bound variable captured a let")
	}
}

func TestDocumentSymbols(t *testing.T) {
	var describe func([]protocol.DocumentSymbol) string
	describe = func(symbols []protocol.DocumentSymbol) string {
		var names []string
		for _, symbol := range symbols {
			if names = append(names, symbol.Name); len(symbol.Children) > 0 {
				names[len(names)-1] += " {" + describe(symbol.Children) + "}"
			}
		}
		return strings.Join(names, ", ")
	}
	c := withNames(t, nil)
	for name, want := range map[string]string{
		"pay.num":           "$payer, $id, $amount, $held, send $amount",
		"pay.num.props":     "got, cap, paid, calm, flat",
		"ledger.yaml":       "HOLD {$amount, $order, $buyer, send $amount}, BACK {$amount, $seller, send $amount}",
		"ledger.yaml.props": "assume $amount >= 0, HOLD {held}, BACK {back}, trip {string $ref, first, BACK, both}",
	} {
		symbols := must(c.Server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: point(t, c, name, "").TextDocument}))
		if got := describe(symbols.(protocol.DocumentSymbolSlice)); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestSemanticTokensInEachEncoding(t *testing.T) {
	for encoding, width := range map[string]int{"utf-8": 10, "utf-16": 7, "utf-32": 6} {
		c := connect(t, map[string]string{script: scriptText, props: "/*\r\n*/let x =\r\n/*é😀*/sent(@a:$to) + x +"})
		result := c.Initialize(`{"capabilities": {"general": {"positionEncodings": ["` + encoding + `"]}}}`)
		types := result.Capabilities.SemanticTokensProvider.(*protocol.SemanticTokensOptions).Legend.TokenTypes
		var got []string
		tokens := must(c.Server.SemanticTokensFull(t.Context(), &protocol.SemanticTokensParams{TextDocument: point(t, c, props, "").TextDocument}))
		for token := range slices.Chunk(tokens.Data, 5) {
			got = append(got, fmt.Sprint(token[:3], types[token[3]], token[4]))
		}
		want := []string{
			"[0 0 2]comment0", "[1 0 2]comment0", "[0 2 3]keyword0", "[0 4 1]variable3", fmt.Sprintf("[1 0 %d]comment0", width),
			fmt.Sprintf("[0 %d 4]function4", width), "[0 5 3]property0", "[0 3 3]variable0", "[0 7 1]variable2",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", encoding, diff)
		}
	}
}
