package encode

import (
	"slices"

	"github.com/numprove/numprove/prover/term"
)

// Differ is true when two runs from one ledger can be told apart: by their kind
// of outcome, by what moves between any two holdings, or by metadata written.
// Runs that use scaling need labels of their own.
func Differ(a, b *Run) *term.Term {
	ways := []*term.Term{DifferInEffect(a, b)}
	seen := map[string]bool{}
	for _, f := range slices.Concat(a.failures, b.failures) {
		if !seen[f.kind] {
			seen[f.kind] = true
			ways = append(ways, term.Not(term.Eq(a.failsWith(f.kind), b.failsWith(f.kind))))
		}
	}
	return term.Or(ways...)
}

// DifferInEffect is Differ with all failures taken as one.
func DifferInEffect(a, b *Run) *term.Term {
	alike := []*term.Term{term.Eq(a.Success, b.Success)}
	sameMoved := func(from selection, to Value) {
		alike = append(alike, term.Eq(a.moved(from, to.equals), b.moved(from, to.equals)))
	}
	// A total that is not 0 in a run is that of one of its postings, however accounts coincide.
	seen := map[term.ID]bool{}
	for _, p := range slices.Concat(a.postings, b.postings) {
		if key := term.Key(append(p.from.terms(), p.to.terms()...)...); !seen[key] {
			seen[key] = true
			sameMoved(exactly(p.from), p.to)
		}
	}
	for _, swap := range slices.Concat(a.swaps, b.swaps) {
		sameMoved(selection{account: swap.from().equals}, swap.to())
	}
	sameWritten := func(ofA, ofB []metaWrite) {
		for _, write := range slices.Concat(ofA, ofB) {
			inA, textA := a.overwrite(ofA, write.place, term.False, term.Empty)
			inB, textB := b.overwrite(ofB, write.place, term.False, term.Empty)
			alike = append(alike, term.Eq(inA, inB), term.Eq(textA, textB))
		}
	}
	sameWritten(a.txMeta, b.txMeta)
	sameWritten(a.accountMeta, b.accountMeta)
	return term.Not(term.And(alike...))
}
