// Package prover turns scripts and properties into confirmed verdicts.
package prover

import (
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// Status is a verdict, as reports spell it.
type Status string

// The statuses.
const (
	Valid          Status = "valid"
	Counterexample Status = "counterexample"
	Witness        Status = "witness"
	Impossible     Status = "impossible"
	Unknown        Status = "unknown"
	ToolBug        Status = "tool-bug"
	SolverError    Status = "solver-error"
)

// Result is the verdict on one property.
type Result struct {
	Status Status
	// Vacuous marks a Valid whose premise no input meets.
	Vacuous bool
	// Reason explains Unknown, ToolBug and SolverError.
	Reason string
	// Transient marks a result that came from a timeout, a cancellation or a
	// solver's fault, and so must not be cached.
	Transient bool
	// Warnings are doubts that leave the status as it is, such as a vacuity
	// check that was not decided.
	Warnings []string
	// Example is set for Counterexample and Witness.
	Example *Example
	// Candidate is set for an Unknown if the solver proposed an input. It has
	// been replayed, but may not meet every assumption, so it is no counterexample.
	Candidate *Example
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

// Loop is a matching loop: each term of Chain made the instance that made the next.
type Loop struct {
	// ID is the quantifier's, as in trigger.Quantifier.
	ID    string
	Chain []string
}

// Example is an input with what the official runtime did on it.
type Example struct {
	Input   replay.Input
	Outcome replay.Outcome
	// Steps is set for a scenario, an invariant and a comparison. Outcome then has
	// all their postings and the first failure.
	Steps []StepExample
	// Note says more in a sentence, such as whether Steps start from the empty ledger.
	Note string
	// Variables are the inputs and the computed variables, in the script's
	// order, as "$amount" and "USD/2 100".
	Variables []Shown
	// Changes are the balances that the run or the formula touches.
	Changes []replay.Change
	// Parts are the atoms and lets of the formula, as "after($payer)" and "99".
	Parts []Shown
	// Functions are the values of the spec's fns that matter, as "fee(100)" and "3".
	Functions []Shown
	// Falsified are the smallest parts of the formula that are to blame, each
	// with the values that it compared, as "fee <= 30" and "34 <= 30".
	Falsified []Shown
	// OnlyWhen is set when it is proved that no ordinary input would do, and
	// completes "only when ...", as in "$from and $to are the same account".
	OnlyWhen string
	// Blame is the statement of the script that is responsible, if there is one.
	Blame source.Span
}

// StepExample is one transaction of an Example.
type StepExample struct {
	Script, Label string
	// Given is what `numscript run` takes as its variables, and Variables what people read.
	Given     map[string]string
	Variables []Shown
	Outcome   replay.Outcome
	// Changes has the rows of Example.Changes, before and after this step.
	Changes []replay.Change
}

// Shown is a piece of source text with its value.
type Shown = evaluate.Shown

// Reach says whether some input that meets the assumptions has an outcome.
type Reach int

// The answers.
const (
	Undecided Reach = iota
	Reachable
	Unreachable
)

// Survey is what holds of a script and its assumptions, whatever the properties.
type Survey struct {
	Success, Failure Reach
	// Conflict is a smallest set of assumptions that no input meets. With one,
	// the properties are not to be proved.
	Conflict []*props.Assumption
	// Warnings and Transient are as in Result.
	Warnings  []string
	Transient bool
}
