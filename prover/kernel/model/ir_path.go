package model

import "github.com/numprove/numprove/prover/kernel/term"

// path is a set of ways through a program. It remembers how it came about, so
// that branches which meet again give back the condition they started from.
type path struct {
	holds *term.Term
	// A half is the part of its whole on which turn holds.
	whole, otherHalf *path
	turn             *term.Term
	// A union has parts, which are not unions.
	parts []*path
}

// split divides a path by a condition. A half that plainly cannot be taken is nil.
func (p *path) split(condition *term.Term) (then, otherwise *path) {
	half := func(turn *term.Term) *path {
		return &path{holds: brief(term.And(p.holds, turn)), whole: p, turn: turn}
	}
	then, otherwise = half(condition), half(term.Not(condition))
	switch {
	case then.holds == term.False:
		return nil, p
	case otherwise.holds == term.False:
		return p, nil
	}
	then.otherHalf, otherwise.otherHalf = otherwise, then
	return then, otherwise
}

// maxTurns keeps conditions short, or n jumps in a row would cost n² terms.
const maxTurns = 8

func brief(condition *term.Term) *term.Term {
	if len(condition.Args) > maxTurns {
		return term.Seal(condition)
	}
	return condition
}

// join unites paths that exclude each other.
func join(paths []*path) *path {
	if len(paths) == 1 {
		return paths[0]
	}
	var seen []*path
	present := map[*path]bool{}
	var add func(*path)
	add = func(p *path) {
		switch {
		case p.parts != nil:
			for _, part := range p.parts {
				add(part)
			}
		case present[p.otherHalf]:
			delete(present, p.otherHalf)
			add(p.whole)
		default:
			present[p], seen = true, append(seen, p)
		}
	}
	for _, p := range paths {
		add(p)
	}
	var parts []*path
	var ways []*term.Term
	for _, p := range seen {
		if present[p] {
			parts, ways = append(parts, p), append(ways, p.holds)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &path{holds: term.Or(ways...), parts: parts}
}

// within tells a path from the rest of one that contains it.
func (p *path) within(outer *path) *term.Term {
	var turns []*term.Term
	for at := p; at != outer; at = at.whole {
		if at.whole == nil || len(turns) == maxTurns {
			return p.holds
		}
		turns = append(turns, at.turn)
	}
	return term.And(turns...)
}
