// Package prover turns scripts and properties into confirmed verdicts.
package prover

import (
	"time"

	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// Status is a verdict, as reports spell it.
type Status string

// The statuses.
const (
	Valid          Status = "valid"
	Counterexample Status = "counterexample"
	Witness        Status = "witness"
	Impossible     Status = "impossible"
	Unknown               = Status(search.Unknown)
	ToolBug               = Status(search.ToolBug)
	SolverError           = Status(search.SolverError)
	// Pending is that of the zero Result.
	Pending Status = "pending"
)

// Result is the verdict on one property.
type Result struct {
	// Find marks the result of a find.
	Find bool
	// Proof is that no input is a counterexample, or a witness.
	Proof kernel.Proof
	search.Doubt
	// Vacuous marks a Valid whose premise no input meets.
	Vacuous bool
	// Warnings are doubts that leave the status as it is, such as a vacuity
	// check that was not decided.
	Warnings []string
	// Example is set for Counterexample and Witness.
	Example *explain.Example
	// Candidate is set for an Unknown if the solver proposed an input. It has
	// been replayed, but may not meet every assumption, so it is no counterexample.
	Candidate *explain.Example
	// Loops are the quantifiers whose instances kept getting deeper.
	Loops []Loop
	// Relies are the assumptions about the ledger between transactions that a
	// scenario's or invariant's verdict rests on, as text. They could hide a fault.
	Relies []string
	// OlderRuntime marks an Unknown that holds on the reference, but that the
	// ledger's older runtime may treat differently.
	OlderRuntime bool
	// Asserts follows the property's asserts. One that is not Valid was not used.
	Asserts  []Result
	Duration time.Duration
}

// Status follows from the evidence, so nothing is Valid or Impossible without a proof.
func (r Result) Status() Status {
	switch {
	case r.Cause != "":
		return Status(r.Cause)
	case r.Example != nil && r.Find:
		return Witness
	case r.Example != nil:
		return Counterexample
	case r.Proof.Holds() && r.Find:
		return Impossible
	case r.Proof.Holds():
		return Valid
	}
	return Pending
}

// Undecided is an Unknown that trying again would not change.
func Undecided(reason string) Result {
	return Result{Doubt: search.Doubt{Cause: search.Unknown, Reason: reason}}
}

// Loop is a matching loop: each term of Chain made the instance that made the next.
type Loop struct {
	// ID is the quantifier's, as in trigger.Quantifier.
	ID    string
	Chain []string
}
