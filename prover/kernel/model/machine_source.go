package model

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

func (m *machine) isWorld(from *script.FromAccount) bool {
	return from.Account.Where().Text() == "@world" || slices.Contains(m.worlds, wholeHole(from.Account))
}

func (m *machine) isUnbounded(from *script.FromAccount) bool {
	return from.Unbounded || m.isWorld(from)
}

func (m *machine) endsUnbounded(from script.Source) bool {
	if list, ok := from.(*script.FromList); ok {
		return m.endsUnbounded(list.Sources[len(list.Sources)-1])
	}
	account, ok := from.(*script.FromAccount)
	return ok && m.isUnbounded(account)
}

// loadSources loads each bounded source in the asset of its send.
func (m *machine) loadSources(s *script.Script) {
	anyUnbounded := false
	for _, statement := range s.Statements {
		send, ok := statement.(*script.Send)
		if !ok {
			continue
		}
		asset := m.evaluate(firstOperand(send.Sent.Value)).Asset()
		eachAccount(send.Source, func(from *script.FromAccount) {
			if account := m.evaluate(from.Account); !m.isUnbounded(from) {
				m.failIf(isWorld(account), props.InvalidAccount, from.Account.Where())
				m.loaded = append(m.loaded, cacheEntry{Holding{account, asset}, term.True})
			}
			anyUnbounded = anyUnbounded || from.Unbounded
			if from.Overdraft != nil {
				limit := firstOperand(from.Overdraft)
				m.keepsChanges = m.keepsChanges || anyUnbounded && !m.evaluate(limit).Asset().Is(asset)
				m.keepsParts = m.keepsParts || m.keepsChanges || m.isUnset(limit) != term.False
			}
		})
	}
}

// empty fails the run where emptying a source does, innermost first. It gives the asset
// of the funds, and unless they cannot matter their parts, given those that are held already.
func (m *machine) empty(from script.Source, sent Value, held funding) (asset Value, funds funding) {
	switch from := from.(type) {
	case *script.FromCapped:
		asset, funds = m.empty(from.Source, sent, held)
		limit := m.evaluate(from.Cap)
		m.checkLimit(limit, from.Cap, asset, from.Cap)
		return asset, m.trim(funds, from.Source, limit.Num)
	case *script.FromList:
		assets := make([]Value, len(from.Sources))
		for i, each := range from.Sources {
			var own funding
			assets[i], own = m.empty(each, sent, held)
			funds, held = append(funds, own...), append(held, own...)
		}
		for _, asset := range assets {
			m.failIf(term.Not(asset.Equals(assets[0])), props.AssetMismatch, from.Span)
		}
		return assets[max(0, slices.IndexFunc(assets, sent.Is))], funds
	}
	return m.emptyAccount(from.(*script.FromAccount), sent, held)
}

func (m *machine) emptyAccount(from *script.FromAccount, sent Value, held funding) (Value, funding) {
	p, overdraft := part{Holding{m.evaluate(from.Account), sent}, term.Zero, term.True}, term.Zero
	if from.Overdraft != nil {
		// The overdraft's asset decides which balance is drawn on.
		limit := m.evaluate(from.Overdraft)
		if overdraft = limit.Num; !limit.Asset().Is(sent) {
			loaded := m.isLoaded(Holding{p.Account, limit.Asset()})
			m.failIf(term.Not(loaded), props.AssetMismatch, from.Overdraft.Where())
			if !loaded.Is(limit.Asset().Equals(sent)) {
				p.Asset = limit.Asset()
			}
		}
	}
	if m.hasPosted && !m.keepsParts {
		return p.Asset, nil
	}
	if !m.isUnbounded(from) {
		p.amount = term.Max(term.Zero, term.Sub(term.Add(m.balance(p.Holding), overdraft), held.total(p.Holding)))
		m.failIf(term.And(m.isUnset(from.Overdraft), term.IsPositive(p.amount)), props.OtherFailure, from.Span)
	}
	return p.Asset, funding{p}
}

// trim keeps a source's funds up to a limit. If it ends in an unbounded account, that pays what is missing.
func (m *machine) trim(funds funding, from script.Source, limit *term.Term) funding {
	front, back := funds.merged().cut(limit)
	m.giveBack(back)
	if funds != nil && m.endsUnbounded(from) {
		last, missing := &front[len(front)-1], limit
		for _, p := range front {
			missing = short(term.Sub(missing, p.amount))
		}
		last.amount, last.there = term.Add(last.amount, missing), term.True
		m.noteChange(change{Holding: last.Holding, by: term.Neg(missing)})
	}
	return front
}

func (m *machine) checkLimit(limit Value, written script.Expr, asset Value, at script.Node) {
	m.failIf(m.isUnset(written), props.OtherFailure, at.Where())
	m.failIf(term.IsNegative(limit.Num), props.NegativeAmount, at.Where())
	m.failIf(term.Not(asset.Equals(limit.Asset())), props.AssetMismatch, at.Where())
}

// change is one that the machine makes to a balance if it has that. With no amount it is a `save` of all.
type change struct {
	Holding
	by *term.Term
	// starts is true if funds are given back, which starts a balance from 0 that was never loaded.
	starts *term.Term
}

func (m *machine) noteChange(c change) {
	if m.keepsChanges {
		m.changes = append(m.changes, c)
	}
}

func (m *machine) giveBack(funds funding) {
	for _, p := range funds {
		m.noteChange(change{p.Holding, p.amount, p.there})
	}
}

// isLoaded is true if the machine has a balance, and makes the engine's the same as one that it started itself.
func (m *machine) isLoaded(h Holding) *term.Term {
	loaded, started, balance := anyEntry(m.loaded, h.equals), term.False, term.Zero
	for _, c := range m.changes[:m.earlierChanges] {
		hit, next := h.equals(c.Holding), term.Min(balance, term.Zero)
		if c.starts != nil {
			started = term.Or(started, term.And(hit, c.starts))
		}
		if c.by != nil {
			next = term.Add(balance, c.by)
		}
		balance = term.If(term.And(hit, started), next, balance)
	}
	if stray := term.And(term.Not(loaded), started); stray != term.False {
		m.spendable.add(h, term.When(stray, term.Sub(balance, m.balance(h))))
		m.loaded, m.run.lawless = append(m.loaded, cacheEntry{h, stray}), term.Or(m.run.lawless, stray)
	}
	return term.Or(loaded, started)
}
