// Package explain turns a trial into the plainest example that shows the same, and says what is to blame.
package explain

import (
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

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
