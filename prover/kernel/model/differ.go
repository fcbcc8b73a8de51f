package model

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/term"
)

// Differ is true when two runs from one ledger can be told apart: by their kind
// of outcome, by what moves between any two holdings, or by metadata written.
// Runs that use scaling need labels of their own.
func Differ(a, b *Run) *term.Term {
	ways := []*term.Term{differInEffect(a, b)}
	seen := map[string]bool{}
	for _, f := range slices.Concat(a.Failures, b.Failures) {
		if !seen[f.Kind] {
			seen[f.Kind] = true
			ways = append(ways, term.Not(term.Eq(a.FailsWith(f.Kind), b.FailsWith(f.Kind))))
		}
	}
	return term.Or(ways...)
}

// differInEffect is Differ with all failures taken as one.
func differInEffect(a, b *Run) *term.Term {
	alike := []*term.Term{term.Eq(a.Success, b.Success)}
	sameMoved := func(from Selection, to Value) {
		alike = append(alike, term.Eq(a.TotalMoved(from, to.Equals), b.TotalMoved(from, to.Equals)))
	}
	// A total that is not 0 in a run is that of one of its postings, however accounts coincide.
	seen := map[term.ID]bool{}
	for _, p := range slices.Concat(a.Postings, b.Postings) {
		if key := term.Key(append(p.From.Terms(), p.To.Terms()...)...); !seen[key] {
			seen[key] = true
			sameMoved(Exactly(p.From), p.To)
		}
	}
	for _, swap := range slices.Concat(a.Swaps, b.Swaps) {
		sameMoved(Selection{Account: swap.from().Equals}, swap.to())
	}
	sameWritten := func(ofA, ofB []MetaWrite) {
		for _, write := range slices.Concat(ofA, ofB) {
			inA, textA := a.overwrite(ofA, write.Place, term.False, term.Empty)
			inB, textB := b.overwrite(ofB, write.Place, term.False, term.Empty)
			alike = append(alike, term.Eq(inA, inB), term.Eq(textA, textB))
		}
	}
	sameWritten(a.TxMeta, b.TxMeta)
	sameWritten(a.AccountMeta, b.AccountMeta)
	return term.Not(term.And(alike...))
}
