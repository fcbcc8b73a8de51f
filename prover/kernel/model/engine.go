package model

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// engine is the symbolic funds machine that scripts and IR both drive. It
// follows every branch, so an operation may run under a condition. After a
// failure it goes on with values that no longer matter.
type engine struct {
	run    *Run
	before Ledger

	// reached is the condition under which the current operation happens.
	reached   *term.Term
	statement source.Span
	asset     *term.Term
	// colorsInName says that a colour which is too long, or a second one, names no asset and so has no balance.
	colorsInName bool

	// spendable is how far the run has moved each balance that pulls see.
	spendable Tally
	queue     []fund
	transfers []transfer
	// serial numbers what a rewind can undo.
	serial int
	// unsettled is where the postings start that are not yet counted as sent.
	unsettled int
	delivered []*term.Term
}

// fund is money that has been pulled and not yet sent.
type fund struct {
	serial  int
	account Value
	color   *term.Term
	// pulled is what was taken and not given back, and left what is not yet sent.
	taken, pulled, left *term.Term
}

// transfer is a posting that bypasses the queue, and counts once its statement ends.
type transfer struct {
	serial int
	from   Holding
	to     Value
	amount *term.Term
}

// Pull records a withdrawal, for the floor.
type Pull struct {
	Holding
	overdraft, Unbounded *term.Term
}

func newEngine(before Ledger) engine {
	run := &Run{
		Before: before, Variables: map[string]Value{}, MetaReads: map[term.ID]*script.VarDecl{},
		OffChart: term.False, lawless: term.False, defaults: term.False,
	}
	return engine{run: run, before: before, reached: term.True, asset: term.Empty}
}

// under runs a branch that is taken only if condition holds.
func (e *engine) under(condition *term.Term, branch func()) {
	outer := e.reached
	e.reached = term.And(outer, condition)
	branch()
	e.reached = outer
}

func (e *engine) failIf(condition *term.Term, kind string, at source.Span) {
	condition = term.And(e.reached, condition)
	if condition != term.False {
		e.run.Failures = append(e.run.Failures, Failure{kind, condition, at})
	}
}

func (e *engine) require(text *term.Term, language *lang.Language, kind string, at source.Span) {
	e.failIf(term.Not(term.Matches(text, language)), kind, at)
}

func (e *engine) holding(account Value, color *term.Term) Holding {
	return Holding{account, Value{Name: e.asset, Part: color}}
}

func (e *engine) stored(h Holding) *term.Term {
	if e.colorsInName {
		return term.When(term.Matches(h.Asset.Part, lang.Colors()), e.before.Balance(h))
	}
	return e.before.Balance(h)
}

// balance is what pulls and balance() see at this point.
func (e *engine) balance(h Holding) *term.Term {
	at := Exactly(h)
	return term.Add(e.stored(h), e.spendable.total(at),
		e.run.swapped(at, BlindSwap.to), term.Neg(e.run.swapped(at, BlindSwap.from)))
}

// withdraw queues up to limit, or with a nil limit all, of what an account may
// spend. If unbounded holds, it gets the whole limit.
func (e *engine) withdraw(account Value, color, limit, overdraft, unbounded *term.Term) *term.Term {
	h := e.holding(account, color)
	amount := limit
	if unbounded != term.True {
		amount = term.Max(term.Zero, term.Add(e.balance(h), overdraft))
		if limit != nil {
			amount = term.If(unbounded, limit, term.Min(amount, limit))
		}
	}
	e.run.Pulls = append(e.run.Pulls, Pull{h, overdraft, unbounded})
	e.spendable.add(h, term.Neg(amount))
	e.queue = append(e.queue, fund{e.serial, account, color, amount, amount, amount})
	e.serial++
	return amount
}

// gaveAll takes the last pull to have come to an amount, since the run has failed if it did not.
// What follows then does not depend on the balance that it drew on.
func (e *engine) gaveAll(amount *term.Term) {
	f := &e.queue[len(e.queue)-1]
	e.spendable.add(e.holding(f.account, f.color), term.Sub(f.left, amount))
	f.taken, f.pulled, f.left = amount, amount, amount
}

// mark names the present point, for rewind.
func (e *engine) mark() *term.Term { return term.Integer(e.serial) }

// transfer moves an amount at once, whatever the balance.
func (e *engine) transfer(from Holding, to Value, amount *term.Term) {
	e.spendable.move(from, to, amount)
	e.transfers = append(e.transfers, transfer{e.serial, from, to, amount})
	e.serial++
}

// rewind undoes, if condition holds, what was pulled and transferred since a mark.
func (e *engine) rewind(mark, condition *term.Term) {
	undoes := func(serial int) *term.Term { return term.And(condition, term.Le(mark, term.Integer(serial))) }
	for i, t := range e.transfers {
		e.spendable.move(t.from, t.to, term.Neg(term.When(undoes(t.serial), t.amount)))
		e.transfers[i].amount = term.If(undoes(t.serial), term.Zero, t.amount)
	}
	for i, swap := range e.run.Swaps {
		e.run.Swaps[i].stands = term.And(swap.stands, term.Not(undoes(swap.serial)))
	}
	for i, f := range e.queue {
		undone := undoes(f.serial)
		e.spendable.add(e.holding(f.account, f.color), term.When(undone, f.left))
		e.queue[i].pulled = term.If(undone, term.Zero, f.pulled)
		e.queue[i].left = term.If(undone, term.Zero, f.left)
	}
}

// queued is the total that waits to be sent.
func (e *engine) queued() *term.Term {
	amounts := []*term.Term{term.Zero}
	for _, f := range e.queue {
		amounts = append(amounts, f.left)
	}
	return term.Add(amounts...)
}

// send takes an amount from 0 to queued() off the front of the queue. With a
// nil destination, the funds go back to their sources.
func (e *engine) send(to *Value, amount *term.Term) {
	shares := e.dequeue(amount)
	if to == nil {
		for i, f := range e.queue {
			e.spendable.add(e.holding(f.account, f.color), shares[i])
			e.queue[i].pulled = term.Sub(f.pulled, shares[i])
		}
		return
	}
	e.delivered = append(e.delivered, amount)
	oneColor := e.queueHasOneColor()
	for i, f := range e.queue {
		e.post(e.holding(f.account, f.color), *to, shares[i])
		if !oneColor {
			e.credit(e.holding(*to, f.color), shares[i])
		}
	}
	if oneColor {
		e.credit(e.holding(*to, e.queue[0].color), amount)
	}
}

func (e *engine) dequeue(amount *term.Term) []*term.Term {
	shares := make([]*term.Term, len(e.queue))
	takesAll := len(e.queue) > 1 && amount.Is(e.queued())
	for i, f := range e.queue {
		switch {
		case takesAll:
			shares[i] = f.left
		case i == len(e.queue)-1:
			shares[i] = amount
		default:
			shares[i] = term.Min(f.left, amount)
			amount = short(term.Sub(amount, shares[i]))
		}
		e.queue[i].left = short(term.Sub(f.left, shares[i]))
	}
	return shares
}

// short seals a running total before it grows with every source and destination.
func short(total *term.Term) *term.Term {
	if total.Arity() > maxParts {
		return term.Seal(total)
	}
	return total
}

func (e *engine) queueHasOneColor() bool {
	return len(e.queue) > 0 &&
		!slices.ContainsFunc(e.queue, func(f fund) bool { return !f.color.Is(e.queue[0].color) })
}

func (e *engine) post(from Holding, to Value, amount *term.Term) {
	if !amount.Is(term.Zero) {
		e.run.Postings = append(e.run.Postings, Posting{from, to, amount, e.statement})
	}
}

func (e *engine) credit(h Holding, amount *term.Term) {
	e.spendable.add(h, amount)
	e.run.receive(h, amount)
}

// settlePostings counts the latest postings as sent, one by one.
func (e *engine) settlePostings() {
	for _, p := range e.run.Postings[e.unsettled:] {
		e.run.debit(p.From, p.Amount)
	}
	e.unsettled = len(e.run.Postings)
}

// settleSend ends a statement that has emptied the queue. Each source then sent
// what it was not given back, which keeps the pairing of sources with
// destinations out of most queries. The last source makes up the total, so that
// conservation shows without a solver.
func (e *engine) settleSend() {
	if e.queueHasOneColor() {
		others := []*term.Term{term.Zero}
		for i, f := range e.queue {
			if i == len(e.queue)-1 {
				f.pulled = term.Sub(term.Add(e.delivered...), term.Add(others...))
			}
			e.run.debit(e.holding(f.account, f.color), f.pulled)
			others = append(others, f.pulled)
		}
		e.unsettled = len(e.run.Postings)
	}
	for _, t := range e.transfers {
		e.post(t.from, t.to, t.amount)
		e.run.receive(Holding{t.to, t.from.Asset}, t.amount)
	}
	e.settlePostings()
	e.queue, e.delivered, e.transfers = nil, nil, nil
	e.spendable.sealLongSums()
}

// save lowers what pulls see of a balance by amount, or with nil by all of it.
func (e *engine) save(h Holding, balance, amount *term.Term) {
	saved := term.Min(balance, term.Zero)
	if amount != nil {
		saved = term.Max(term.Zero, term.Sub(balance, amount))
	}
	e.spendable.add(h, term.When(e.reached, term.Sub(saved, balance)))
	e.run.saves = append(e.run.saves, h)
}

// readMeta gives an account's metadata from before the run, which must be there.
func (e *engine) readMeta(account Value, key *term.Term, at source.Span) *term.Term {
	present, text := e.before.Meta(account, key)
	e.failIf(term.Not(present), props.MissingMeta, at)
	return text
}

func (e *engine) setTxMeta(key, text *term.Term) {
	e.run.TxMeta = append(e.run.TxMeta, MetaWrite{e.reached, []*term.Term{key}, text})
}

func (e *engine) setAccountMeta(account Value, key, text *term.Term) {
	e.run.AccountMeta = append(e.run.AccountMeta, MetaWrite{e.reached, []*term.Term{account.Name, account.Part, key}, text})
}

// validate rejects the run if it made a posting that is not valid.
func (e *engine) validate(isValid func(Posting) *term.Term) {
	e.settlePostings()
	e.reached = term.True
	for _, p := range e.run.Postings {
		if valid := isValid(p); valid != term.True {
			e.failIf(term.And(term.IsPositive(p.Amount), term.Not(valid)), props.OtherFailure, p.Statement)
		}
	}
}

func (e *engine) finish() *Run {
	e.settlePostings()
	// A condition that comes again can never be the first to hold.
	e.run.Failures = union(nil, e.run.Failures, func(f Failure) term.ID { return f.Condition.ID() })
	e.run.Success = term.Seal(term.And(e.run.passed()...))
	e.run.Sent.settle()
	e.run.Received.settle()
	e.run.Net.settle()
	return e.run
}
