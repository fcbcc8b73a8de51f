package lang

import (
	"strconv"

	lru "github.com/hashicorp/golang-lru/v2"
)

type operation struct {
	name, text  string
	left, right ID
}

// recent makes the same few operations, which every query repeats, nearly free.
var recent, _ = lru.New[operation, *Language](8192)

func remember(key operation, compute func() *Language) *Language {
	language, ok := recent.Get(key)
	if !ok {
		language = compute()
		recent.Add(key, language)
	}
	return language
}

// Split gives the strings of l that are in other, and those that are not.
// It fails if they would take too large an automaton.
func (l *Language) Split(other *Language) (inside, outside *Language, ok bool) {
	inside, outside = l.product("inside", other, func(a, b bool) bool { return a && b }), l
	if inside != nil && inside.id == l.id {
		outside = Nothing()
	} else if inside == nil || !inside.IsEmpty() {
		outside = l.product("outside", other, func(a, b bool) bool { return a && !b })
	}
	return inside, outside, inside != nil && outside != nil
}

func (l *Language) product(name string, other *Language, accepts func(a, b bool) bool) *Language {
	return remember(operation{name: name, left: l.id, right: other.id}, func() *Language {
		return explore([2]int{},
			func(s [2]int) bool { return accepts(l.states[s[0]].accepts, other.states[s[1]].accepts) },
			func(s [2]int) []rune { return sortedCuts(append(l.states[s[0]].cuts(), other.states[s[1]].cuts()...)) },
			func(s [2]int, r rune) [2]int { return [2]int{l.step(s[0], r), other.step(s[1], r)} })
	})
}

func (l *Language) reshaped(key operation, start int, accepts func(int) bool) *Language {
	key.left = l.id
	return remember(key, func() *Language {
		return explore(start, accepts, func(s int) []rune { return l.states[s].cuts() }, l.step)
	})
}

func (l *Language) from(start int) *Language {
	return l.reshaped(operation{name: "from", text: strconv.Itoa(start)}, start,
		func(s int) bool { return l.states[s].accepts })
}

// After gives the strings that are in l once prefix is put before them.
func (l *Language) After(prefix string) *Language { return l.from(l.walk(0, prefix)) }

// Before gives the strings that are in l once suffix is put after them.
func (l *Language) Before(suffix string) *Language {
	return l.reshaped(operation{name: "before", text: suffix}, 0,
		func(s int) bool { return l.states[l.walk(s, suffix)].accepts })
}

// Cut is one way to be in a language: a string of Head, a separator, then one of Tail.
type Cut struct{ Head, Tail *Language }

// Cuts lists every way that two strings around a separator can be in l.
func (l *Language) Cuts(separator string) (cuts []Cut) {
	seen := map[int]bool{}
	for s := range l.states {
		middle := l.walk(s, separator)
		if seen[middle] || l.from(middle).IsEmpty() {
			continue
		}
		seen[middle] = true
		head := l.reshaped(operation{name: "to " + strconv.Itoa(middle), text: separator}, 0,
			func(s int) bool { return l.walk(s, separator) == middle })
		cuts = append(cuts, Cut{head, l.from(middle)})
	}
	return cuts
}

// Union gives the strings of either, or nil if that takes too large an automaton.
func (l *Language) Union(other *Language) *Language {
	return l.product("union", other, func(a, b bool) bool { return a || b })
}

// Then gives a string of l, which holds no colon, a colon, and a string of
// rest. It is nil if that takes too large an automaton.
func (l *Language) Then(rest *Language) *Language {
	type place struct {
		in    *Language
		state int
		past  bool
	}
	return explore(place{in: l},
		func(p place) bool { return p.past && rest.states[p.state].accepts },
		func(p place) []rune { return sortedCuts(append(p.in.states[p.state].cuts(), ':'-1, ':')) },
		func(p place, r rune) place {
			if r == ':' && !p.past && l.states[p.state].accepts {
				return place{in: rest, past: true}
			}
			return place{p.in, p.in.step(p.state, r), p.past}
		})
}
