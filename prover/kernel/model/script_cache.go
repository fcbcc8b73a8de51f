package model

import (
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// balanceCache models the two ways in which the reference's cache of balances
// shows. It never prefetches @world, so a save or a scaling that comes to it
// before any balance() takes it to have started at 0. And scaling fails on an
// account that has no entry in any scale of the asset.
type balanceCache struct {
	// Both are off for a script that could not tell.
	tracksLoads, tracksEntries bool

	loads   []load
	entries []cacheEntry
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

func (c *balanceCache) touchIfPositive(h Holding, amount *term.Term) {
	if c.tracksEntries {
		c.touch(h, term.IsPositive(amount))
	}
}

func (c *balanceCache) loadFromStore(reached *term.Term, h Holding) {
	c.touch(h, reached)
	c.loads = append(c.loads, load{func(other Holding) *term.Term { return term.And(reached, h.equals(other)) }, true})
}

func (c *balanceCache) loadWithoutStore(reached *term.Term, hits func(Holding) *term.Term) {
	c.loads = append(c.loads, load{func(h Holding) *term.Term { return term.And(reached, hits(h)) }, false})
}

func anyEntry(entries []cacheEntry, matches func(Holding) *term.Term) *term.Term {
	found := make([]*term.Term, len(entries))
	for i, entry := range entries {
		found[i] = term.And(entry.exists, matches(entry.Holding))
	}
	return term.Or(found...)
}

// cachedBalance is the running balance as the reference holds it.
func (in *interpreter) cachedBalance(h Holding) *term.Term {
	balance := in.balance(h)
	if !in.cache.tracksLoads || isWorld(h.Account) == term.False {
		return balance
	}
	fromStore := term.False
	for i := len(in.cache.loads) - 1; i >= 0; i-- {
		each := in.cache.loads[i]
		fromStore = term.If(each.hits(h), term.Boolean(each.fromStore), fromStore)
	}
	return term.Sub(balance, term.When(term.And(isWorld(h.Account), term.Not(fromStore)), in.before.Balance(h)))
}
