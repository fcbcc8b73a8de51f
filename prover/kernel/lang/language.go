// Package lang is sets of strings, as minimal deterministic automata. It lets
// us reason about names and patterns without a string solver.
package lang

import (
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// Language is an immutable regular set of strings. Equal sets have equal IDs.
type Language struct {
	id     ID
	states []state // the first is the start
}

// ID identifies a set of strings.
type ID = xxh3.Uint128

type state struct {
	accepts bool
	edges   []edge // ascending, and covering every rune
}

// edge takes the runes above the previous edge's, up to last.
type edge struct {
	last rune
	to   int
}

// ID is the same for equal sets.
func (l *Language) ID() ID { return l.id }

// IsEmpty reports whether no string is in the set.
func (l *Language) IsEmpty() bool { return len(l.states) == 1 && !l.states[0].accepts }

// IsEverything reports whether every string is in the set.
func (l *Language) IsEverything() bool { return len(l.states) == 1 && l.states[0].accepts }

// Has reports whether text is in the set.
func (l *Language) Has(text string) bool { return l.states[l.walk(0, text)].accepts }

func (l *Language) walk(from int, text string) int {
	for _, r := range text {
		from = l.step(from, r)
	}
	return from
}

func (l *Language) step(from int, r rune) int {
	edges := l.states[from].edges
	for len(edges) > 8 && r > edges[len(edges)/2].last {
		edges = edges[len(edges)/2+1:]
	}
	for r > edges[0].last {
		edges = edges[1:]
	}
	return edges[0].to
}

// explore builds the automaton whose states are the keys that next reaches
// from start. cuts lists, ascending, the last rune of each range that a key
// treats alike. It gives nil past maxStates or maxEdges.
func explore[K comparable](start K, accepts func(K) bool, cuts func(K) []rune, next func(K, rune) K) *Language {
	keys, index := []K{start}, map[K]int{start: 0}
	var states []state
	edges := 0
	for i := 0; i < len(keys); i++ {
		if len(keys) > maxStates || edges > maxEdges {
			return nil
		}
		current := state{accepts: accepts(keys[i])}
		for _, last := range cuts(keys[i]) {
			key := next(keys[i], last)
			if _, known := index[key]; !known {
				index[key] = len(keys)
				keys = append(keys, key)
			}
			current.edges = append(current.edges, edge{last, index[key]})
		}
		states, edges = append(states, current), edges+len(current.edges)
	}
	return minimize(states)
}

const maxStates, maxEdges = 2000, 60_000

// minimize merges equivalent states by Moore's refinement. States come in
// breadth-first order, which merging keeps, so the result is canonical.
func minimize(states []state) *Language {
	class, refined := make([]int, len(states)), make([]int, len(states))
	classes := make(map[ID]int, len(states))
	var signature []byte
	var edges []edge
	for count := -1; count != len(classes); class, refined = refined, class {
		count = max(count, len(classes), 1)
		clear(classes)
		for i, s := range states {
			s = s.renumbered(class, edges[:0])
			signature, edges = s.appendTo(binary.AppendUvarint(signature[:0], uint64(class[i]))), s.edges
			id := xxh3.Hash128(signature)
			number, known := classes[id]
			if !known {
				number = len(classes)
				classes[id] = number
			}
			refined[i] = number
		}
	}
	merged := make([]state, 0, len(classes))
	signature = signature[:0]
	for i, s := range states {
		if class[i] == len(merged) {
			merged = append(merged, s.renumbered(class, nil))
			signature = merged[class[i]].appendTo(signature)
		}
	}
	return &Language{id: xxh3.Hash128(signature), states: merged}
}

func (s state) renumbered(class []int, edges []edge) state {
	for _, e := range s.edges {
		if n := len(edges); n > 0 && edges[n-1].to == class[e.to] {
			edges = edges[:n-1]
		}
		edges = append(edges, edge{e.last, class[e.to]})
	}
	return state{s.accepts, edges}
}

func (s state) appendTo(bytes []byte) []byte {
	flag := byte(0)
	if s.accepts {
		flag = 1
	}
	bytes = append(bytes, flag)
	for _, e := range s.edges {
		bytes = binary.AppendUvarint(binary.AppendUvarint(bytes, uint64(e.last)), uint64(e.to))
	}
	return bytes
}

func (s state) cuts() []rune {
	cuts := make([]rune, len(s.edges))
	for i, e := range s.edges {
		cuts[i] = e.last
	}
	return cuts
}

func sortedCuts(cuts []rune) []rune {
	cuts = append(cuts, unicode.MaxRune)
	slices.Sort(cuts)
	return slices.DeleteFunc(slices.Compact(cuts), func(r rune) bool { return r < 0 })
}

// readable is the order in which we would rather spell a made-up name.
const readable = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ:/_-!?. "

// Words gives up to limit strings of the set, short and readable ones first.
// all reports that the set has no others.
func (l *Language) Words(limit int) (words []string, all bool) {
	type prefix struct {
		text  string
		state int
	}
	all = true
	visits := make([]int, len(l.states))
	for queue := []prefix{{}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if l.states[at.state].accepts {
			if len(words) == limit {
				return words, false
			}
			words = append(words, at.text)
		}
		for _, r := range l.liveRunes(at.state, limit+1) {
			// A state reached by more prefixes than the limit leads to enough words already.
			to := l.step(at.state, r)
			visits[to]++
			if visits[to] > limit {
				all = false
				continue
			}
			queue = append(queue, prefix{at.text + string(r), to})
		}
	}
	return words, all
}

// liveRunes gives runes after which a state can still accept: the readable ones
// and up to perEdge more for each edge.
func (l *Language) liveRunes(from, perEdge int) []rune {
	runes := []rune(readable)
	var unprintable []rune
	first := rune(0)
	for _, e := range l.states[from].edges {
		for r := first; r <= min(e.last, first+rune(perEdge)); r++ {
			switch {
			case !utf8.ValidRune(r) || slices.Contains(runes, r):
			case unicode.IsPrint(r):
				runes = append(runes, r)
			default:
				unprintable = append(unprintable, r)
			}
		}
		first = e.last + 1
	}
	return slices.DeleteFunc(append(runes, unprintable...), func(r rune) bool { return l.isDead(l.step(from, r)) })
}

func (l *Language) isDead(s int) bool {
	return !l.states[s].accepts && len(l.states[s].edges) == 1 && l.states[s].edges[0].to == s
}

// IsFinite reports whether the set's strings have a greatest length.
func (l *Language) IsFinite() bool {
	entered, left := make([]bool, len(l.states)), make([]bool, len(l.states))
	var loops func(int) bool
	loops = func(s int) bool {
		if l.isDead(s) || entered[s] {
			return entered[s] && !left[s]
		}
		entered[s] = true
		found := slices.ContainsFunc(l.states[s].edges, func(e edge) bool { return loops(e.to) })
		left[s] = true
		return found
	}
	return !loops(0)
}
