package engine

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/numprove/numprove/prover/kernel"
)

// store forgets what was used longest ago, once it has too many entries or they
// were made from too much text. It keeps the newest whatever its size.
type store[V any] struct {
	mu      sync.Mutex
	entries *simplelru.LRU[kernel.Key, sized[V]]
	room    int
}

type sized[V any] struct {
	value V
	size  int
}

func newStore[V any](count, text int) *store[V] {
	s := &store[V]{room: text}
	s.entries, _ = simplelru.NewLRU(count, func(_ kernel.Key, entry sized[V]) { s.room += entry.size }) // Only a count below 1 is refused.
	return s
}

func (s *store[V]) Get(id kernel.Key) (V, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry, ok := s.entries.Get(id)
	return entry.value, ok
}

func (s *store[V]) Add(id kernel.Key, value V, size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries.Remove(id)
	s.entries.Add(id, sized[V]{value, size})
	for s.room -= size; s.room < 0 && s.entries.Len() > 1; {
		s.entries.RemoveOldest()
	}
}
