package props

import (
	"math/big"
	"slices"
)

// Compare builds the checked formula "e operator bound".
func Compare(e *Expr, operator string, bound *big.Int) *Expr {
	constant := &Expr{Kind: Number, Type: Int, Name: bound.String(), Value: new(big.Rat).SetInt(bound)}
	return &Expr{Kind: Operator, Type: Bool, Name: operator, Args: []*Expr{e, constant}}
}

// FreshName gives a name for a bound variable that hides nothing in the spec.
func (s *Spec) FreshName(name string) string {
	for slices.ContainsFunc(s.Lets, func(l *Let) bool { return l.Name == name }) ||
		slices.ContainsFunc(s.Fns, func(f *Fn) bool { return f.Name == name }) {
		name += "_"
	}
	return name
}
