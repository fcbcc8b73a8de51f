package engine

import (
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/source"
)

// Audit is what the scripts of one ledger show with no properties.
type Audit struct {
	// Ledger is the path of its file or folder.
	Ledger string
	// Scripts has their names, and Families their accounts by shape, as "@orders:*:escrow".
	Scripts, Families []string
	Flows             []audit.Flow
	// Assumptions are what the guarantees take for granted.
	Assumptions []string
	Guarantees  []audit.Guarantee
	// Findings have the warnings first. Any other is a note.
	Findings   []Finding
	Conditions []audit.Condition
	// Undecided has a sentence for each question that was left open.
	Undecided []string
	// Problems are errors in the texts, which leave nothing audited.
	Problems []source.Diagnostic
}

// Warnings counts the findings that are not notes.
func (a *Audit) Warnings() (count int) {
	for _, f := range a.Findings {
		if f.Severity <= source.Warning {
			count++
		}
	}
	return count
}

// Grade is the worst that applies.
func (a *Audit) Grade() Grade {
	switch {
	case len(a.Problems) > 0:
		return Refused
	case len(a.Undecided) > 0:
		return Inconclusive
	case a.Warnings() > 0:
		return Failed
	}
	return Passed
}
