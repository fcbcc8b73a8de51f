package analysis

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// store forgets what was used longest ago, once it has too many entries or they
// were made from too much text. It keeps the newest whatever its size.
type store[V any] struct {
	mu      sync.Mutex
	entries *simplelru.LRU[key, V]
	room    int
}

func newStore[V any](count, text int) *store[V] {
	s := &store[V]{room: text}
	s.entries, _ = simplelru.NewLRU(count, func(id key, _ V) { s.room += id.size }) // Only a count below 1 is refused.
	return s
}

func (s *store[V]) Get(id key) (V, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entries.Get(id)
}

func (s *store[V]) Add(id key, value V) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries.Remove(id)
	s.entries.Add(id, value)
	for s.room -= id.size; s.room < 0 && s.entries.Len() > 1; {
		s.entries.RemoveOldest()
	}
}
