package main

import (
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/numprove/numprove/lsp"
	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// editor talks to a `numprove lsp` process over its standard input and output.
type editor struct {
	*bench
	folder   string
	process  *exec.Cmd
	conn     jsonrpc2.Conn
	texts    files
	version  int32
	statuses chan lsp.Status
}

func (b *bench) startEditor(solver string) *editor {
	const unreadStatuses = 1024
	const capabilities = `{"textDocument": {"codeAction": {` + lsptest.TakesActions + `}}}`
	e := &editor{bench: b, folder: b.write(nil), process: exec.CommandContext(b.ctx, b.numprove, "lsp"), texts: files{}, statuses: make(chan lsp.Status, unreadStatuses)}
	e.conn = lsp.NewConn(struct {
		io.Reader
		io.WriteCloser
	}{must(e.process.StdoutPipe()), must(e.process.StdinPipe())})
	check(e.process.Start())
	e.conn.Go(b.ctx, func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		if request.Method() != lsp.MethodStatus {
			return nil, nil
		}
		var status lsp.Status
		err := protocol.Unmarshal(request.Clone().Params(), &status)
		e.statuses <- status
		return nil, err
	})
	e.call(protocol.MethodInitialize, protocol.LSPAny(`{"capabilities": `+capabilities+`, "initializationOptions": {"solver": "`+solver+`"}}`))
	e.notify(protocol.MethodInitialized, &protocol.InitializedParams{})
	return e
}

func (e *editor) stop() {
	e.call(protocol.MethodShutdown, nil)
	e.notify(protocol.MethodExit, nil)
	check(e.process.Wait())
}

func (e *editor) notify(method string, params any) { check(e.conn.Notify(e.ctx, method, params)) }

func (e *editor) call(method string, params any) string {
	var reply protocol.LSPAny
	check(protocol.Call(e.ctx, e.conn, method, params, &reply))
	return string(reply)
}

func (e *editor) document(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.folder, name))}
}

// open opens a script and its properties.
func (e *editor) open(name string, texts files) {
	writeInto(e.folder, texts)
	e.version++
	for _, name := range []string{name, name + ".props"} {
		e.texts[name] = texts[name]
		e.notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{
			TextDocument: protocol.TextDocumentItem{URI: e.document(name).URI, Version: e.version, Text: texts[name]},
		})
	}
}

// save tells the server of a new text, and that it was saved.
func (e *editor) save(name, text string) {
	e.version++
	e.texts[name] = text
	e.notify(protocol.MethodTextDocumentDidChange, &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.document(name), Version: e.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	})
	e.notify(protocol.MethodTextDocumentDidSave, &protocol.DidSaveTextDocumentParams{TextDocument: e.document(name)})
}

// await gives the next status of a script's properties that rests on the
// latest edit, and is finished or not, as asked.
func (e *editor) await(name string, done bool) lsp.Status {
	for {
		select {
		case <-e.ctx.Done():
			check(e.ctx.Err())
		case status := <-e.statuses:
			version := status.Versions[e.document(name).URI]
			if status.Done == done && status.URI == e.document(name+".props").URI && version != nil && *version == e.version {
				return status
			}
		}
	}
}

// ask makes a request at the start of some text, and insists on a real answer.
func (e *editor) ask(method, name, text, expected string) {
	before, _, _ := strings.Cut(e.texts[name], text)
	at := protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(before) - strings.LastIndex(before, "\n") - 1)}
	var params any = &protocol.TextDocumentPositionParams{TextDocument: e.document(name), Position: at}
	if method == protocol.MethodTextDocumentCodeAction {
		params = &protocol.CodeActionParams{TextDocument: e.document(name), Range: protocol.Range{Start: at, End: at}}
	}
	reply := e.call(method, params)
	expect(strings.Contains(reply, expected), "%s at %q gave no %q: %s", method, text, expected, reply)
}
