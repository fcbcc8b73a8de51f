package engine

import (
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/source"
)

// What each store may hold, in bytes. All that is known of a ledger of several hundred templates fits.
const (
	cachedPrograms, cachedResults, cachedOthers = 64 << 20, 24 << 20, 8 << 20
	// Charts and audits are counted, and not measured.
	cachedLedgers = 16
	// A program is this many times the size of its text, and an answer with no example about this size.
	programGrowth, answerSize = 100, 256
)

// cache remembers answers by the keys of their questions.
type cache struct {
	programs *store[loadedScript]
	audits   *store[*audit.Result]
	charts   *store[*model.Chart]
	surveys  *store[prover.Survey]
	results  *store[prover.Result]
	findings *store[foundAmong]
	// invariants has the verdicts on each, for a whole ledger.
	invariants *store[[]prover.Result]
}

func newCache() *cache {
	return &cache{
		programs:   newStore[loadedScript](cachedPrograms),
		audits:     newStore[*audit.Result](cachedLedgers),
		charts:     newStore[*model.Chart](cachedLedgers),
		surveys:    newStore[prover.Survey](cachedOthers),
		results:    newStore[prover.Result](cachedResults),
		findings:   newStore[foundAmong](cachedOthers),
		invariants: newStore[[]prover.Result](cachedOthers),
	}
}

// load parses a template again if it has moved, since a program words reasons
// and titles with line numbers. Its results outlive the move.
func (c *cache) load(m *Member) (*program.Program, []source.Diagnostic) {
	id := kernel.Key{}.With(m.File.Path, m.File.Text, Scripts{m}.lines(), strconv.FormatBool(m.IsIR))
	loaded, ok := c.programs.Get(id)
	if !ok {
		loaded.program, loaded.diagnostics = m.Load()
		c.programs.Add(id, loaded, programGrowth*len(m.File.Text)+answerSize)
	}
	var diagnostics []source.Diagnostic
	for _, d := range loaded.diagnostics {
		diagnostics = append(diagnostics, Scripts{m}.diagnostic(d))
	}
	return loaded.program, diagnostics
}

// chart prefers an equal one whose set of accounts is worked out already.
func (c *cache) chart(read *model.Chart) *model.Chart {
	if read == nil {
		return nil
	}
	id := kernel.Key{}.With(read.Digest())
	if known, ok := c.charts.Get(id); ok {
		return known
	}
	c.charts.Add(id, read, 1)
	return read
}

func (c *cache) result(id kernel.Key, scripts Scripts) (prover.Result, bool) {
	known, ok := c.results.Get(id)
	return scripts.result(known), ok
}

func (c *cache) Recall(id kernel.Key) (prover.Result, bool) { return c.results.Get(id) }

func (c *cache) Remember(id kernel.Key, result prover.Result) {
	if !isFleeting(result) {
		c.results.Add(id, result, sizeOf(result))
	}
}

// sizeOf estimates the bytes that some results take, most of which are an example's.
func sizeOf(results ...prover.Result) (size int) {
	const ofResult, ofExample, ofRow = 512, 8 << 10, 1 << 10
	for _, result := range results {
		size += ofResult + sizeOf(result.Asserts...)
		if e := result.Example; e != nil {
			size += ofExample + ofRow*(len(e.Outcome.Postings)+len(e.Input.Balances)+len(e.Steps)*len(e.Changes)/4)
		}
	}
	return size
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

// store forgets what was used longest ago, once its entries are too large together.
// It keeps the newest whatever its size.
type store[V any] struct {
	mu      sync.Mutex
	entries *simplelru.LRU[kernel.Key, sized[V]]
	room    int
}

type sized[V any] struct {
	value V
	size  int
}

func newStore[V any](room int) *store[V] {
	s := &store[V]{room: room}
	s.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ kernel.Key, entry sized[V]) { s.room += entry.size }) // Only a count below 1 is refused.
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
