// Package lsp serves the analysis over the Language Server Protocol.
package lsp

import (
	"context"
	"errors"
	"io"

	"github.com/numprove/numprove/analysis/workspace"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// ErrNoShutdown says that the client sent exit without asking to shut down.
var ErrNoShutdown = errors.New("exit without shutdown")

// Serve answers one client until it exits or hangs up, or ctx ends. No solver
// is left running.
func Serve(ctx context.Context, stream io.ReadWriteCloser, log *zap.Logger) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn := NewConn(stream)
	s := &server{conn: conn, client: protocol.ClientDispatcher(conn), log: log, background: ctx, exited: make(chan error, 1)}
	s.workspace = workspace.New(s.publish)
	defer s.workspace.Shutdown()
	conn.Go(ctx, s.handler())
	select {
	case err := <-s.exited:
		return err
	case <-conn.Done():
		select {
		case err := <-s.exited:
			return err
		default:
			return conn.Err()
		}
	case <-ctx.Done():
		return ctx.Err()
	}
}

// NewConn is a connection that can carry the protocol's union types.
func NewConn(stream io.ReadWriteCloser) jsonrpc2.Conn {
	return jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(codec{}))
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// handler takes notifications and the lifecycle in the order sent, and other
// requests concurrently. Nothing that a message does ends the connection.
func (s *server) handler() jsonrpc2.Handler {
	dispatch := protocol.ServerHandler(s, nil)
	concurrent := protocol.CancelHandler(func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		if request.IsCall() {
			jsonrpc2.Async(ctx)
		}
		return dispatch(ctx, request)
	})
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				s.log.Error("panic", zap.String("method", request.Method()), zap.Any("cause", cause), zap.Stack("stack"))
				err = jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error: %v", cause)
			}
			err = s.reply(request, err)
		}()
		if err := s.admit(request.Method()); err != nil {
			return nil, err
		}
		switch {
		case request.Method() == protocol.MethodInitialize || request.Method() == protocol.MethodShutdown:
			return dispatch(ctx, request)
		case !request.IsCall():
			// The library recycles the context of a handler that was not released.
			ctx = jsonrpc2.DetachContext(ctx)
		}
		return concurrent(ctx, request)
	}
}

// reply gives an error its code. That of a notification can only be logged.
func (s *server) reply(request *jsonrpc2.Request, err error) error {
	switch {
	case err == nil:
		return nil
	case !request.IsCall():
		if !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
			s.log.Warn("notification ignored", zap.String("method", request.Method()), zap.Error(err))
		}
		return nil
	case errors.Is(err, context.Canceled):
		return protocol.ErrRequestCancelled
	case errors.Is(err, workspace.ErrStale):
		return protocol.ErrContentModified
	case errors.Is(err, jsonrpc2.ErrParse) && len(request.Params()) == 0:
		// The library reads the parameters before it finds that it does not know a method.
		return jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "no method %s without parameters", request.Method())
	case errors.Is(err, jsonrpc2.ErrParse):
		return jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return err
}
