package lsp_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/lsp/lsptest"
	"github.com/rogpeppe/go-internal/testscript"
	"go.lsp.dev/protocol"
)

var update = flag.Bool("update", false, "rewrite the expected output in the fixtures")

func TestMain(m *testing.M) {
	if err := os.Setenv("NUMPROVE_Z3_WASM", solvertest.EmbeddedFolder()); err != nil {
		panic(err)
	}
	m.Run()
}

// editor is the state of one fixture.
type editor struct {
	*lsptest.Client
	ts *testscript.TestScript
	// last is the file whose status ends each burst of news: the script.
	last string
}

// The fixtures drive an editor with these commands. Those that change something
// return when the server says that it is done.
var commands = map[string]func(e *editor, args []string){
	"open":    func(e *editor, args []string) { e.settle(func() { e.Open(args[0]) }) },
	"close":   func(e *editor, args []string) { e.settle(func() { e.Close(args[0]) }) },
	"save":    func(e *editor, args []string) { e.settle(func() { e.Save(args[0]) }) },
	"touched": func(e *editor, args []string) { e.settle(func() { e.ChangedOnDisk(args[0]) }) },
	"replace": func(e *editor, args []string) {
		lines := strings.NewReplacer(`\n`, "\n")
		edit := protocol.TextEdit{Range: e.Find(args[0], lines.Replace(args[1])), NewText: lines.Replace(args[2])}
		e.settle(func() { e.Edit(args[0], edit) })
	},
	"configure": func(e *editor, args []string) {
		e.settle(func() {
			e.Notify(protocol.MethodWorkspaceDidChangeConfiguration, &protocol.DidChangeConfigurationParams{Settings: protocol.LSPAny(args[0])})
		})
	},
	"apply": func(e *editor, args []string) {
		for _, action := range e.Actions(args[0], args[1]) {
			if title, _, _ := strings.Cut(action.Title, " on line "); action.Title == args[2] || title == args[2] {
				for u, edits := range action.Edit.Changes {
					e.settle(func() { e.Edit(e.Name(u), edits...) })
				}
				return
			}
		}
		e.ts.Fatalf("no action %q", args[2])
	},
	"speculate":   func(e *editor, args []string) { e.printf("%s\n", e.Speculate(args[0], args[1], args[2])) },
	"waitfor":     func(e *editor, args []string) { e.last = args[0] },
	"text":        func(e *editor, args []string) { e.printf("%s", e.Text(args[0])) },
	"hover":       func(e *editor, args []string) { e.printf("%s\n", e.Hover(args[0], args[1])) },
	"diagnostics": func(e *editor, _ []string) { e.printf("%s", describeDiagnostics(e.Client)) },
	"messages":    func(e *editor, _ []string) { e.printf("%s", strings.Join(e.Heard().Messages, "\n")) },
	"actions": func(e *editor, args []string) {
		e.printf("")
		for _, action := range e.Actions(args[0], args[1]) {
			e.printf("%s: %s\n", *action.Kind, action.Title)
		}
	},
	"preferred": func(e *editor, args []string) {
		e.printf("")
		for _, action := range e.Actions(args[0], args[1]) {
			if action.IsPreferred != nil && *action.IsPreferred {
				e.printf("%s\n", action.Title)
			}
		}
	},
	"lenses": func(e *editor, args []string) {
		lenses, err := e.Server.CodeLens(context.Background(), &protocol.CodeLensParams{TextDocument: protocol.TextDocumentIdentifier{URI: e.URI(args[0])}})
		e.ts.Check(err)
		for _, lens := range lenses {
			e.printf("%s\n", lens.Command.Title)
		}
	},
	"status": func(e *editor, args []string) {
		e.printf("")
		for _, status := range slices.Backward(e.Heard().Statuses) {
			if status.URI == e.URI(args[0]) {
				for _, result := range status.Results {
					if result.Mark == "accepted" {
						result.Status += " (accepted)"
					}
					e.printf("%d %s %s\n", result.Range.Start.Line+1, result.Name, result.Status)
				}
				return
			}
		}
		e.ts.Fatalf("no status for %s", args[0])
	},
}

func (e *editor) settle(action func()) { e.Settle(e.last, action) }

func (e *editor) printf(format string, args ...any) { fmt.Fprintf(e.ts.Stdout(), format, args...) }

func describeDiagnostics(c *lsptest.Client) string {
	var out strings.Builder
	place := func(name string, r protocol.Range) string {
		return fmt.Sprintf("%s:%d %q", name, r.Start.Line+1, c.Excerpt(name, r))
	}
	byName := c.Diagnostics()
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		for _, d := range byName[name] {
			source, _ := d.Source.Get()
			severity := []string{"", "error", "warning", "information", "hint"}[d.Severity]
			fmt.Fprintf(&out, "%s\n  %s %s(%v): %v\n", place(name, d.Range), severity, source, d.Code, d.Message)
			for _, related := range d.RelatedInformation {
				fmt.Fprintf(&out, "  see %s: %s\n", place(c.Name(related.Location.URI), related.Location.Range), related.Message)
			}
		}
	}
	return out.String()
}

func TestFixtures(t *testing.T) {
	type editorKey struct{}
	cmds := map[string]func(*testscript.TestScript, bool, []string){
		// start SCRIPT [INITIALIZE_PARAMS]
		"start": func(ts *testscript.TestScript, _ bool, args []string) {
			e := ts.Value(editorKey{}).(*editor)
			*e = editor{Client: lsptest.Connect(ts, ts.MkAbs(".")), ts: ts, last: args[0]}
			ts.Defer(e.Stop)
			// A check gets a share of the timeout, which a busy machine can use up.
			e.Initialize(append(args, `{"initializationOptions": {"timeout": "1m"}}`)[1])
		},
	}
	for name, command := range commands {
		cmds[name] = func(ts *testscript.TestScript, _ bool, args []string) { command(ts.Value(editorKey{}).(*editor), args) }
	}
	testscript.Run(t, testscript.Params{
		Dir: "../testdata/lsp", Cmds: cmds, UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Values[editorKey{}] = &editor{}
			return nil
		},
	})
}
