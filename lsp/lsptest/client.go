// Package lsptest plays an editor against the language server, over a real connection.
package lsptest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os/exec"
	"sync"
	"time"

	"github.com/numprove/numprove/lsp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"
)

// patience only turns a hang into a failure: nothing waits for it to pass.
const patience = time.Minute

// TakesActions is the capability of a client that takes code actions, and not only commands.
const TakesActions = `"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}`

// T is the part of a test that the client needs.
type T interface {
	Fatalf(format string, args ...any)
}

// Client is an editor with a server of its own. Files are named by their path
// under a folder.
type Client struct {
	// Server sends any request or notification of the protocol.
	Server protocol.Server
	Conn   jsonrpc2.Conn

	t       T
	folder  string
	stream  io.Closer
	served  chan error
	buffers map[string]*buffer

	mu          sync.Mutex
	heard       Heard
	news        chan struct{}
	diagnostics map[uri.URI][]protocol.Diagnostic
}

// Heard is what the server has sent, in order.
type Heard struct {
	Statuses      []lsp.Status
	Messages      []string
	Registrations []protocol.Registration
	// Progress has the JSON of each value.
	Progress      []string
	LensRefreshes int
	// Edits has the JSON of each request to apply one.
	Edits []string
	// Shown names each file that it asked to have opened.
	Shown []string
}

// Connect starts a server and says nothing to it. Call Stop afterwards.
func Connect(t T, folder string) *Client {
	ours, theirs := net.Pipe()
	return attach(t, folder, ours, func() error { return lsp.Serve(context.Background(), theirs, zap.NewNop()) })
}

// Launch is Connect for a server that is a process of its own.
func Launch(t T, folder string, server *exec.Cmd) *Client {
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		t.Fatalf("%v", err)
	}
	return attach(t, folder, struct {
		io.Reader
		io.WriteCloser
	}{out, in}, server.Wait)
}

func attach(t T, folder string, stream io.ReadWriteCloser, serve func() error) *Client {
	c := &Client{
		Conn: lsp.NewConn(stream), t: t, folder: folder, stream: stream, served: make(chan error, 1),
		buffers: map[string]*buffer{}, news: make(chan struct{}, 1), diagnostics: map[uri.URI][]protocol.Diagnostic{},
	}
	c.Server = protocol.ServerDispatcher(c.Conn)
	go func() {
		c.served <- serve()
		close(c.served)
	}()
	c.Conn.Go(context.Background(), c.receive)
	return c
}

// Initialize does the handshake. params is the JSON of the initialize request.
// Unless it says otherwise, the client takes code actions, as nearly all do.
func (c *Client) Initialize(params string) *protocol.InitializeResult {
	var request map[string]any
	c.check(json.Unmarshal([]byte(params), &request))
	at := request
	for _, key := range []string{"capabilities", "textDocument"} {
		if at[key] == nil {
			at[key] = map[string]any{}
		}
		at = at[key].(map[string]any)
	}
	if at["codeAction"] == nil {
		at["codeAction"] = json.RawMessage(`{` + TakesActions + `, "disabledSupport": true}`)
	}
	text, err := json.Marshal(request)
	c.check(err)
	var result protocol.InitializeResult
	c.call(protocol.MethodInitialize, protocol.LSPAny(text), &result)
	c.Notify(protocol.MethodInitialized, &protocol.InitializedParams{})
	return &result
}

// Stop hangs up and waits for the server to end.
func (c *Client) Stop() {
	_ = c.stream.Close()
	_ = c.Wait()
}

// Wait gives what the server ended with.
func (c *Client) Wait() error { return <-c.served }

func (c *Client) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	switch request.Method() {
	case protocol.MethodTextDocumentPublishDiagnostics:
		var params protocol.PublishDiagnosticsParams
		err = protocol.Unmarshal(request.Params(), &params)
		c.diagnostics[params.URI] = params.Diagnostics
	case lsp.MethodStatus:
		var status lsp.Status
		err = protocol.Unmarshal(request.Clone().Params(), &status)
		c.heard.Statuses = append(c.heard.Statuses, status)
	case protocol.MethodWindowShowMessage:
		var params protocol.ShowMessageParams
		err = protocol.Unmarshal(request.Params(), &params)
		c.heard.Messages = append(c.heard.Messages, params.Message)
	case protocol.MethodProgress:
		var params protocol.ProgressParams
		err = protocol.Unmarshal(request.Params(), &params)
		c.heard.Progress = append(c.heard.Progress, string(params.Value))
	case protocol.MethodWorkspaceApplyEdit:
		c.heard.Edits = append(c.heard.Edits, string(request.Params()))
		return &protocol.ApplyWorkspaceEditResult{Applied: true}, nil
	case protocol.MethodWindowShowDocument:
		var params protocol.ShowDocumentParams
		err = protocol.Unmarshal(request.Params(), &params)
		c.heard.Shown = append(c.heard.Shown, c.Name(params.URI))
		return &protocol.ShowDocumentResult{Success: true}, err
	case protocol.MethodWorkspaceCodeLensRefresh:
		c.heard.LensRefreshes++
	case protocol.MethodClientRegisterCapability:
		var params protocol.RegistrationParams
		err = protocol.Unmarshal(request.Params(), &params)
		c.heard.Registrations = append(c.heard.Registrations, params.Registrations...)
	}
	select {
	case c.news <- struct{}{}:
	default:
	}
	return nil, err
}

// Heard gives what has arrived so far.
func (c *Client) Heard() Heard {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.heard
}

// Await waits until what has arrived meets a condition, and gives it.
func (c *Client) Await(what string, met func(Heard) bool) Heard {
	deadline := time.After(patience)
	for {
		heard := c.Heard()
		if met(heard) {
			return heard
		}
		select {
		case <-c.news:
		case <-deadline:
			c.t.Fatalf("still waiting for %s; heard %+v", what, heard)
		}
	}
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) {
	c.check(c.Conn.Notify(context.Background(), method, params))
}

func (c *Client) call(method string, params, result any) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	c.check(protocol.Call(ctx, c.Conn, method, params, result))
}

func (c *Client) check(err error) {
	if err != nil {
		c.t.Fatalf("%v", err)
	}
}
