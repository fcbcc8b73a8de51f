package lsp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/lsp"
	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const (
	script     = "pay.num"
	props      = "pay.num.props"
	scriptText = "vars { account $from  account $to }\nsend [USD/2 100] (source = $from destination = $to)\n"
	propsText  = "prop paid: success => received($to) == 100\nprop debited: success => delta($from) == -100\n"
)

func folderWith(t testing.TB, files map[string]string) string {
	folder := filepath.Join(t.TempDir(), "grand livre é")
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func connect(t testing.TB, files map[string]string) *lsptest.Client {
	c := lsptest.Connect(t, folderWith(t, files))
	t.Cleanup(c.Stop)
	return c
}

// openBoth gives an editor that has the script and its properties open and proved.
func openBoth(t testing.TB, params, scriptText, propsText string) *lsptest.Client {
	c := connect(t, map[string]string{script: scriptText, props: propsText})
	c.Initialize(params)
	c.Settle(script, func() {
		c.Open(props)
		c.Open(script)
	})
	return c
}

func wantCode(t *testing.T, c *lsptest.Client, method string, params any, want jsonrpc2.Code) {
	t.Helper()
	_, err := c.Conn.Call(t.Context(), method, params, nil)
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != want {
		t.Errorf("%s: got %v, want code %d", method, err, want)
	}
}

func TestLifecycle(t *testing.T) {
	c := connect(t, nil)
	wantCode(t, c, protocol.MethodTextDocumentHover, &protocol.HoverParams{}, jsonrpc2.ServerNotInitialized)
	c.Initialize("{}")
	wantCode(t, c, protocol.MethodInitialize, protocol.LSPAny("{}"), jsonrpc2.InvalidRequest)
	if err := c.Server.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantCode(t, c, protocol.MethodTextDocumentHover, &protocol.HoverParams{}, jsonrpc2.InvalidRequest)
	c.Notify(protocol.MethodExit, nil)
	if err := c.Wait(); err != nil {
		t.Errorf("ended with %v", err)
	}
}

func TestExitWithoutShutdown(t *testing.T) {
	c := connect(t, nil)
	c.Initialize("{}")
	c.Notify(protocol.MethodExit, nil)
	if err := c.Wait(); !errors.Is(err, lsp.ErrNoShutdown) {
		t.Errorf("ended with %v", err)
	}
}

func TestBadMessagesLeaveTheServerRunning(t *testing.T) {
	c := openBoth(t, "{}", scriptText, propsText)
	wantCode(t, c, "no/suchMethod", protocol.LSPAny("{}"), jsonrpc2.MethodNotFound)
	wantCode(t, c, "no/suchMethod", nil, jsonrpc2.MethodNotFound)
	wantCode(t, c, protocol.MethodTextDocumentHover, protocol.LSPAny(`{"position": "here"}`), jsonrpc2.InvalidParams)
	c.Notify("no/suchNotification", protocol.LSPAny("{}"))
	c.Notify(protocol.MethodTextDocumentDidChange, protocol.LSPAny(`{"contentChanges": 3}`))
	c.Notify(protocol.MethodWorkspaceDidChangeConfiguration, protocol.LSPAny(`{"settings": null}`))
	if hover := c.Hover(props, "debited"); !strings.Contains(hover, "| Account") {
		t.Errorf("hover is %q", hover)
	}
}

func TestPositionEncodings(t *testing.T) {
	for offered, want := range map[string]struct {
		kind   protocol.PositionEncodingKind
		column uint32
	}{
		`[]`:                   {"utf-16", 10},
		`["utf-8", "utf-16"]`:  {"utf-8", 13},
		`["ebcdic", "utf-32"]`: {"utf-32", 9},
	} {
		c := connect(t, map[string]string{script: scriptText, props: "/* é😀 */ prop p: true"})
		result := c.Initialize(`{"capabilities": {"general": {"positionEncodings": ` + offered + `}}}`)
		status := c.Settle(props, func() { c.Open(props) })
		if kind, column := result.Capabilities.PositionEncoding, status.Results[0].Range.Start.Character; kind != want.kind || column != want.column {
			t.Errorf("offered %s: column %d in %s, want %+v", offered, column, kind, want)
		}
	}
}

func TestRegistersWatchers(t *testing.T) {
	c := connect(t, nil)
	c.Initialize(`{"capabilities": {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}}`)
	got := c.Await("a registration", func(h lsptest.Heard) bool { return len(h.Registrations) > 0 }).Registrations[0]
	var options struct {
		Watchers []struct{ GlobPattern string }
	}
	if err := json.Unmarshal(got.RegisterOptions, &options); err != nil || got.Method != protocol.MethodWorkspaceDidChangeWatchedFiles {
		t.Fatalf("registered %s with %s", got.Method, got.RegisterOptions)
	}
	for name := range strings.FieldsSeq("a.num a.numscript a.ts.props a.yaml numprove-baseline.json a.ts a.mjs a.tsx a.go a.py a.md") {
		if !doublestar.MatchUnvalidated(options.Watchers[0].GlobPattern, "src/"+name) {
			t.Errorf("%s is not watched", name)
		}
	}
}

func TestFixNamesTheVersionItWasProvedOn(t *testing.T) {
	c := openBoth(t, `{"capabilities": {"workspace": {"workspaceEdit": {"documentChanges": true}}}}`, scriptText, propsText)
	c.SetText(props, "\n"+propsText)
	// Asked before the pause is over, so the answer has to wait for the verdict.
	actions := c.Actions(props, "debited")
	if len(actions) == 0 {
		t.Fatal("no fix")
	}
	document := actions[0].Edit.DocumentChanges[0].(*protocol.TextDocumentEdit).TextDocument
	if document.URI != c.URI(props) || *document.Version != 2 {
		t.Errorf("edits %s at version %d", document.URI, *document.Version)
	}
}

func TestVerdictsOfEditedTextAreWithdrawn(t *testing.T) {
	c := openBoth(t, "{}", scriptText, propsText)
	earlier := len(c.Heard().Statuses)
	c.Settle(script, func() { c.SetText(script, strings.Replace(scriptText, "100", "99", 1)) })
	var seen []string
	for _, status := range c.Heard().Statuses[earlier:] {
		if status.URI == c.URI(props) {
			seen = append(seen, fmt.Sprint(status.Results[0].Status, " ", status.Done))
		}
	}
	// The audit's status repeats the last.
	if seen = slices.Compact(seen); slices.ContainsFunc(seen, func(s string) bool { return strings.HasPrefix(s, "valid") }) ||
		slices.Index(seen, "counterexample true") != len(seen)-1 {
		t.Errorf("the statuses of paid were %q", seen)
	}
}

func TestMSBuildFilesAreLeftAlone(t *testing.T) {
	c := connect(t, map[string]string{"Directory.Build.props": "\ufeff<Project/>", script: "send [USD 1] (\nsource = @a\ndestination = @b\n)", "pay.props": "<Project/>"})
	c.Initialize("{}")
	c.Settle(script, func() {
		c.Open("Directory.Build.props")
		c.Open(script)
	})
	for _, status := range c.Heard().Statuses {
		if status.URI != c.URI(script) {
			t.Errorf("got a status for %s", status.URI)
		}
	}
	if got := describeDiagnostics(c); got != "" {
		t.Errorf("got diagnostics:\n%s", got)
	}
}

func TestEditStormEndsLikeAFreshServer(t *testing.T) {
	texts := map[string][]string{
		script: {scriptText, "// moved\n" + scriptText, strings.Replace(scriptText, "100", "99", 1), "send ["},
		props:  {propsText, "\n\n" + propsText, "assume distinct_accounts\n" + propsText, propsText + "prop half", "prop other: success\n" + propsText},
	}
	random := seeded.Random(2)
	c := openBoth(t, "{}", scriptText, propsText)
	for round := range 8 {
		for range 40 {
			name := []string{script, props}[random.IntN(2)]
			if c.SetText(name, texts[name][random.IntN(len(texts[name]))]); random.IntN(3) == 0 {
				c.Save(name)
			}
		}
		last := texts[script][round%len(texts[script])]
		c.Settle(script, func() { c.SetText(script, last) })
		fresh := openBoth(t, "{}", last, c.Text(props))
		if diff := cmp.Diff(describeDiagnostics(fresh), describeDiagnostics(c)); diff != "" {
			t.Fatalf("round %d (-fresh +edited):\n%s", round, diff)
		}
		fresh.Stop()
	}
}

// BenchmarkSave measures from an edit of the script and its save to the last verdict.
func BenchmarkSave(b *testing.B) {
	c := openBoth(b, "{}", scriptText, propsText+`
prop covered: before($from) >= 1000000 => success
prop conserved: distinct_accounts => delta($from) + delta($to) == 0
prop no_overdraft: distinct_accounts and before($from) >= 0 => after($from) >= 0
prop untouched: fails => sent($from) == 0
find bounces: fails(missing_funds)`)
	amount := 100
	for b.Loop() {
		amount++
		c.Settle(script, func() {
			c.SetText(script, strings.Replace(scriptText, "100", fmt.Sprint(amount), 1))
			c.Notify(protocol.MethodTextDocumentDidSave, &protocol.DidSaveTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: c.URI(script)}})
		})
	}
}
