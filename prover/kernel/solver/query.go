// Package solver runs SMT-LIB2 queries on a pool of long-lived processes.
package solver

import "math/big"

// Query is one satisfiability question.
type Query struct {
	// Text holds declarations and assertions only.
	Text string
	// Symbols are the constants whose values are wanted if Text is satisfiable.
	Symbols []string
}

// Verdict is a solver's answer to check-sat.
type Verdict int

// The verdicts.
const (
	Unknown Verdict = iota
	Sat
	Unsat
)

// Answer is the reply to a Query.
type Answer struct {
	Verdict Verdict
	// Values follows Query.Symbols when the verdict is Sat. False is 0 and true
	// is 1. A value that is not rational is nil.
	Values []*big.Rat
	// Reason is the solver's own word on an Unknown, if it has one.
	Reason string
}
