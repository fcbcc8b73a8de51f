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

// endless says that 21 pigeons do not fit in 20 holes, which takes a solver ages.
func endless() string {
	var binders, premises []string
	for i := range 21 {
		binders = append(binders, fmt.Sprintf("p%d in ints", i))
		premises = append(premises, fmt.Sprintf("0 <= p%d and p%[1]d < 20", i))
		for j := range i {
			premises = append(premises, fmt.Sprintf("p%d != p%d", i, j))
		}
	}
	return "prop pigeons: forall " + strings.Join(binders, ", ") + ": not (" + strings.Join(premises, " and ") + ")\n"
}

func wantLenses(t *testing.T, c *lsptest.Client, name string, want ...string) {
	t.Helper()
	lenses, err := c.Server.CodeLens(t.Context(), &protocol.CodeLensParams{TextDocument: protocol.TextDocumentIdentifier{URI: c.URI(name)}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, lens := range lenses {
		got = append(got, fmt.Sprintf("%d %s", lens.Range.Start.Line, lens.Command.Title))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLensesWaitForAClientThatCannotRefresh(t *testing.T) {
	c := openBoth(t, "{}", scriptText, "")
	c.SetText(props, propsText+"prop half: 1 +\nprop empty: false => success\nfind fine: success\nprop hinted: true by { assert success }\n")
	wantLenses(t, c, props, "0 ✓ valid", "1 ✗ counterexample", "3 ? vacuous", "4 ✓ witness", "5 ✗ valid, with 1 unproved assert")
	if heard := c.Heard(); heard.LensRefreshes+len(heard.Progress) > 0 {
		t.Errorf("the client offered neither, but heard %+v", heard)
	}
}

func TestOneLensForManyScripts(t *testing.T) {
	files := map[string]string{}
	var imports string
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		files[name+".num"] = "send [USD/2 1] (source = @world destination = @" + name + ")"
		imports += fmt.Sprintf("script %s = \"%[1]s.num\"\n", name)
	}
	files["all.props"] = imports + "prop works: success\nprop spared: received(@b) == 0\ninvariant none: balance(@c, USD/2) == 0\n"
	c := connect(t, files)
	c.Initialize("{}")
	c.Open("all.props")
	wantLenses(t, c, "all.props", "5 ✓ valid for 5 scripts", "6 ✗ counterexample for b · valid for 4 scripts",
		"7 ✗ counterexample for c · valid for the empty ledger and 4 scripts")
}

func TestLensesAreRefreshed(t *testing.T) {
	c := connect(t, map[string]string{script: scriptText, props: endless()})
	c.Initialize(`{"capabilities": {"workspace": {"codeLens": {"refreshSupport": true}}}, "initializationOptions": {"timeout": "1h"}}`)
	c.Open(props)
	wantLenses(t, c, props, "0 … pending")
	earlier := c.Await("a refresh", func(heard lsptest.Heard) bool { return heard.LensRefreshes > 0 }).LensRefreshes
	c.Settle(props, func() { c.SetText(props, propsText) })
	c.Await("another refresh", func(heard lsptest.Heard) bool { return heard.LensRefreshes > earlier })
	wantLenses(t, c, props, "0 ✓ valid", "1 ✗ counterexample")
}

func TestProgressOfLongProofs(t *testing.T) {
	c := connect(t, map[string]string{script: scriptText, props: propsText + endless()})
	c.Initialize(`{"capabilities": {"window": {"workDoneProgress": true}}, "initializationOptions": {"timeout": "1h"}}`)
	c.Open(props)
	await := func(text string) []string {
		return c.Await(text, func(heard lsptest.Heard) bool {
			return slices.ContainsFunc(heard.Progress, func(value string) bool { return strings.Contains(value, text) })
		}).Progress
	}
	if first := await(`"message":"2 of 3 properties","percentage":66`)[0]; !strings.HasPrefix(first, `{"kind":"begin","title":"Proving pay.num"`) {
		t.Errorf("began with %s", first)
	}
	c.Close(props)
	await(`{"kind":"end"}`)
}
