package model

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// The machine sees a hole as a literal, and its compiler treats literals otherwise than variables.
// The interpreters differ only in that a literal portion may pass 100%.

// MayBeWorld lists the holes that can spell a whole source as @world.
func MayBeWorld(s *script.Script) (holes []*script.VarDecl) {
	if !s.HasHoles {
		return nil
	}
	s.Inspect(func(node script.Node) bool {
		if from, ok := node.(*script.FromAccount); ok {
			if hole := wholeHole(from.Account); hole != nil && !slices.Contains(holes, hole) {
				holes = append(holes, hole)
			}
		}
		return true
	})
	return holes
}

func wholeHole(e script.Expr) *script.VarDecl {
	if account, ok := e.(*script.Account); ok && len(account.Parts) == 1 {
		e = account.Parts[0]
	}
	if use, ok := e.(*script.Variable); ok && script.Spliced(use) && use.Decl.Type != script.TypeNumber {
		return use.Decl
	}
	return nil
}

// splitOnWorld models the script for each choice of the holes that are @world, since the
// machine decides from the text which sources are unbounded. The cases are apart, and leave none out.
func splitOnWorld(code Code, start Start, open, worlds []*script.VarDecl) *Run {
	if len(open) == 0 {
		return runOnce(code, props.Machine, start, worlds)
	}
	return Either(isWorld(start.Inputs[open[0].Name]),
		splitOnWorld(code, start, open[1:], append(slices.Clip(worlds), open[0])), splitOnWorld(code, start, open[1:], worlds))
}

// compile fails the run where the compiler would refuse the text that the holes make. Names come first.
func (m *machine) compile(s *script.Script) {
	if !s.HasHoles {
		return
	}
	for _, decl := range s.Vars {
		if decl.Splice != nil && decl.Type != script.TypeMonetary {
			m.declare(decl)
		}
	}
	s.Inspect(func(node script.Node) bool {
		if account, ok := node.(*script.Account); ok && script.Spliced(account) {
			m.evaluate(account)
		}
		return true
	})
	s.Inspect(func(node script.Node) bool {
		switch node := node.(type) {
		case *script.Account:
			return false
		case *script.Variable:
			if script.Spliced(node) && node.Decl.Type == script.TypeNumber {
				m.refuseIf(term.IsNegative(m.evaluate(node).Num), node)
			}
		case *script.Send:
			m.compileSource(node.Source, node.Sent.All)
		case *script.FromShares:
			m.compileShares(node, node.Portions())
		case *script.ToShares:
			m.compileShares(node, script.Limits(node.Clauses))
		}
		return true
	})
}

func (m *machine) refuseIf(condition *term.Term, at script.Node) {
	m.failIf(condition, props.OtherFailure, at.Where())
}

// compileSource gives the literal accounts that a source empties.
func (m *machine) compileSource(from script.Source, all bool) (emptied []Value) {
	switch from := from.(type) {
	case *script.FromAccount:
		m.refuseIf(term.Boolean(m.isWorld(from) && (all || from.Unbounded || from.Overdraft != nil)), from)
		if _, literal := from.Account.(*script.Account); literal || script.Spliced(from.Account) {
			return []Value{m.evaluate(from.Account)}
		}
	case *script.FromCapped:
		m.compileSource(from.Source, false)
	case *script.FromShares:
		for _, share := range from.Shares {
			m.compileSource(share.Source, false)
		}
	case *script.FromList:
		for i, item := range from.Sources {
			own := m.compileSource(item, all)
			m.refuseIf(term.Boolean(i < len(from.Sources)-1 && m.endsUnbounded(item)), item)
			for _, account := range own {
				for _, earlier := range emptied {
					m.refuseIf(account.Equals(earlier), item)
				}
			}
			emptied = append(emptied, own...)
		}
	}
	return emptied
}

// compileShares wants the literal ones to make 100%, or less if there is a `remaining`.
func (m *machine) compileShares(block script.Node, portions []script.Expr) {
	if !slices.ContainsFunc(portions, script.Spliced) {
		return
	}
	total := term.Zero
	for _, portion := range portions {
		if _, variable := portion.(*script.Variable); portion != nil && (!variable || script.Spliced(portion)) {
			total = term.Add(total, m.evaluate(portion).Num)
		}
	}
	if slices.Contains(portions, nil) {
		m.refuseIf(term.Le(term.One, total), block)
	} else {
		m.refuseIf(term.Not(term.Eq(total, term.One)), block)
	}
}
