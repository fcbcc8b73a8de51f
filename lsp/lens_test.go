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
	wantLenses(t, c, props, "0 ✓ valid", "1 ✗ counterexample", "2 ? not checked (error at pay.num.props:3)", "3 ? vacuous", "4 ✓ witness", "5 ✗ valid, with 1 unproved assert")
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

func TestNothingLooksGreenThatIsNot(t *testing.T) {
	const (
		pay    = "vars { account $to }\nsend [USD 1] (source = @world destination = @fees)\nsend [USD 1] (source = @world destination = $to)\n"
		ledger = "chart: {a: {}}\ntransactions:\n  GOOD:\n    script: send [USD 1] (source = @world destination = @a)\n  BAD:\n"
	)
	for _, each := range []struct {
		main, text, props string
		marks, says       string
		lenses            []string
	}{
		{script, pay, "prop p: true by { assert fails }", "failed", "`assert 1 of p` can be false", []string{"0 ✗ valid, with 1 unproved assert"}},
		{script, pay, "let got = received(@feez)\nprop p: got >= 0\nprop q: true", "undecided proved", "did you mean `@fees`?", []string{"1 ? valid, with a warning", "2 ✓ valid"}},
		{script, pay, "assume $to != @feez\nprop p: true", "undecided", "did you mean", []string{"1 ? valid, with a warning"}},
		{script, pay, "prop p: true\nprop q: $no == 1\nprop r: nope", "proved unchecked unchecked", "`$no`",
			[]string{"0 ✓ valid", "1 ? not checked (error at pay.num.props:2)", "2 ? not checked (error at pay.num.props:3)"}},
		{script, pay + "oops", "prop p: true", "unchecked", "error at pay.num:4", []string{"0 ? not checked (error at pay.num:4)"}},
		{script, pay, "assume false\nprop p: true", "unchecked", "no input meets", []string{"1 ? not checked (error at pay.num.props:1)"}},
		{"l.yaml", ledger + "    script: oops\n", "prop p: true\nfor GOOD { prop q: true }", "proved proved unchecked", "`BAD.p` is not checked",
			[]string{"0 ? not checked (error at l.yaml:6) for BAD · valid for GOOD", "1 ✓ valid"}},
		// An invariant that is false, or that a script with errors may break, and what rests on it.
		{script, pay, "invariant i: balance(@fees, USD) <= 0\nprop p: i => before(@fees) <= 0", "undecided proved failed", "takes the invariant i for granted",
			[]string{"0 ✗ counterexample for pay · valid for the empty ledger", "1 ? valid, with a warning"}},
		{"l.yaml", ledger + "    script: oops\n", "invariant i: balance(@a, USD) >= 0\nfor GOOD { prop q: i => after(@a) > 0 }", "undecided undecided undecided undecided", "holds for the 1 script that was read",
			[]string{"0 ? unknown for the empty ledger and GOOD, BAD", "1 ? valid, with a warning"}},
		{script, pay, "invariant i: balance(@fees, USD) <= 0\ninvariant j: balance(@fees, USD) >= 0\nassume i", "proved failed proved undecided", "takes the invariant i for granted",
			[]string{"0 ✗ counterexample for pay · valid for the empty ledger", "1 ? valid, with a warning for pay · valid for the empty ledger"}},
	} {
		name := each.main + ".props"
		c := connect(t, map[string]string{each.main: each.text, name: each.props})
		c.Initialize("{}")
		var marks, says []string
		for _, result := range c.Settle(name, func() { c.Open(name) }).Results {
			marks, says = append(marks, result.Mark), append(says, result.Message)
		}
		if strings.Join(marks, " ") != each.marks || !strings.Contains(strings.Join(says, " "), each.says) {
			t.Errorf("%q: got %q, %q", each.props, marks, says)
		}
		wantLenses(t, c, name, each.lenses...)
	}
}
