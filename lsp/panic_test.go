package lsp

import (
	"errors"
	"net"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

func TestAPanicCostsOneMessage(t *testing.T) {
	ours, theirs := net.Pipe()
	defer ours.Close()
	// With no workspace, whatever needs a document panics.
	s := &server{conn: NewConn(theirs), log: zap.NewNop()}
	s.stage.Store(serving)
	s.conn.Go(t.Context(), s.handler())
	client := NewConn(ours)
	client.Go(t.Context(), jsonrpc2.MethodNotFoundHandler)
	document := protocol.LSPAny(`{"textDocument": {"uri": "file:///a.num"}, "position": {"line": 0, "character": 0}}`)
	for range 2 {
		_, err := client.Call(t.Context(), protocol.MethodTextDocumentHover, document, nil)
		if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != jsonrpc2.InternalError {
			t.Fatalf("got %v", err)
		}
		if err := client.Notify(t.Context(), protocol.MethodTextDocumentDidSave, document); err != nil {
			t.Fatal(err)
		}
	}
}
