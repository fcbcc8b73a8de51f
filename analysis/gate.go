package analysis

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// gate is a semaphore that admits the waiter of highest priority first.
type gate struct {
	mu      sync.Mutex
	free    int
	waiting []*waiter
}

type waiter struct {
	priority int
	admitted chan struct{}
}

// enter reports whether it took a place, which leave must then give back.
func (g *gate) enter(ctx context.Context, priority int) bool {
	if ctx.Err() != nil {
		return false
	}
	w := &waiter{priority: priority, admitted: make(chan struct{})}
	g.update(func() { g.waiting = append(g.waiting, w) })
	select {
	case <-w.admitted:
		return true
	case <-ctx.Done():
		g.update(func() {
			if !g.remove(w) {
				g.free++
			}
		})
		return false
	}
}

func (g *gate) leave() { g.update(func() { g.free++ }) }

// update makes a change and admits whoever then fits.
func (g *gate) update(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
	for g.free > 0 && len(g.waiting) > 0 {
		next := slices.MaxFunc(g.waiting, func(a, b *waiter) int { return cmp.Compare(a.priority, b.priority) })
		g.remove(next)
		g.free--
		close(next.admitted)
	}
}

func (g *gate) remove(w *waiter) bool {
	i := slices.Index(g.waiting, w)
	if i >= 0 {
		g.waiting = slices.Delete(g.waiting, i, i+1)
	}
	return i >= 0
}
