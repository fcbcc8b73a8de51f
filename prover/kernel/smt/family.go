package smt

import "github.com/numprove/numprove/prover/kernel/term"

// family is texts that equations connect.
type family struct {
	texts     []*term.Term
	has       map[term.ID]bool
	equations []*term.Term
}

// group sorts the sides of equations into families, in order of appearance.
func group(equations []*term.Term) []*family {
	parent := map[term.ID]term.ID{}
	var root func(term.ID) term.ID
	root = func(id term.ID) term.ID {
		if up, ok := parent[id]; ok {
			parent[id] = root(up)
			return parent[id]
		}
		return id
	}
	for _, equation := range equations {
		if a, b := root(equation.Args[0].ID), root(equation.Args[1].ID); a != b {
			parent[a] = b
		}
	}
	var families []*family
	byRoot := map[term.ID]*family{}
	for _, equation := range equations {
		id := root(equation.Args[0].ID)
		if byRoot[id] == nil {
			byRoot[id] = &family{has: map[term.ID]bool{}}
			families = append(families, byRoot[id])
		}
		f := byRoot[id]
		f.equations = append(f.equations, equation)
		for _, text := range equation.Args {
			if !f.has[text.ID] {
				f.has[text.ID] = true
				f.texts = append(f.texts, text)
			}
		}
	}
	return families
}
