package model

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/source"
)

// Party is an account that a run posts to or from if a condition holds.
type Party struct {
	Account Value
	When    *term.Term
}

// notePosting records one that may be of 0, which totals do not show.
func (in *interpreter) notePosting(from, to Value, made *term.Term) {
	in.notePosted(made)
	if in.Charted && made != term.False {
		in.run.parties = append(in.run.parties, Party{from, made}, Party{to, made})
	}
}

func (in *interpreter) notePosted(made *term.Term) {
	if !in.hasPosted {
		in.hasPosted, in.posted = made == term.True, append(in.posted, made)
	}
}

// Parties lists the accounts of a run's postings, those of 0 too. It needs a Charted start.
func (r *Run) Parties() []Party {
	parties := slices.Clone(r.parties)
	for _, entry := range slices.Concat(r.Sent.Entries, r.Received.Entries) {
		parties = append(parties, Party{entry.Account, term.IsPositive(term.Add(entry.Amounts...))})
	}
	return parties
}

// commit fails a run that the runtime has finished and its ledger refuses.
func (in *interpreter) commit(chart *Chart) {
	var nowhere source.Span
	if in.runtime == props.Ledger3 {
		in.checkKeys()
	}
	in.failIf(term.Not(term.Or(in.posted...)), props.NoPostings, nowhere)
	if chart != nil && len(chart.defaults()) > 0 {
		in.run.chart, in.run.defaults = chart, term.True
		in.run.Loose = slices.ContainsFunc(chart.defaults(), func(d chartDefault) bool { return d.accounts == nil })
	}
	if in.runtime != props.Ledger3 {
		return
	}
	in.checkLimits()
	if chart == nil {
		return
	}
	in.run.Loose = in.run.Loose || chart.Strict && chart.Names() == nil || chart.transient() == nil
	if chart.Strict {
		var outside []*term.Term
		for _, party := range in.run.Parties() {
			outside = append(outside, term.And(party.When, term.Not(isIn(chart.Names(), "chart", party.Account))))
		}
		in.run.OffChart = term.And(append(in.run.passed(), term.Or(outside...))...)
		in.failIf(term.Or(outside...), props.InvalidAccount, nowhere)
	}
	for _, entry := range in.run.Net.Entries {
		// An account that was not empty when it became transient is let off.
		if transient := isIn(chart.transient(), "transient", entry.Account); transient != term.False {
			changed := term.Not(term.Eq(in.run.Net.total(Exactly(entry.Holding)), term.Zero))
			in.failIf(term.And(transient, term.Eq(in.before.Balance(entry.Holding), term.Zero), changed), props.OtherFailure, nowhere)
		}
	}
}

// uses is true when a run commits, and so brings an account into being.
func (r *Run) uses(account Value) *term.Term {
	var ways []*term.Term
	for _, party := range r.Parties() {
		ways = append(ways, term.And(party.When, account.Equals(party.Account)))
	}
	for _, write := range r.AccountMeta {
		ways = append(ways, term.And(write.Condition, term.AllEqual(write.Place[:2], account.Terms())))
	}
	return term.And(r.Success, term.Or(ways...))
}
