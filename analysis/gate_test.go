package analysis

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
)

func TestGateAdmitsByPriorityAndSkipsTheCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := gate{free: 1}
		g.enter(t.Context(), 0)
		cancelled, cancel := context.WithCancel(t.Context())
		var order []int
		for priority, ctx := range map[int]context.Context{1: t.Context(), 3: t.Context(), 4: cancelled, 2: t.Context()} {
			go func() {
				if g.enter(ctx, priority) {
					order = append(order, priority)
					g.leave()
				}
			}()
		}
		synctest.Wait()
		cancel()
		synctest.Wait()
		g.leave()
		synctest.Wait()
		if !slices.Equal(order, []int{3, 2, 1}) || g.free != 1 {
			t.Errorf("admitted %v, leaving %d free", order, g.free)
		}
	})
}
