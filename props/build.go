package props

import (
	"math/big"
	"slices"
)

// Compare builds the checked formula "e operator bound".
func Compare(e *Expr, operator string, bound *big.Int) *Expr {
	return Operate(operator, e, Integer(bound))
}

// FreshName gives a name for a bound variable that hides nothing in the spec.
func (s *Spec) FreshName(name string) string {
	for slices.ContainsFunc(s.Lets, func(l *Let) bool { return l.Name == name }) ||
		slices.ContainsFunc(s.Fns, func(f *Fn) bool { return f.Name == name }) {
		name += "_"
	}
	return name
}

// Use is the checked expression that names a bound variable.
func (b *Binder) Use() *Expr { return &Expr{Kind: Bound, Type: b.Type, Name: b.Name, Binder: b} }

// Operate builds a checked use of an operator.
func Operate(operator string, args ...*Expr) *Expr {
	kind := Bool
	if slices.Contains([]string{"+", "-", "*", "/", "%"}, operator) {
		kind = Int
	}
	return &Expr{Kind: Operator, Type: kind, Name: operator, Args: args}
}

// Call builds a checked use of a built-in, or of "if", which chooses its second
// or third argument by its first and has no spelling.
func Call(name string, result Type, args ...*Expr) *Expr {
	return &Expr{Kind: Builtin, Type: result, Name: name, Args: args, Called: len(args) > 0}
}

// Integer builds a checked literal.
func Integer(n *big.Int) *Expr {
	if n.Sign() < 0 {
		return Operate("-", Integer(new(big.Int).Neg(n)))
	}
	return &Expr{Kind: Number, Type: Int, Name: n.String(), Value: new(big.Rat).SetInt(n)}
}

// Quantify builds a checked "forall" or "exists", which with no binders is its body.
func Quantify(name string, binders []*Binder, body *Expr) *Expr {
	if len(binders) == 0 {
		return body
	}
	return &Expr{Kind: Binding, Type: Bool, Name: name, Binders: binders, Args: []*Expr{body}}
}
