package model

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// machine models the ledger's machine. That empties every source, keeps the
// amount and gives the rest back. A source only counts once those before it are
// used up, so pulling just what is needed moves the same, and is shared with the
// interpreters. What is left here is how it fails, and what it keeps.
type machine struct {
	*interpreter
	// unset says when a balance() variable is left without an amount.
	unset map[*script.VarDecl]*term.Term
	// loaded are the only balances that a bounded source can draw on.
	loaded []cacheEntry
	// The parts of funds only matter for postings of 0 and for two of the machine's quirks, and changes only for one.
	keepsParts, keepsChanges bool
	changes                  []change
	// earlierChanges counts those before the statement. Its own are all in balances that its sources have loaded.
	earlierChanges int
	// worlds are the holes that spell @world.
	worlds []*script.VarDecl
}

func (in *interpreter) runOnMachine(s *script.Script, worlds []*script.VarDecl) {
	m := &machine{interpreter: in, unset: map[*script.VarDecl]*term.Term{}, keepsParts: in.Charted, worlds: worlds}
	m.compile(s)
	m.declareAll(s)
	for _, statement := range s.Statements {
		m.statement, m.earlierChanges = statement.Where(), len(m.changes)
		switch statement := statement.(type) {
		case *script.Send:
			m.send(statement)
		case *script.Save:
			m.save(statement)
		case *script.Call:
			m.writeMeta(statement)
		case *script.Print:
			m.evaluate(statement.Value)
		case *script.Fail:
			m.failIf(term.True, props.OtherFailure, statement.Span)
		}
	}
}

// declareAll goes in the machine's stages: the caller's variables, metadata, and balances.
func (m *machine) declareAll(s *script.Script) {
	var balances []*script.VarDecl
	for _, given := range []bool{true, false} {
		for _, decl := range s.Vars {
			if decl.Origin == nil && given || decl.Meta() != nil && !given {
				m.declare(decl)
			} else if decl.Origin != nil && decl.Meta() == nil && given {
				balances = append(balances, decl)
			}
		}
	}
	read := make([]Holding, len(balances))
	for i, decl := range balances {
		args := m.evaluateAll(decl.Origin.(*script.Call).Args)
		read[i], m.values[decl] = Holding{args[0], args[1]}, args[1]
	}
	for i, decl := range balances {
		var later []*term.Term
		for j := i + 1; j < len(balances); j++ {
			later = append(later, term.And(read[i].Account.Equals(read[j].Account), term.Not(m.dependsOnFailed(balances[j]))))
		}
		m.unset[decl] = term.Or(later...)
	}
	m.loadSources(s)
	for i, decl := range balances {
		unset, balance := m.unset[decl], m.before.Balance(read[i])
		negative := term.And(term.Not(unset), term.IsNegative(balance))
		m.failIf(negative, props.NegativeBalance, decl.Origin.Where())
		m.noteFault(TwoBalances, unset, decl.Origin)
		m.loaded = append(m.loaded, cacheEntry{read[i], term.Not(unset)})
		// In a sum, no amount counts as 0.
		m.define(decl, Value{term.When(term.Not(unset), balance), read[i].Asset.Name, read[i].Asset.Part}, unset, negative)
	}
}

func firstOperand(e script.Expr) script.Expr {
	if sum, ok := e.(*script.Binary); ok {
		return firstOperand(sum.Left)
	}
	return e
}

func (m *machine) isUnset(e script.Expr) *term.Term {
	if use, ok := e.(*script.Variable); ok && m.unset[use.Decl] != nil {
		return m.unset[use.Decl]
	}
	return term.False
}

// quietly evaluates an expression for its value alone.
func (m *machine) quietly(e script.Expr) (value Value) {
	m.under(term.False, func() { value = m.evaluate(e) })
	return value
}

// save has no floor at 0, and reads only the first operand of a sum.
func (m *machine) save(save *script.Save) {
	saved := m.evaluate(firstOperand(save.Sent.Value))
	h := Holding{m.evaluate(save.Account), saved.Asset()}
	if save.Sent.All {
		m.engine.save(h, m.balance(h), nil)
		m.noteChange(change{Holding: h})
		return
	}
	m.noteFault(SavedSum, term.Not(term.Eq(m.quietly(save.Sent.Value).Num, saved.Num)), save.Sent)
	m.spendable.add(h, term.Neg(saved.Num))
	m.noteChange(change{Holding: h, by: term.Neg(saved.Num)})
}

func (m *machine) send(send *script.Send) {
	asset := m.evaluate(firstOperand(send.Sent.Value)).Asset()
	m.setAsset(asset)
	var amount *term.Term
	var funds funding
	switch split, isSplit := send.Source.(*script.FromShares); {
	case isSplit:
		amount = m.evaluate(send.Sent.Value).Num
		portions := m.portions(split.Portions(), split.Span)
		m.failIf(m.isUnset(send.Sent.Value), props.OtherFailure, send.Sent.Span)
		for i, share := range allot(amount, portions) {
			found, own := m.empty(split.Shares[i].Source, asset, nil)
			funds = append(funds, m.draw(split.Shares[i].Source, found, own, Value{share, asset.Name, asset.Part}, nil)...)
		}
	case send.Sent.All:
		// An overdraft in another asset makes the send one of that asset.
		asset, funds = m.empty(send.Source, asset, nil)
		m.setAsset(asset)
		amount = m.takeAll(send.Source)
	default:
		found, all := m.empty(send.Source, asset, nil)
		sent := m.evaluate(send.Sent.Value)
		amount, funds = sent.Num, m.draw(send.Source, found, all, sent, send.Sent.Value)
	}
	kept, left := m.deliver(send.Destination, amount, funds.merged())
	if !kept.Is(term.Zero) {
		m.engine.send(nil, kept)
	}
	m.giveBack(left)
	m.endSend()
}

// draw pulls an amount from a source that has been emptied into some funds.
func (m *machine) draw(from script.Source, asset Value, funds funding, amount Value, written script.Expr) funding {
	if m.endsUnbounded(from) {
		m.checkLimit(amount, written, asset, from)
		m.takeExactly(from, amount.Num)
		return m.trim(funds, from, amount.Num)
	}
	m.failIf(term.Not(asset.Equals(amount.Asset())), props.AssetMismatch, from.Where())
	m.failIf(m.isUnset(written), props.OtherFailure, from.Where())
	m.failIf(term.IsNegative(amount.Num), props.MissingFunds, from.Where())
	m.takeExactly(from, amount.Num)
	taken, rest := funds.merged().take(amount.Num)
	m.giveBack(rest)
	return taken
}

// deliver gives what a destination leaves of an amount, and in which parts. That
// goes back in front, so postings always take from the front of the queue, and
// what is kept in the end is from the last sources.
func (m *machine) deliver(to script.Destination, amount *term.Term, funds funding) (kept *term.Term, left funding) {
	kept = term.Zero
	switch to := to.(type) {
	case *script.Kept:
		return amount, funds
	case *script.ToAccount:
		account := m.pay(to, amount)
		m.noteChange(change{Holding: m.holding(account, m.color), by: amount})
		sent, rest := funds.take(amount)
		for _, p := range sent {
			m.notePosting(p.Account, account, p.there)
		}
		return kept, rest
	case *script.ToShares:
		for i, share := range m.shareOut(to, amount) {
			taken, rest := funds.take(share)
			own, left := m.deliver(to.Clauses[i].To, share, taken)
			kept, funds = term.Add(kept, own), left.with(rest)
		}
		return kept, funds
	}
	clauses := to.(*script.ToList).Clauses
	last := len(clauses) - 1
	keptEarlier := kept
	for _, clause := range clauses[:last] {
		keptEarlier = kept
		limit := m.evaluate(clause.Limit)
		m.checkLimit(limit, clause.Limit, Value{Name: m.asset, Part: m.color}, clause.Limit)
		share := term.Min(amount, term.Max(term.Zero, limit.Num))
		taken, rest := funds.cut(limit.Num)
		own, left := m.deliver(clause.To, share, taken)
		kept, amount, funds = short(term.Add(kept, own)), short(term.Add(term.Sub(amount, share), own)), left.with(rest)
	}
	if !keptEarlier.Is(term.Zero) {
		// A later cap can take what an earlier one kept.
		m.noteFault(KeptBeforeCap, term.Lt(amount, kept), to)
		m.failIf(term.Lt(amount, kept), props.MissingFunds, to.Where())
	}
	tail, head := funds.reversed().take(kept)
	own, left := m.deliver(clauses[last].To, term.Sub(amount, kept), head.reversed())
	return term.Add(kept, own), left.with(tail.reversed())
}

// FaultKind is one of the machine's faults that later releases mend.
type FaultKind int

// The faults.
const (
	SavedSum FaultKind = iota
	TwoBalances
	KeptBeforeCap
)

// Fault is a place where a run can meet one.
type Fault struct {
	Kind FaultKind
	At   script.Node
	When *term.Term
}

func (m *machine) noteFault(kind FaultKind, when *term.Term, at script.Node) {
	if when != term.False {
		m.run.Faults = append(m.run.Faults, Fault{kind, at, term.And(append(m.run.passed(), when)...)})
	}
}
