package model

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/lang"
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

// SameChart takes nil for no chart.
func SameChart(a, b *Chart) bool { return a == b || a != nil && b != nil && a.Digest() == b.Digest() }

// DifferInCharts is true when either run commits with an account that only one chart of ledger 2 has,
// or, if that counts, to which they give different defaults. What ledger 3 refuses is in the runs
// themselves. It gives nil if a chart is too complex.
func DifferInCharts(runs [2]*Run, charts [2]*Chart, defaults bool) *term.Term {
	// Each question is a set of accounts on each side.
	known := [2]*lang.Language{lang.Anything(), lang.Anything()}
	var questions [][2]*lang.Language
	places := map[[2]string]int{}
	for i, chart := range charts {
		if chart == nil {
			continue
		} else if chart.Types == nil {
			known[i] = chart.Names()
		}
		if known[i] == nil || runs[i].Loose {
			return nil
		}
		for _, d := range chart.defaults() {
			at, seen := places[[2]string{d.key, d.text}]
			if !seen {
				at, questions = len(questions), append(questions, [2]*lang.Language{lang.Nothing(), lang.Nothing()})
			}
			if d.accounts == nil {
				return nil
			}
			places[[2]string{d.key, d.text}], questions[at][i] = at, d.accounts
		}
	}
	if !defaults {
		questions = nil
	}
	questions = append(questions, known)
	var ways []*term.Term
	for _, run := range runs {
		parties := run.Parties()
		for _, write := range run.AccountMeta {
			parties = append(parties, Party{Named(write.Place[0]), write.Condition})
		}
		for _, party := range parties {
			for _, sets := range questions {
				alike := term.Eq(term.Matches(party.Account.Name, sets[0]), term.Matches(party.Account.Name, sets[1]))
				ways = append(ways, term.And(run.Success, party.When, term.Not(alike)))
			}
		}
	}
	return term.Or(ways...)
}
