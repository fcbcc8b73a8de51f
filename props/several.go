package props

import "slices"

// Step is one run of a scenario, once checked. Its Name is its label: the one
// written after `as`, or else one made from the script's name. No two are alike.
type Step struct {
	Decl
	Script string
	// With gives a value to every variable that the script takes from its caller.
	With map[string]Argument
}

// Argument is a checked expression over the scenario's variables and its
// earlier steps, with no quantifier, sum or fn. A monetary has its amount as
// Value, and an Asset.
type Argument struct{ Value, Asset *Expr }

// Input is a variable of a scenario as a whole.
type Input struct {
	Name string
	Type Type
}

// Invariant is one, checked in the scope of some spec. Before and After are its
// formula with `before` and with `after` for each `balance`.
type Invariant struct {
	Decl
	Before, After *Expr
}

// Invariant gives nil if the spec has none of that name.
func (s *Spec) Invariant(name string) *Invariant {
	if at := slices.IndexFunc(s.Invariants, func(each *Invariant) bool { return each.Name == name }); at >= 0 {
		return s.Invariants[at]
	}
	return nil
}
