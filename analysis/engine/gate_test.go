package engine

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestGateAdmitsByPriorityAndSkipsTheCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := gate{free: 1}
		first := g.await(t.Context(), &Claim{})
		cancelled, cancel := context.WithCancel(t.Context())
		var order []int
		for priority, ctx := range map[int]context.Context{1: t.Context(), 3: t.Context(), 4: cancelled, 2: t.Context()} {
			go func() {
				g.use(ctx, g.await(ctx, &Claim{Priority: priority}), func(context.Context) { order = append(order, priority) })
			}()
		}
		synctest.Wait()
		cancel()
		synctest.Wait()
		g.use(t.Context(), first, func(context.Context) {})
		synctest.Wait()
		if !slices.Equal(order, []int{3, 2, 1}) || g.free != 1 {
			t.Errorf("admitted %v, leaving %d free", order, g.free)
		}
	})
}

func TestSlowWorkYieldsToAHigherPriorityAndGetsAllItsTimeLater(t *testing.T) {
	const needed = 10 * time.Second
	for name, c := range map[string]struct {
		holder       Claim
		waits, total time.Duration
	}{
		"lower":             {Claim{1, true}, fairTurn, fairTurn + standAside + needed},
		"equal":             {Claim{2, true}, patience, patience + needed},
		"one that does not": {Claim{1, false}, needed, needed},
	} {
		synctest.Test(t, func(t *testing.T) {
			g, ctx, start := gate{free: 1}, t.Context(), time.Now()
			place := g.await(ctx, &c.holder)
			var waited time.Duration
			go func() {
				g.use(ctx, g.await(ctx, &Claim{2, true}), func(context.Context) { waited = time.Since(start) })
			}()
			g.use(ctx, place, func(ctx context.Context) {
				select {
				case <-ctx.Done():
				case <-time.After(needed):
				}
			})
			synctest.Wait()
			if total := time.Since(start); waited != c.waits || total != c.total || g.free != 1 {
				t.Errorf("%s: waited %s of %s, leaving %d free", name, waited, total, g.free)
			}
		})
	}
}
