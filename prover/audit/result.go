// Package audit finds what a ledger guarantees, what can go wrong in it and what its callers must ensure,
// from the scripts alone.
package audit

import (
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/source"
)

// Result is what an audit found.
type Result struct {
	// Families are the accounts by shape, as "@orders:*:escrow".
	Families []string
	Flows    []Flow
	// Assumptions are what the guarantees take for granted.
	Assumptions []string
	Guarantees  []Guarantee
	// Findings have the warnings first.
	Findings   []Finding
	Conditions []Condition
	// Questions were left open. Transient says that another try may decide one.
	Questions []Question
	Transient bool
}

// Question is one that the audit left open.
type Question struct {
	// Check is a check's ID, or GuaranteeCheck. It is empty for a script in which no check was tried.
	Check string
	// Script is a place in the ledger, or WholeLedger.
	Script int
	// Span may be empty.
	Span     source.Span
	Families []string
	// Subject tells it from the other questions of its check and script, and is the same from run to run.
	Subject  string
	Sentence string
}

// WholeLedger is the Script of a question about no one script.
const WholeLedger = -1

// GuaranteeCheck is the Check of a question about guarantees.
const GuaranteeCheck = "guarantee"

// Finding is a fault with its example.
type Finding struct {
	checks.Finding
	// Script is its place in the ledger.
	Script int
	// Requires rule it out together, if there are any. Mends are edits that may, and are not yet checked.
	Requires []Condition
	Mends    []source.Fix
	// Parts are the faults that were merged into it, each at its own place. A part has none itself.
	Parts []Finding

	// says gives a part's message, for the families of all that are merged with it.
	says func(families string) string
}

// Flow is one way in which a script moves money. Its ends are families, or Chosen.
type Flow struct{ Script, From, To string }

// Chosen stands for an account that a variable names whole.
const Chosen = "an account that the caller names"

// Guarantee is an invariant that was inferred.
type Guarantee struct {
	// Formula is what follows `invariant Name:`, and Says is a plain sentence with accounts in backticks.
	Name, Formula, Says string
	// Families are those that it speaks of.
	Families []string
}

// Condition is one that callers must ensure, since nothing enforces it.
type Condition struct {
	// Script is empty for one about the whole ledger.
	Script, Formula string
	// Without is a sentence on what happens otherwise.
	Without string
	// Accepted says that the properties assume it.
	Accepted bool
}
