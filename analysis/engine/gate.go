package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// fairTurn is how long work keeps its place whoever waits. Most proofs end well within it.
	fairTurn = 100 * time.Millisecond
	// standAside keeps displaced work from coming back between the stages of what displaced it.
	standAside = 500 * time.Millisecond
)

// gate is a semaphore that admits the waiter of highest priority first.
type gate struct {
	mu      sync.Mutex
	free    int
	waiting []*turn
	// overdue has the work that may be stopped for a higher priority.
	overdue []*turn
}

// Claim is the standing of one check's work at a gate.
type Claim struct {
	// Priority is guarded by the gate.
	Priority int
	// Yields lets slow work be stopped for a higher priority, and done again later.
	Yields bool
}

// turn is one wait for a place, and the stay there.
type turn struct {
	*Claim
	admitted chan struct{}
	// ctx also ends when the work is displaced.
	ctx  context.Context
	stop context.CancelFunc
}

// await gives a place that use must then take, or nil if ctx ends first.
func (g *gate) await(ctx context.Context, c *Claim) *turn {
	if ctx.Err() != nil {
		return nil
	}
	t := &turn{Claim: c, admitted: make(chan struct{})}
	g.update(func() { g.waiting = append(g.waiting, t) })
	select {
	case <-t.admitted:
		return t
	case <-ctx.Done():
		g.update(func() {
			if !remove(&g.waiting, t) {
				g.free++
			}
		})
		return nil
	}
}

// use does work in a place, and from its start again each time that it is
// displaced. What work finds counts only if its context has not ended.
func (g *gate) use(ctx context.Context, t *turn, work func(context.Context)) {
	for t != nil && !g.stay(ctx, t, work) {
		select {
		case <-time.After(standAside):
		case <-ctx.Done():
		}
		t = g.await(ctx, t.Claim)
	}
}

// stay reports whether the work was left to finish.
func (g *gate) stay(ctx context.Context, t *turn, work func(context.Context)) bool {
	t.ctx, t.stop = context.WithCancel(ctx)
	left := false
	defer g.update(func() {
		t.stop()
		remove(&g.overdue, t)
		g.free, left = g.free+1, true
	})
	if t.Yields {
		defer time.AfterFunc(fairTurn, func() {
			g.update(func() {
				if !left {
					g.overdue = append(g.overdue, t)
				}
			})
		}).Stop()
	}
	work(t.ctx)
	return t.ctx.Err() == nil
}

// update makes a change, admits whoever then fits, and makes room for the next.
func (g *gate) update(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
	for g.free > 0 && len(g.waiting) > 0 {
		next := slices.MaxFunc(g.waiting, byPriority)
		remove(&g.waiting, next)
		g.free--
		close(next.admitted)
	}
	leaving := func(t *turn) bool { return t.ctx.Err() != nil }
	if len(g.waiting) > 0 && len(g.overdue) > 0 && !slices.ContainsFunc(g.overdue, leaving) {
		if lowest := slices.MinFunc(g.overdue, byPriority); lowest.Priority < slices.MaxFunc(g.waiting, byPriority).Priority {
			lowest.stop()
		}
	}
}

func byPriority(a, b *turn) int { return cmp.Compare(a.Priority, b.Priority) }

func remove(turns *[]*turn, t *turn) bool {
	i := slices.Index(*turns, t)
	if i >= 0 {
		*turns = slices.Delete(*turns, i, i+1)
	}
	return i >= 0
}
