// Package solver runs SMT-LIB2 queries on a pool of long-lived processes.
package solver

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"sync"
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

// Pool runs queries on a bounded number of solver processes, which it starts as
// they are needed. It is safe for concurrent use.
type Pool struct {
	command Command
	// turns holds one token for each worker that is busy or starting.
	turns    chan struct{}
	lifetime context.Context
	cancel   context.CancelFunc
	closing  sync.Once

	mu   sync.Mutex
	idle []*worker
}

// NewPool returns a pool of at most size processes, and at least one.
func NewPool(command Command, size int) *Pool {
	lifetime, cancel := context.WithCancel(context.Background())
	return &Pool{command: command, turns: make(chan struct{}, max(size, 1)), lifetime: lifetime, cancel: cancel}
}

// Warm starts the missing workers in the background. A solver that cannot start
// is reported by the next Check.
func (p *Pool) Warm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for range cap(p.turns) - len(p.turns) - len(p.idle) {
		select {
		case p.turns <- struct{}{}:
			go func() {
				defer p.endTurn()
				if w, err := startWorker(p.lifetime, p.command); err == nil {
					p.rest(w)
				}
			}()
		default:
		}
	}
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
		defer p.endTurn()
		if answer, err = p.attempt(ctx, p.takeIdle(), query); err != nil {
			answer, err = p.attempt(ctx, nil, query)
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
		for w := p.takeIdle(); w != nil; w = p.takeIdle() {
			kills.Go(func() { w.kill() })
		}
		kills.Wait()
	})
}

// attempt runs query on w, or on a new worker if w is nil.
func (p *Pool) attempt(ctx context.Context, w *worker, query Query) (Answer, error) {
	if w == nil {
		err := errors.Join(ctx.Err(), p.lifetime.Err())
		if err == nil {
			// Starting outlasts ctx, or short queries could keep a slow solver from ever starting.
			w, err = startWorker(p.lifetime, p.command)
		}
		if err != nil {
			return Answer{}, err
		}
	}
	if err := ctx.Err(); err != nil {
		p.rest(w)
		return Answer{}, err
	}

	running, finish := context.WithCancel(p.lifetime)
	defer finish()
	spare := context.AfterFunc(running, func() { w.kill() })
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, finish) })()
	answer, err := w.check(query)
	// A solver that gave up may have run out of memory, so it is not used again.
	if spare() && err == nil && answer.Verdict != Unknown && w.queries < retirementAge {
		p.rest(w)
	} else {
		w.kill()
	}
	return answer, err
}

// takeIdle returns the worker that was used last, or nil.
func (p *Pool) takeIdle() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return w
}

func (p *Pool) rest(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

func (p *Pool) endTurn() { <-p.turns }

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
