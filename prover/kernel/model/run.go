package model

import (
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/source"
)

// Run is what a script does, as terms over its inputs.
type Run struct {
	Success *term.Term
	// Variables hold what properties see: an arbitrary value where the origin failed.
	Variables map[string]Value
	// Facts are true of the unknowns that the run brought in.
	Facts []*term.Term

	Before Ledger
	// empties marks the run that stands for all balances being 0.
	empties    bool
	departures []Departure
	Failures   []Failure
	// What follows counts only if the run succeeds.
	Postings            []Posting
	Sent, Received, Net Tally
	TxMeta, AccountMeta []MetaWrite
	Swaps               []BlindSwap
	Pulls               []Pull
	saves               []Holding
	clauses             map[script.Node]Clause
	emptyShares         map[*script.Clause]*term.Term
	// Presumed are the assumptions that the model itself relies on.
	Presumed []*term.Term
	// MetaReads gives the variable that each metadata text is read into.
	MetaReads map[term.ID]*script.VarDecl
	// freeform marks IR, which may debit a balance that it did not pull from.
	freeform bool
}

// Failure ends the run if it is the first whose condition holds.
type Failure struct {
	Kind      string
	Condition *term.Term
	Span      source.Span
}

// Posting is a possible movement. Its amount may be 0, and then there is none.
type Posting struct {
	From      Holding
	To        Value
	Amount    *term.Term
	Statement source.Span
}

type MetaWrite struct {
	Condition *term.Term
	Place     []*term.Term
	Text      *term.Term
}

func (r *Run) FailsWith(kind string) *term.Term {
	var ways []*term.Term
	noOther := term.True
	for _, f := range r.Failures {
		if f.Kind == kind {
			ways = append(ways, term.And(noOther, f.Condition))
		} else {
			noOther = term.Seal(term.And(noOther, term.Not(f.Condition)))
		}
	}
	// Saying so lets the folding of success reach this term too.
	return term.And(term.Not(r.Success), term.Or(ways...))
}

func (r *Run) committed(amounts ...*term.Term) *term.Term {
	// In a long run each total stays one atom, so that a summary can stand in for it.
	const long = 24
	total := term.Add(amounts...)
	if len(r.Postings) > long {
		total = term.Seal(total)
	}
	return term.When(r.Success, total)
}

func (r *Run) TotalSent(s Selection) *term.Term {
	return r.committed(r.Sent.total(s), r.swapped(s, BlindSwap.from))
}

func (r *Run) TotalReceived(s Selection) *term.Term {
	return r.committed(r.Received.total(s), r.swapped(s, BlindSwap.to))
}

func (r *Run) Delta(s Selection) *term.Term {
	return r.committed(r.Net.total(s), term.Sub(r.swapped(s, BlindSwap.to), r.swapped(s, BlindSwap.from)))
}

// TotalMoved totals the postings from a selection to the accounts that to selects.
func (r *Run) TotalMoved(from Selection, to AccountSet) *term.Term {
	var amounts []*term.Term
	for _, p := range r.Postings {
		if selected := from.has(p.From); selected != term.False {
			amounts = append(amounts, term.When(term.And(selected, to(p.To)), p.Amount))
		}
	}
	for _, swap := range r.Swaps {
		amounts = append(amounts, term.When(term.And(from.Account(swap.from()), to(swap.to())), swap.total(from.Asset)))
	}
	return r.committed(amounts...)
}

// overwrite gives a metadata entry after the run's writes.
func (r *Run) overwrite(writes []MetaWrite, place []*term.Term, present, text *term.Term) (_, _ *term.Term) {
	for _, write := range writes {
		hit := term.And(r.Success, write.Condition, term.AllEqual(write.Place, place))
		present, text = term.Or(present, hit), term.If(hit, write.Text, text)
	}
	return present, text
}

func (r *Run) receive(h Holding, amount *term.Term) {
	r.Received.add(h, amount)
	r.Net.add(h, amount)
}

func (r *Run) debit(h Holding, amount *term.Term) {
	r.Sent.add(h, amount)
	r.Net.add(h, term.Neg(amount))
}

// Floor is the fact that each statement hands to the next: a pull never takes a
// balance below its overdraft limit, and nothing else lowers it. Unbounded
// pulls and swaps are exempt, and so is an overdraft after a save, which
// erases debt.
func (r *Run) Floor(h Holding, before, delta *term.Term) *term.Term {
	if r.freeform || len(r.Swaps) > 0 {
		return term.True
	}
	saved := make([]*term.Term, len(r.saves))
	for i, each := range r.saves {
		saved[i] = h.equals(each)
	}
	lowest, unbounded, overdrawn := r.limits(h, before)
	return term.Or(unbounded, term.And(term.Or(saved...), overdrawn), term.Le(lowest, term.Add(before, delta)))
}

// limits gives the lowest that the pulls from a holding allow, and whether any
// of them is unbounded, or allows an overdraft.
func (r *Run) limits(h Holding, before *term.Term) (lowest, unbounded, overdrawn *term.Term) {
	var limits []Pull
	hits := map[term.ID][]*term.Term{}
	for _, p := range r.Pulls {
		key := term.Key(p.overdraft, p.Unbounded)
		if hits[key] == nil {
			limits = append(limits, p)
		}
		hits[key] = append(hits[key], h.equals(p.Holding))
	}
	lowest, unbounded, overdrawn = before, term.False, term.False
	for _, p := range limits {
		hit := term.Or(hits[term.Key(p.overdraft, p.Unbounded)]...)
		lowest = term.Min(lowest, term.If(hit, term.Neg(p.overdraft), before))
		unbounded, overdrawn = term.Or(unbounded, term.And(hit, p.Unbounded)), term.Or(overdrawn, term.And(hit, term.IsPositive(p.overdraft)))
	}
	return lowest, unbounded, overdrawn
}

// Semantics is how one runtime runs a program.
type Semantics struct {
	Name string
	// Departs has a run record where the ledger's older runtime would differ.
	Departs bool
}

// Code is what one transaction runs, and where.
type Code struct {
	// Script has nothing but its File for IR.
	Script *script.Script
	IR     *ir.Program
	Semantics
	Chart *Chart
}

// Run models the code on every input.
func (c Code) Run(start Start) *Run {
	if c.IR != nil {
		return runIR(c.IR, start.Ledger)
	}
	return runScript(c.Script, c.Semantics, start)
}
