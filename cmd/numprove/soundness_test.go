package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/lsp"
	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/protocol"
)

// These tests hold verdicts against each other, so they need no second opinion on what a formula means.

func TestRelatedPropertiesGetRelatedVerdicts(t *testing.T) {
	t.Parallel()
	m, files := specMaker{seeded.Random(1)}, map[string]string{}
	for i := range seeded.Times(24) {
		s, block := m.start(), 1+m.IntN(len(blocks)-1)
		a, b, rule := "("+m.claim()+")", "("+m.claim()+")", m.invariant("a_kept")
		for _, text := range []string{
			"prop a: " + a, "prop b: " + b, "prop both: " + a + " and " + b, "find a_denied: not " + a,
			"prop a_and_mention: " + a + " and (" + m.mention() + ")",
			"prop a_if_mention: (" + m.mention() + ") => " + a,
			"prop a_asserted: " + a + " by { assert " + m.mention() + " }",
		} {
			s = append(s, declaration{block, text})
		}
		if i%3 == 0 {
			formula := strings.TrimPrefix(rule, "invariant a_kept: ")
			s = append(s, declaration{0, rule}, declaration{0, "invariant a_kept_mention: (" + formula + ") and (" + strings.ReplaceAll(m.mention(), "before", "balance") + ")"})
		}
		name := fmt.Sprintf("l%d.yaml", i)
		files[name], files[name+".props"] = generatedLedger, s.String()
	}
	found, compared := proveIn(t, writeFiles(t, files), nil, "--timeout=4s", "."), map[string]int{}
	// holds is "" for a verdict that is not decided.
	holds := func(name string) string {
		return map[string]string{"valid": "yes", "vacuous": "yes", "impossible": "yes", "counterexample": "no", "witness": "no", "impossible on some": "no"}[found[name]]
	}
	for name, status := range found {
		file, _, _ := strings.Cut(name, " ")
		if status == "tool-bug" || status == "solver-error" {
			t.Errorf("%s is a %s in\n%s", name, status, files[file])
		}
		at := strings.LastIndex(name, ".") + 1
		for _, other := range map[string][]string{
			"a": {"both", "a_denied", "a_and_mention", "a_if_mention", "a_asserted"}, "b": {"both"}, "a_kept": {"a_kept_mention"},
		}[name[at:]] {
			own, theirs := holds(name), holds(name[:at]+other)
			if own == "" || theirs == "" || other == "both" && own == "yes" {
				continue
			}
			compared[own]++
			if own != theirs {
				t.Errorf("%s is %s, but %s is %s, in\n%s", name, status, other, found[name[:at]+other], files[file])
			}
		}
	}
	if compared["yes"] < len(files)/4 || compared["no"] < len(files)/4 {
		t.Errorf("too few verdicts to mean anything: %v", compared)
	}
}

func TestAWarmServerAgreesWithAFreshOne(t *testing.T) {
	t.Parallel()
	const name = "l.yaml.props"
	m, changes := specMaker{seeded.Random(2)}, 0
	folder := writeFiles(t, map[string]string{"l.yaml": generatedLedger, name: ""})
	warm, _ := launch(t, folder, `{"timeout": "1m"}`)
	warm.Settle(name, func() { warm.Open(name) })
	warm.Settle(name, func() { warm.Open("l.yaml") })
	for range seeded.Times(10) {
		// The last assumption means something else in each block.
		s := spec{{0, "let cap = 1000"}, {0, m.assumption()}, {0, "assume $amount <= cap"}, {0, m.invariant("kept")}}
		for block := 1; block < len(blocks); block++ {
			s = append(s, spec{{block, m.let()}, {block, "prop p: " + m.claim()}, {block, "prop small: $amount <= 100"}}...)
		}
		var last verdicts
		for round := range 6 {
			if round%2 == 1 {
				// A change to one template can break an invariant that helps with the others.
				ledger := strings.NewReplacer("source = @users:ann", m.one("source = @users:ann", "source = @users:ann allowing unbounded overdraft"),
					"source = @fees", m.one("source = @fees", "source = @users:ann")).Replace(generatedLedger)
				warm.Settle(name, func() { warm.SetText("l.yaml", ledger) })
				warm.Settle(name, func() { warm.Save("l.yaml") })
			}
			got := verdicts{}.addStatus(warm.Settle(name, func() {
				warm.SetText(name, s.String())
				warm.Save(name)
			}))
			if diff := cmp.Diff(proveIn(t, folder, nil, "--timeout=1m", "."), got); diff != "" {
				t.Fatalf("a fresh process (-) and the warm server (+) differ:\n%s\n%s", diff, s)
			}
			if last != nil && !cmp.Equal(last, got) {
				changes++
			}
			s, last = m.edited(s), got
		}
	}
	if changes < 10 {
		t.Errorf("only %d edits changed a verdict", changes)
	}
}

func TestAVerdictFollowsItsScriptByAnyPath(t *testing.T) {
	const name, small, large = "all.props", "send [USD 5] (source = @world destination = @a)\n", "send [USD 500] (source = @world destination = @a)\n"
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	for title, test := range map[string]struct {
		path, want string
		change     func(c *lsptest.Client, in func(string) string)
	}{
		"its folder is renamed": {"lib/pay.num", "", func(c *lsptest.Client, in func(string) string) {
			must(os.Rename(in("lib"), in("gone")))
			c.ChangedOnDisk("lib")
		}},
		"its folder is replaced": {"lib/pay.num", "counterexample", func(c *lsptest.Client, in func(string) string) {
			must(os.Rename(in("lib"), in("gone")))
			must(os.Rename(in("next"), in("lib")))
			c.ChangedOnDisk("lib")
		}},
		"a link to its folder is pointed elsewhere": {"current/pay.num", "counterexample", func(c *lsptest.Client, in func(string) string) {
			must(os.Remove(in("current")))
			must(os.Symlink("next", in("current")))
			c.ChangedOnDisk("current")
		}},
		"it is written by its real path": {"link.num", "counterexample", func(c *lsptest.Client, in func(string) string) {
			must(os.WriteFile(in("lib/pay.num"), []byte(large), 0o644))
			c.ChangedOnDisk("lib/pay.num")
		}},
		"it is saved by its real path": {"current/pay.num", "counterexample", func(c *lsptest.Client, _ func(string) string) {
			c.SetText("lib/pay.num", large)
			c.Save("lib/pay.num")
		}},
		"it is edited by its real path": {"link.num", "counterexample", func(c *lsptest.Client, _ func(string) string) { c.SetText("lib/pay.num", large) }},
		// A second name for one file is what a file system that ignores case gives.
		"it is edited by another letter case": {"lib/PAY.num", "counterexample", func(c *lsptest.Client, _ func(string) string) { c.SetText("lib/pay.num", large) }},
	} {
		t.Run(title, func(t *testing.T) {
			folder := writeFiles(t, map[string]string{
				"lib/pay.num": small, "next/pay.num": large, name: fmt.Sprintf("script pay = %q\nprop small: received(@a) <= 100\n", test.path),
			})
			in := func(path string) string { return filepath.Join(folder, path) }
			must(os.Symlink("lib", in("current")))
			must(os.Symlink("lib/pay.num", in("link.num")))
			if _, err := os.Stat(in("lib/PAY.num")); err != nil {
				must(os.Link(in("lib/pay.num"), in("lib/PAY.num")))
			}
			c, _ := launch(t, folder, `{"timeout": "1m"}`)
			verdict := func(action func()) string { return verdicts{}.addStatus(c.Settle(name, action))[name+" pay.small"] }
			if got := verdict(func() { c.Open(name) }); got != "valid" {
				t.Fatalf("at first it is %q", got)
			}
			if strings.Contains(title, "saved") || strings.Contains(title, "edited") {
				verdict(func() { c.Open("lib/pay.num") })
			}
			test.change(c, in)
			c.Await("the verdict to be "+test.want, func(heard lsptest.Heard) bool {
				var last lsp.Status
				for _, status := range heard.Statuses {
					if status.URI == c.URI(name) {
						last = status
					}
				}
				return last.Done && verdicts{}.addStatus(last)[name+" pay.small"] == test.want
			})
		})
	}
}

func TestRenameKeepsAClosedFileWithAByteOrderMarkWhole(t *testing.T) {
	const script, properties = "vars { number $n } send [USD $n] (source = @world destination = @a)\n", "prop p: success => received(@a) == $n\n"
	c, _ := launch(t, writeFiles(t, map[string]string{"x.num": "\ufeff" + script, "x.num.props": properties}), `{}`)
	c.Open("x.num.props")
	edit, err := c.Server.Rename(t.Context(), &protocol.RenameParams{NewName: "cents", TextDocumentPositionParams: protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: c.URI("x.num.props")}, Position: c.Find("x.num.props", "n\n").Start,
	}})
	if err != nil {
		t.Fatal(err)
	}
	// An editor drops the mark as it opens the file to edit it.
	c.OpenWith("x.num", script)
	c.Edit("x.num", edit.Changes[c.URI("x.num")]...)
	if got, want := c.Text("x.num"), strings.ReplaceAll(script, "$n", "$cents"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
