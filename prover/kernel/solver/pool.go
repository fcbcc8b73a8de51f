// Package solver runs SMT-LIB2 queries on a pool of long-lived processes.
package solver

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// grace is how long an abandoned query may run on. Most finish well within
	// it, which saves starting a new process.
	grace = 100 * time.Millisecond
	// retirementAge is the number of queries after which a worker is replaced,
	// since solvers keep a little memory from each.
	retirementAge = 5000
)

// ErrClosed is the result of a query on a pool that has been closed.
var ErrClosed = errors.New("the solver pool is closed")

// Pool runs queries on a bounded number of solver processes. It starts the first for the first query,
// and another once queries have waited for as long as a start takes. It is safe for concurrent use.
type Pool struct {
	command Command
	// turns holds one token for each query that is under way, and starter one while a query decides whether to start a worker.
	turns, starter chan struct{}
	idle           chan *worker
	lifetime       context.Context
	cancel         context.CancelFunc
	closing        sync.Once
	alive          atomic.Int32
	// patience is guarded by starter.
	patience time.Duration
}

// NewPool returns a pool of at most size processes, and at least one.
func NewPool(command Command, size int) *Pool {
	p := &Pool{command: command, turns: make(chan struct{}, max(size, 1)), starter: make(chan struct{}, 1), idle: make(chan *worker, max(size, 1))}
	p.lifetime, p.cancel = context.WithCancel(context.Background())
	return p
}

// Check answers query. It returns ctx.Err() as soon as ctx ends. Any other
// error means that two workers in a row failed, or that the pool is closed.
func (p *Pool) Check(ctx context.Context, query Query) (Answer, error) {
	select {
	case p.turns <- struct{}{}:
	case <-ctx.Done():
		return Answer{}, ctx.Err()
	case <-p.lifetime.Done():
		return Answer{}, ErrClosed
	}
	var (
		answer Answer
		err    error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { <-p.turns }()
		if answer, err = p.attempt(ctx, p.take, query); err != nil {
			answer, err = p.attempt(ctx, p.start, query)
		}
	}()
	select {
	case <-done:
	case <-ctx.Done():
		return Answer{}, ctx.Err()
	}
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case p.lifetime.Err() != nil:
		return Answer{}, ErrClosed
	default:
		return Answer{}, fmt.Errorf("solver %s failed: %w", p.command.Name, err)
	}
}

// Close ends the queries in progress and returns once every process is gone.
func (p *Pool) Close() {
	p.closing.Do(func() {
		p.cancel()
		for range cap(p.turns) {
			p.turns <- struct{}{}
		}
		var kills sync.WaitGroup
		for len(p.idle) > 0 {
			w := <-p.idle
			kills.Go(func() { w.kill() })
		}
		kills.Wait()
	})
}

// take gives an idle worker, or starts one.
func (p *Pool) take(ctx context.Context) (*worker, error) {
	select {
	case w := <-p.idle:
		return w, nil
	case p.starter <- struct{}{}:
		defer func() { <-p.starter }()
	}
	if begun := time.Now(); len(p.idle) > 0 || p.alive.Load() > 0 {
		select {
		case w := <-p.idle:
			p.patience -= time.Since(begun)
			return w, nil
		case <-ctx.Done():
		case <-time.After(max(p.patience, time.Millisecond)):
		}
	}
	begun := time.Now()
	defer func() { p.patience = time.Since(begun) }()
	return p.start(ctx)
}

func (p *Pool) start(ctx context.Context) (*worker, error) {
	if err := errors.Join(ctx.Err(), p.lifetime.Err()); err != nil {
		return nil, err
	}
	// Starting outlasts ctx, or short queries could keep a slow solver from ever starting.
	w, err := startWorker(p.lifetime, p.command)
	if err == nil {
		p.alive.Add(1)
	}
	return w, err
}

// release keeps a worker that is fit for more, if there is room.
func (p *Pool) release(w *worker, fit bool) {
	if fit && int(p.alive.Load()) <= cap(p.idle) {
		p.idle <- w
		return
	}
	w.kill()
	p.alive.Add(-1)
}

func (p *Pool) attempt(ctx context.Context, get func(context.Context) (*worker, error), query Query) (Answer, error) {
	w, err := get(ctx)
	if err != nil {
		return Answer{}, err
	}
	if err := ctx.Err(); err != nil {
		p.release(w, true)
		return Answer{}, err
	}

	running, finish := context.WithCancel(p.lifetime)
	defer finish()
	spare := context.AfterFunc(running, func() { w.kill() })
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, finish) })()
	answer, err := w.check(query)
	// A solver that gave up may have run out of memory, so it is not used again.
	p.release(w, spare() && err == nil && answer.Verdict != Unknown && w.queries < retirementAge)
	return answer, err
}

// Query is one satisfiability question.
type Query struct {
	// Text holds declarations and assertions only.
	Text string
	// Symbols are the constants whose values are wanted if Text is satisfiable.
	Symbols []string
}

// Verdict is a solver's answer to check-sat.
type Verdict int

// The verdicts.
const (
	Unknown Verdict = iota
	Sat
	Unsat
)

// Answer is the reply to a Query.
type Answer struct {
	Verdict Verdict
	// Values follows Query.Symbols when the verdict is Sat. False is 0 and true
	// is 1. A value that is not rational is nil.
	Values []*big.Rat
	// Reason is the solver's own word on an Unknown, if it has one.
	Reason string
}
