package model

import (
	"slices"

	"github.com/numprove/numprove/props"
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
	empties bool
	// skipped, unless it is nil, is true where the run does not take place.
	skipped  *term.Term
	Failures []Failure
	// What follows counts only if the run succeeds.
	Postings            []Posting
	Sent, Received, Net Tally
	TxMeta, AccountMeta []MetaWrite
	Swaps               []BlindSwap
	Pulls               []Pull
	saves               []Holding
	clauses             map[script.Node]Clause
	emptyShares         map[*script.Clause]*term.Term
	// MetaReads gives the variable that each metadata text is read into.
	MetaReads map[term.ID]*script.VarDecl
	// Faults are the machine's.
	Faults []Fault
	// OffChart is true when nothing but the chart of accounts stops the run.
	OffChart *term.Term
	// Loose says that the model allows more than the runtime does, since the chart or a name is too complex.
	Loose bool
	// lawless is true where the run may debit a balance by more than a pull allowed, as IR may.
	lawless *term.Term
	// parties are those of postings that may be of 0.
	parties []Party
	// defaults is true where the run gives new accounts the chart's metadata.
	defaults *term.Term
	chart    *Chart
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

// Only gives the run where a condition holds, and none elsewhere. That is modelled as a
// failure before all others, which applies nothing, and is of a kind that no formula can name.
func (r Run) Only(condition *term.Term) *Run {
	r.skipped, r.Success, r.OffChart = term.Not(condition), term.And(condition, r.Success), term.And(condition, r.OffChart)
	r.Failures = append([]Failure{{Kind: "skipped", Condition: r.skipped}}, r.Failures...)
	return &r
}

// passed says of each failure so far that it did not happen.
func (r *Run) passed() []*term.Term {
	passed := make([]*term.Term, len(r.Failures))
	for i, f := range r.Failures {
		passed[i] = term.Not(f.Condition)
	}
	return passed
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
	if r.lawless == term.True || len(r.Swaps) > 0 {
		return term.True
	}
	saved := make([]*term.Term, len(r.saves))
	for i, each := range r.saves {
		saved[i] = h.equals(each)
	}
	lowest, unbounded, overdrawn := r.limits(h, before)
	return term.Or(r.lawless, unbounded, term.And(term.Or(saved...), overdrawn), term.Le(lowest, term.Add(before, delta)))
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

// Code is what one transaction runs, and where.
type Code struct {
	// Script has nothing but its File for IR.
	Script *script.Script
	IR     *ir.Program
	// Runtimes are those that may run it, and accept it.
	Runtimes []props.Runtime
	Chart    *Chart
}

// On gives what runs the code on a ledger whose runtime is r: r if it can, and else the first that can.
func (c Code) On(r props.Runtime) props.Runtime {
	return c.Runtimes[max(0, slices.Index(c.Runtimes, r))]
}

// Run models the code on one of its runtimes, on every input.
func (c Code) Run(runtime props.Runtime, start Start) *Run {
	if c.IR != nil {
		return runIR(c.IR, start.Ledger)
	}
	return runScript(c, runtime, start)
}
