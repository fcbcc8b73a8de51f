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
	// patience is how long new work waits while slow work of its own priority holds every place.
	patience = 300 * time.Millisecond
	// standAside keeps displaced work from coming back between the stages of what displaced it.
	standAside = 500 * time.Millisecond
)

// gate is a semaphore that admits the waiter of highest priority first.
type gate struct {
	mu         sync.Mutex
	free, held int
	waiting    []*turn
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
	// again marks work that was displaced, which goes after the new work of its priority. byEqual says that such work displaced it.
	again, byEqual, impatient bool
}

// await gives a place that use must then take, or nil if ctx ends first.
func (g *gate) await(ctx context.Context, c *Claim) *turn { return g.queue(ctx, &turn{Claim: c}) }

func (g *gate) queue(ctx context.Context, t *turn) *turn {
	if ctx.Err() != nil {
		return nil
	}
	t.admitted = make(chan struct{})
	g.update(func() { g.waiting = append(g.waiting, t) })
	if t.Yields && !t.again {
		defer time.AfterFunc(patience, func() { g.update(func() { t.impatient = true }) }).Stop()
	}
	select {
	case <-t.admitted:
		return t
	case <-ctx.Done():
		g.update(func() {
			if !remove(&g.waiting, t) {
				g.free, g.held = g.free+1, g.held-1
			}
		})
		return nil
	}
}

// use does work in a place, and from its start again each time that it is
// displaced. What work finds counts only if its context has not ended.
func (g *gate) use(ctx context.Context, t *turn, work func(context.Context)) {
	for t != nil && !g.stay(ctx, t, work) {
		if !t.byEqual {
			select {
			case <-time.After(standAside):
			case <-ctx.Done():
			}
		}
		t = g.queue(ctx, &turn{Claim: t.Claim, again: true})
	}
}

// stay reports whether the work was left to finish.
func (g *gate) stay(ctx context.Context, t *turn, work func(context.Context)) bool {
	t.ctx, t.stop = context.WithCancel(ctx)
	left := false
	defer g.update(func() {
		t.stop()
		remove(&g.overdue, t)
		g.free, g.held, left = g.free+1, g.held-1, true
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
		g.free, g.held = g.free-1, g.held+1
		close(next.admitted)
	}
	leaving := func(t *turn) bool { return t.ctx.Err() != nil }
	if len(g.waiting) == 0 || len(g.overdue) == 0 || slices.ContainsFunc(g.overdue, leaving) {
		return
	}
	next := slices.MaxFunc(g.waiting, byPriority)
	if lowest := slices.MinFunc(g.overdue, byPriority); lowest.Priority < next.Priority {
		lowest.stop()
	} else if at := slices.IndexFunc(g.overdue, func(t *turn) bool { return !t.again && t.Priority == next.Priority }); at >= 0 && next.impatient && len(g.overdue) == g.held {
		g.overdue[at].byEqual = true
		g.overdue[at].stop()
	}
}

func byPriority(a, b *turn) int { return cmp.Compare(a.rank(), b.rank()) }

func (t *turn) rank() int {
	if t.again {
		return 2 * t.Priority
	}
	return 2*t.Priority + 1
}

func remove(turns *[]*turn, t *turn) bool {
	i := slices.Index(*turns, t)
	if i >= 0 {
		*turns = slices.Delete(*turns, i, i+1)
	}
	return i >= 0
}
