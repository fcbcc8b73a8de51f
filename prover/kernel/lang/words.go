package lang

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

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
