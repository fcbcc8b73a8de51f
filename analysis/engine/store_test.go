package engine

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/prover/kernel"
)

func TestStoreIsBoundedBySize(t *testing.T) {
	for size, want := range map[int]int{1: 20, 30: 3, 500: 1} {
		s := newStore[int](100)
		for i := range 40 {
			id := kernel.Key{}.With(strings.Repeat(string(rune('A'+i/2)), size))
			s.Add(id, i, size)
			if got, _ := s.Get(id); got != i {
				t.Fatalf("got %d, want %d", got, i)
			}
		}
		if got := s.entries.Len(); got != want || s.room != 100-want*size {
			t.Errorf("texts of %d bytes: kept %d with room for %d, want %d", size, got, s.room, want)
		}
	}
}
