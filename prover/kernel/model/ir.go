package model

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script/ir"
)

// vm runs each instruction once, for all the ways that lead to it.
type vm struct {
	engine
	program *ir.Program
	flow
	// arriving holds the flows that have jumped to each instruction still ahead.
	arriving map[int][]flow
}

// flow is the state of the VM on some paths. It has no path where none leads.
type flow struct {
	path         *path
	registers    map[int]*term.Term
	currentAsset *term.Term
	marks        []*term.Term
}

// runIR models one run of a program that replay.LoadVM accepts.
func runIR(p *ir.Program, before Ledger) *Run {
	m := &vm{
		engine: newEngine(before), program: p, arriving: map[int][]flow{},
		flow: flow{path: &path{holds: term.True}, registers: map[int]*term.Term{}, currentAsset: term.Empty},
	}
	m.run.lawless = term.True
	for i := range p.Instructions {
		m.arrive(i)
		if m.path != nil {
			m.step(i)
		}
	}
	m.validate(func(p Posting) *term.Term {
		return term.And(isAccount(p.From.Account), isAccount(p.To), isAsset(p.From.Asset))
	})
	return m.finish()
}

func isAccount(v Value) *term.Term {
	return term.And(term.Matches(v.Name, lang.Accounts()), term.Matches(v.Part, lang.Scopes()))
}

func isAsset(v Value) *term.Term {
	return term.And(term.Matches(v.Name, lang.Assets()), term.Matches(v.Part, lang.Colors()))
}

func (m *vm) step(index int) {
	in := &m.program.Instructions[index]
	m.reached, m.asset, m.statement = m.path.holds, m.currentAsset, in.Span
	var args []*term.Term
	for i, register := range in.Registers {
		if !in.Operands[i].Written {
			args = append(args, m.registers[register])
		}
	}
	results := m.execute(in, args)
	for i, register := range in.Registers {
		if in.Operands[i].Written {
			m.registers[register], results = results[0], results[1:]
		}
	}
	for _, register := range in.Registers {
		if register != ir.Absent && m.program.Registers[register].Last == index {
			delete(m.registers, register)
		}
	}
}

// jump sends the paths on which a condition holds to a target.
func (m *vm) jump(condition *term.Term, target int) {
	taken := m.flow
	taken.path, m.path = m.path.split(condition)
	if taken.path != nil {
		taken.registers, taken.marks = maps.Clone(m.registers), slices.Clone(m.marks)
		m.arriving[target] = append(m.arriving[target], taken)
	}
}

// arrive merges the flows that meet at an instruction.
func (m *vm) arrive(index int) {
	flows := m.arriving[index]
	if len(flows) == 0 {
		return
	}
	delete(m.arriving, index)
	if m.path != nil {
		flows = append(flows, m.flow)
	}
	paths := make([]*path, len(flows))
	for i, f := range flows {
		paths[i] = f.path
	}
	m.flow = flows[len(flows)-1]
	m.path = join(paths)
	for _, f := range slices.Backward(flows[:len(flows)-1]) {
		taken := f.path.within(m.path)
		for register, value := range m.registers {
			if other := f.registers[register]; other != nil && m.program.Registers[register].Last >= index {
				m.registers[register] = term.If(taken, other, value)
			} else {
				delete(m.registers, register)
			}
		}
		m.currentAsset = term.If(taken, f.currentAsset, m.currentAsset)
		for depth, mark := range m.marks {
			m.marks[depth] = term.If(taken, f.marks[depth], mark)
		}
	}
}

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
	if condition.Arity() > maxTurns {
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
