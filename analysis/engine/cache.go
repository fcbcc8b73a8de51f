package engine

import (
	"slices"
	"strconv"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/source"
)

// A program is many times the size of its text, but all of a schema's should
// fit. So is an example, which has every posting.
const (
	cachedPrograms, cachedProgramText = 128, 256 << 10
	cachedAnswers, cachedAnswerText   = 4096, 1 << 20
)

// cache remembers answers by the keys of their questions.
type cache struct {
	programs *store[loadedScript]
	surveys  *store[prover.Survey]
	results  *store[prover.Result]
	findings *store[foundAmong]
}

func newCache() *cache {
	return &cache{
		programs: newStore[loadedScript](cachedPrograms, cachedProgramText),
		surveys:  newStore[prover.Survey](cachedAnswers, cachedAnswerText),
		results:  newStore[prover.Result](cachedAnswers, cachedAnswerText),
		findings: newStore[foundAmong](2*cachedAnswers, cachedAnswerText/4),
	}
}

// load parses a template again if it has moved, since a program words reasons
// and titles with line numbers. Its results outlive the move.
func (c *cache) load(m *Member) (*program.Program, []source.Diagnostic) {
	id := kernel.Key{}.With(m.File.Path, m.File.Text, Scripts{m}.lines(), strconv.FormatBool(m.IsIR))
	loaded, ok := c.programs.Get(id)
	if !ok {
		loaded.program, loaded.diagnostics = m.Load()
		c.programs.Add(id, loaded, len(m.File.Text))
	}
	var diagnostics []source.Diagnostic
	for _, d := range loaded.diagnostics {
		diagnostics = append(diagnostics, Scripts{m}.diagnostic(d))
	}
	return loaded.program, diagnostics
}

func (c *cache) result(id kernel.Key, scripts Scripts) (prover.Result, bool) {
	known, ok := c.results.Get(id)
	return scripts.result(known), ok
}

func (c *cache) addResult(id kernel.Key, scripts Scripts, result prover.Result) {
	switch {
	case isFleeting(result):
	case result.Proof.Holds() && len(result.Asserts) == 0:
		c.results.Add(id, result, 0) // A proof has no example.
	default:
		c.results.Add(id, result, scripts.size())
	}
}

type loadedScript struct {
	program     *program.Program
	diagnostics []source.Diagnostic
}

// isFleeting is true of free text too, because that may quote a place in the properties.
func isFleeting(result prover.Result) bool {
	return result.Transient || result.Reason != "" || len(result.Warnings) > 0 ||
		slices.ContainsFunc(result.Asserts, isFleeting)
}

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
