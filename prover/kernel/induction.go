package kernel

import (
	"slices"

	"github.com/numprove/numprove/props"
)

// System is some ways to change a ledger. A history is made of these alone.
type System struct {
	// Empty is about no script, and Scripts about one each.
	Empty   *Theory
	Scripts []*Theory
	// Names follows Scripts, as an invariant's Except has them.
	Names      []string
	Invariants []*props.Invariant
}

// Evidence is what was proved of one invariant: its Base, and its Step for each script with some helpers.
type Evidence struct {
	Base    Proof
	Steps   []Proof
	Helpers [][]string
}

func (s System) invariant(name string) *props.Invariant {
	return s.Invariants[slices.IndexFunc(s.Invariants, func(each *props.Invariant) bool { return each.Name == name })]
}

// Base says that an invariant holds on the empty ledger.
func (s System) Base(name string) *props.Property {
	invariant := s.invariant(name)
	return &props.Property{Decl: invariant.Decl, Formula: invariant.Before}
}

// Step says that a script keeps an invariant, if that and some others held before.
func (s System) Step(name string, helpers []string) *props.Property {
	kept := s.invariant(name)
	held := kept.Before
	for _, helper := range helpers {
		held = props.And.Of(held, s.invariant(helper).Before)
	}
	return &props.Property{Decl: kept.Decl, Formula: props.Implies.Of(held, kept.After)}
}

// MayHelp reports whether one invariant is about all the histories that another is.
func (s System) MayHelp(helper, name string) bool {
	return !slices.ContainsFunc(s.invariant(helper).Except, func(script string) bool { return !slices.Contains(s.invariant(name).Except, script) })
}

// keptKey identifies the claim that a formula is true after each run of any history.
func keptKey(formula *props.Expr) Key { return Key{}.With("after any history").WithFormulas(formula) }

// Induct gives, for each invariant and script, the proof that the script keeps
// it after any history. That needs the step, and helpers that always hold:
// each is true at first, and kept by every script with only such helpers.
// An invariant that leaves scripts out is about the histories without them, in
// which a helper holds if it leaves out no others.
func (s System) Induct(evidence map[string]Evidence) map[string][]Proof {
	always, stepped := map[string]bool{}, map[string][]bool{}
	for name, e := range evidence {
		var goal Key
		except, whole := s.invariant(name).Except, true
		for i, script := range s.Scripts {
			if i == 0 || !slices.Equal(e.Helpers[i], e.Helpers[i-1]) {
				goal = GoalOf(s.Step(name, e.Helpers[i])).key()
			}
			leftOut := slices.Contains(except, s.Names[i])
			stepped[name] = append(stepped[name], !leftOut && e.Steps[i].Holds() && e.Steps[i].of == script.key().And(goal))
			whole = whole && (leftOut || stepped[name][i])
		}
		always[name] = s.Empty.proves(e.Base, s.Base(name)) && whole
	}
	isUnsupported := func(name string, helpers []string) bool {
		return slices.ContainsFunc(helpers, func(helper string) bool { return !always[helper] || !s.MayHelp(helper, name) })
	}
	for dropped := true; dropped; {
		dropped = false
		for name, e := range evidence {
			if always[name] && slices.ContainsFunc(e.Helpers, func(helpers []string) bool { return isUnsupported(name, helpers) }) {
				always[name], dropped = false, true
			}
		}
	}
	kept := map[string][]Proof{}
	for name, e := range evidence {
		kept[name] = make([]Proof, len(s.Scripts))
		after := keptKey(s.invariant(name).After)
		for i := range e.Steps {
			if stepped[name][i] && !isUnsupported(name, e.Helpers[i]) {
				kept[name][i] = Proof{s.Scripts[i].key().And(after), ByInduction}
			}
		}
	}
	return kept
}
