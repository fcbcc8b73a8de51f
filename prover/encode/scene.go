package encode

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script"
)

// Scene is what formulas talk about: runs one after another, from any ledger.
type Scene struct {
	Runs      Ledger
	Variables map[string]Value
	// Facts are true of the unknowns, on every input.
	Facts []*term.Term
}

// NewScene models a script for any values of its variables.
func NewScene(s *script.Script, scales int, pins ...Pin) *Scene {
	scene := &Scene{}
	inputs := map[string]Value{}
	for _, decl := range s.Vars {
		if decl.Origin == nil {
			value, facts := Variable(decl.Name, decl.Type)
			inputs[decl.Name], scene.Facts = value, append(scene.Facts, facts...)
		}
	}
	run := Script(s, Start{Inputs: inputs, Scales: scales, Pins: pins})
	scene.Runs, scene.Variables, scene.Facts = Ledger{run}, run.Variables, append(scene.Facts, run.Facts...)
	return scene
}

// Success is true when every run commits.
func (l Ledger) Success() *term.Term {
	each := make([]*term.Term, len(l))
	for i, run := range l {
		each[i] = run.Success
	}
	return term.And(each...)
}

// total adds up something over the runs.
func (l Ledger) total(of func(*Run) *term.Term) *term.Term {
	amounts := []*term.Term{term.Zero}
	for _, run := range l {
		amounts = append(amounts, of(run))
	}
	return term.Add(amounts...)
}

func (l Ledger) scales() bool {
	return slices.ContainsFunc(l, func(run *Run) bool { return len(run.swaps) > 0 })
}

// Unknowns lists what the runs depend on, and the balances that they change.
func (s *Scene) Unknowns() []*term.Term {
	var roots, unknowns []*term.Term
	for _, name := range slices.Sorted(maps.Keys(s.Variables)) {
		roots = append(roots, s.Variables[name].terms()...)
	}
	for _, run := range s.Runs {
		for _, f := range run.failures {
			roots = append(roots, f.condition)
		}
		for _, entry := range run.net.entries {
			roots = append(roots, entry.amounts[0], Ledger{}.balance(entry.holding))
		}
		for _, write := range slices.Concat(run.txMeta, run.accountMeta) {
			roots = append(roots, write.text)
		}
	}
	term.Visit(func(t *term.Term) bool {
		if t.Op == term.OpUnknown {
			unknowns = append(unknowns, t)
		}
		return true
	}, roots...)
	return unknowns
}

// ReadInto gives the variable that a metadata text is the origin of, if any.
func (s *Scene) ReadInto(text *term.Term) *script.VarDecl {
	for _, run := range s.Runs {
		if decl := run.metaReads[text.ID]; decl != nil {
			return decl
		}
	}
	return nil
}
