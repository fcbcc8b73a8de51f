package model

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// balanceCache models the ways in which an interpreter's cache of balances shows.
//
// The official module never prefetches @world, so a save or a scaling that comes
// to it before any balance() takes it to have started at 0. And scaling fails on
// an account that has no entry in any scale of the asset.
//
// Ledger 2's interpreter never loads @world, nor a balance that it has changed already.
type balanceCache struct {
	// Both are off for a script that could not tell.
	tracksLoads, tracksEntries bool

	loads   []load
	entries []cacheEntry
	// asked are the balances that ledger 2's interpreter will load with the next one that it lacks.
	asked []cacheEntry
	// branches counts the `oneof` sources around the present point, which may undo a load.
	branches int
}

// load fixes the starting balance of each holding that it hits, if none did before.
type load struct {
	hits      func(Holding) *term.Term
	fromStore bool
}

type cacheEntry struct {
	Holding
	exists *term.Term
}

func newBalanceCache(s *script.Script) balanceCache {
	var cache balanceCache
	for _, statement := range s.Statements {
		script.Inspect(statement, func(node script.Node) bool {
			switch node := node.(type) {
			case *script.Call:
				cache.tracksLoads = cache.tracksLoads || node.Name == "balance" || node.Name == "overdraft"
			case *script.FromAccount:
				if node.Swap != nil {
					cache.tracksLoads, cache.tracksEntries = true, true
				}
			}
			return true
		})
	}
	return cache
}

func (c *balanceCache) touch(h Holding, condition *term.Term) {
	if c.tracksEntries {
		c.entries = append(c.entries, cacheEntry{h, condition})
	}
}

func (c *balanceCache) loadFromStore(reached *term.Term, h Holding) {
	c.touch(h, reached)
	c.loads = append(c.loads, load{func(other Holding) *term.Term { return term.And(reached, h.equals(other)) }, true})
}

func (c *balanceCache) loadWithoutStore(reached *term.Term, hits func(Holding) *term.Term) {
	c.loads = append(c.loads, load{func(h Holding) *term.Term { return term.And(reached, hits(h)) }, false})
}

func (c *balanceCache) keepLoadsIf(first int, kept *term.Term) {
	for i, each := range c.loads[first:] {
		c.loads[first+i].hits = func(h Holding) *term.Term { return term.And(kept, each.hits(h)) }
	}
}

func (c *balanceCache) has(h Holding) *term.Term {
	ways := make([]*term.Term, len(c.loads))
	for i, each := range c.loads {
		ways[i] = each.hits(h)
	}
	return term.Or(ways...)
}

func (in *interpreter) tracksChanges() bool {
	return in.runtime == props.Interpreter && in.cache.tracksLoads
}

// fetch is the early pass coming to a balance.
func (in *interpreter) fetch(h Holding) {
	in.cache.touch(h, term.Not(isWorld(h.Account)))
	if in.tracksChanges() {
		in.cache.loadFromStore(term.True, h)
	}
}

// changed notes that a balance, which may not be loaded, has changed if a condition holds.
func (in *interpreter) changed(h Holding, condition *term.Term) {
	if in.tracksChanges() {
		in.cache.loadWithoutStore(term.And(in.reached, condition), h.equals)
	}
}

// ask is balance() or overdraft() coming to a balance.
func (in *interpreter) ask(h Holding) {
	c := &in.cache
	if in.tracksChanges() && (c.branches > 0 || len(c.asked) > 0) {
		// What is asked again stays on the list, and so comes back after a `oneof` has undone its load.
		c.asked = append(c.asked, cacheEntry{h, term.And(in.reached, term.Not(isWorld(h.Account)))})
		lacks := term.And(in.reached, anyEntry(c.asked, func(h Holding) *term.Term { return term.Not(c.has(h)) }))
		for i, entry := range c.asked {
			c.loadFromStore(term.And(in.reached, entry.exists), entry.Holding)
			c.asked[i].exists = term.And(entry.exists, term.Not(lacks))
		}
	}
	c.loadFromStore(in.reached, h)
}

func anyEntry(entries []cacheEntry, matches func(Holding) *term.Term) *term.Term {
	found := make([]*term.Term, len(entries))
	for i, entry := range entries {
		found[i] = term.And(entry.exists, matches(entry.Holding))
	}
	return term.Or(found...)
}

// cachedBalance is the running balance as the interpreter holds it.
func (in *interpreter) cachedBalance(h Holding) *term.Term {
	world, fromStore := isWorld(h.Account), term.True
	if in.tracksChanges() || in.cache.tracksLoads && world != term.False {
		fromStore = term.False
		for _, each := range slices.Backward(in.cache.loads) {
			fromStore = term.If(each.hits(h), term.Boolean(each.fromStore), fromStore)
		}
	}
	missed := term.And(world, term.Not(fromStore))
	if in.runtime == props.Interpreter {
		missed = term.Or(world, term.Not(fromStore))
	}
	return term.Sub(in.balance(h), term.When(missed, in.stored(h)))
}
