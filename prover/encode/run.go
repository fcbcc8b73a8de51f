package encode

import (
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Run is what a script does, as terms over its inputs.
type Run struct {
	Success *term.Term
	// Variables hold what properties see: an arbitrary value where the origin failed.
	Variables map[string]Value
	// Facts are true of the unknowns that the run brought in.
	Facts []*term.Term

	before Ledger
	// empties marks the run that stands for all balances being 0.
	empties    bool
	departures []Departure
	failures   []failure
	// What follows counts only if the run succeeds.
	postings            []posting
	sent, received, net tally
	txMeta, accountMeta []metaWrite
	swaps               []blindSwap
	pulls               []pull
	saves               []holding
	clauses             map[script.Node]Clause
	emptyShares         map[*script.Clause]*term.Term
	// presumed are the assumptions that the model itself relies on.
	presumed []*term.Term
	// metaReads gives the variable that each metadata text is read into.
	metaReads map[term.ID]*script.VarDecl
	// freeform marks IR, which may debit a balance that it did not pull from.
	freeform bool
}

// failure ends the run if it is the first whose condition holds.
type failure struct {
	kind      string
	condition *term.Term
	span      source.Span
}

// posting is a possible movement. Its amount may be 0, and then there is none.
type posting struct {
	from      holding
	to        Value
	amount    *term.Term
	statement source.Span
}

type metaWrite struct {
	condition *term.Term
	place     []*term.Term
	text      *term.Term
}

// The kinds of failure, as fails(KIND) spells them.
const (
	missingFunds    = "missing_funds"
	negativeAmount  = "negative_amount"
	negativeBalance = "negative_balance"
	assetMismatch   = "asset_mismatch"
	badAllotment    = "bad_allotment"
	divideByZero    = "divide_by_zero"
	invalidAccount  = "invalid_account"
	missingMeta     = "missing_meta"
	otherFailure    = "other"
)

func (r *Run) failsWith(kind string) *term.Term {
	var ways []*term.Term
	noOther := term.True
	for _, f := range r.failures {
		if f.kind == kind {
			ways = append(ways, term.And(noOther, f.condition))
		} else {
			noOther = term.Seal(term.And(noOther, term.Not(f.condition)))
		}
	}
	// Saying so lets the folding of success reach this term too.
	return term.And(term.Not(r.Success), term.Or(ways...))
}

func (r *Run) committed(amounts ...*term.Term) *term.Term {
	// In a long run each total stays one atom, so that a summary can stand in for it.
	const long = 24
	total := term.Add(amounts...)
	if len(r.postings) > long {
		total = term.Seal(total)
	}
	return term.When(r.Success, total)
}

func (r *Run) totalSent(s selection) *term.Term {
	return r.committed(r.sent.total(s), r.swapped(s, blindSwap.from))
}

func (r *Run) totalReceived(s selection) *term.Term {
	return r.committed(r.received.total(s), r.swapped(s, blindSwap.to))
}

func (r *Run) delta(s selection) *term.Term {
	return r.committed(r.net.total(s), term.Sub(r.swapped(s, blindSwap.to), r.swapped(s, blindSwap.from)))
}

// moved totals the postings from a selection to the accounts that to selects.
func (r *Run) moved(from selection, to accountSet) *term.Term {
	var amounts []*term.Term
	for _, p := range r.postings {
		if selected := from.has(p.from); selected != term.False {
			amounts = append(amounts, term.When(term.And(selected, to(p.to)), p.amount))
		}
	}
	for _, swap := range r.swaps {
		amounts = append(amounts, term.When(term.And(from.account(swap.from()), to(swap.to())), swap.total(from.asset)))
	}
	return r.committed(amounts...)
}

// overwrite gives a metadata entry after the run's writes.
func (r *Run) overwrite(writes []metaWrite, place []*term.Term, present, text *term.Term) (_, _ *term.Term) {
	for _, write := range writes {
		hit := term.And(r.Success, write.condition, term.AllEqual(write.place, place))
		present, text = term.Or(present, hit), term.If(hit, write.text, text)
	}
	return present, text
}

func (r *Run) receive(h holding, amount *term.Term) {
	r.received.add(h, amount)
	r.net.add(h, amount)
}

func (r *Run) debit(h holding, amount *term.Term) {
	r.sent.add(h, amount)
	r.net.add(h, term.Neg(amount))
}
