package props

import "math/big"

// Compare builds the checked formula "e operator bound".
func Compare(e *Expr, operator string, bound *big.Int) *Expr {
	constant := &Expr{Kind: Number, Type: Int, Name: bound.String(), Value: new(big.Rat).SetInt(bound)}
	return &Expr{Kind: Operator, Type: Bool, Name: operator, Args: []*Expr{e, constant}}
}
