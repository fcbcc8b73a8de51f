package model

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

func (in *interpreter) takeExactly(from script.Source, amount *term.Term) {
	earlier := len(in.queue)
	in.failIf(in.misses(in.takeUpTo(from, amount), amount), props.MissingFunds, from.Where())
	if len(in.queue) == earlier+1 && !in.signed && in.reached == term.True {
		in.gaveAll(amount)
	}
}

// misses says that a pull did not come to its amount. It can only pass one that is negative.
func (in *interpreter) misses(taken, amount *term.Term) *term.Term {
	if in.signed {
		return term.Not(term.Eq(taken, amount))
	}
	return term.Lt(taken, amount)
}

// notBelowZero changes nothing unless the send is signed.
func (in *interpreter) notBelowZero(amount *term.Term) *term.Term {
	if in.signed {
		return term.Max(term.Zero, amount)
	}
	return amount
}

func (in *interpreter) takeUpTo(from script.Source, amount *term.Term) *term.Term {
	switch from := from.(type) {
	case *script.FromAccount:
		return in.takeFromAccount(from, amount)
	case *script.FromCapped:
		return in.takeUpTo(from.Source, term.Min(in.notBelowZero(amount), in.limit(from.Cap)))
	case *script.FromList:
		if from.OneOf {
			return in.takeFromOne(from.Sources, amount)
		}
		left := amount
		for _, each := range from.Sources {
			left = short(term.Sub(left, in.takeUpTo(each, left)))
		}
		return term.Sub(amount, left)
	}
	split := from.(*script.FromShares)
	for i, part := range allot(amount, in.portions(split.Portions(), split.Span)) {
		in.takeExactly(split.Shares[i].Source, part)
	}
	return amount
}

// takeFromOne keeps the first branch that covers the amount, or else the last.
func (in *interpreter) takeFromOne(branches []script.Source, amount *term.Term) *term.Term {
	undecided := term.True
	var taken *term.Term
	for i, branch := range branches {
		mark, loads := in.mark(), len(in.cache.loads)
		in.cache.branches++
		in.under(undecided, func() { taken = in.takeUpTo(branch, amount) })
		in.cache.branches--
		kept := undecided
		if i < len(branches)-1 {
			short := in.misses(taken, amount)
			kept, undecided = term.And(undecided, term.Not(short)), brief(term.And(undecided, short))
		}
		in.rewind(mark, term.Not(kept))
		if in.runtime == props.Interpreter {
			in.cache.keepLoadsIf(loads, kept)
		}
	}
	return term.If(undecided, taken, amount)
}

func (in *interpreter) takeAll(from script.Source) *term.Term {
	switch from := from.(type) {
	case *script.FromAccount:
		return in.takeFromAccount(from, nil)
	case *script.FromCapped:
		return in.takeUpTo(from.Source, in.limit(from.Cap))
	case *script.FromList:
		if from.OneOf {
			return in.takeAll(from.Sources[0])
		}
		taken := []*term.Term{term.Zero}
		for _, each := range from.Sources {
			taken = append(taken, in.takeAll(each))
		}
		return term.Add(taken...)
	}
	in.failIf(term.True, props.OtherFailure, from.Where())
	return term.Zero
}

// takeFromAccount takes up to amount, or with nil all that there is.
func (in *interpreter) takeFromAccount(from *script.FromAccount, amount *term.Term) *term.Term {
	overdraft := term.Zero
	if from.Overdraft != nil {
		overdraft = in.limit(from.Overdraft)
		// The machine takes a negative limit as it is, and only a difference can be one there.
		if _, isSum := from.Overdraft.(*script.Binary); isSum && in.runtime == props.Machine {
			overdraft = in.amountOf(from.Overdraft)
		}
	}
	account := in.evaluate(from.Account)
	if from.Swap != nil {
		in.rescale(account, in.evaluate(from.Swap), amount, from.Span)
	}
	unbounded := term.Or(term.Boolean(from.Unbounded), isWorld(account))
	if amount == nil {
		in.failIf(unbounded, props.OtherFailure, from.Span)
		unbounded = term.False
	}
	color, colors := in.optionalText(from.Color), lang.Colors()
	if in.runtime == props.Interpreter {
		colors = lang.AnyColors()
	}
	in.require(color, colors, props.OtherFailure, from.Span)
	h := in.holding(account, in.colored(color))
	in.cache.touch(h, in.reached)
	in.sources = append(in.sources, pullSite{from, color})
	taken := in.withdraw(account, h.Asset.Part, amount, overdraft, unbounded)
	if from.Unbounded {
		in.changed(h, term.Not(term.Eq(taken, term.Zero)))
	}
	return taken
}

// deliver sends an amount, which is 0 wherever the destination is not reached.
func (in *interpreter) deliver(to script.Destination, amount *term.Term) {
	switch to := to.(type) {
	case *script.Kept:
		in.sendOn(nil, amount)
	case *script.ToAccount:
		in.pay(to, amount)
	case *script.ToShares:
		for i, part := range in.shareOut(to, amount) {
			in.deliver(to.Clauses[i].To, part)
		}
	case *script.ToList:
		if to.OneOf {
			in.deliverToOne(to.Clauses, amount)
		} else {
			in.deliverInOrder(to.Clauses, amount)
		}
	}
}

func (in *interpreter) pay(to *script.ToAccount, amount *term.Term) Value {
	account := in.evaluate(to.Account)
	in.sendOn(&account, amount)
	in.run.clauses[to] = Clause{in.holding(account, in.color), amount}
	return account
}

func (in *interpreter) sendOn(to *Value, amount *term.Term) {
	if in.signed {
		in.sendSigned(to, amount)
		return
	}
	earlier := len(in.run.Postings)
	in.send(to, amount)
	for i := earlier; in.cache.tracksLoads && i < len(in.run.Postings); i++ {
		p := in.run.Postings[i]
		in.cache.touch(Holding{p.To, p.From.Asset}, term.IsPositive(p.Amount))
		in.changed(Holding{p.To, p.From.Asset}, term.IsPositive(p.Amount))
	}
}

func (in *interpreter) shareOut(to *script.ToShares, amount *term.Term) []*term.Term {
	portions := in.portions(script.Limits(to.Clauses), to.Span)
	parts := allot(amount, portions)
	// Of two shares, or as the last, one of 0% gets nothing.
	for i := 0; len(parts) > 2 && i < len(parts)-1; i++ {
		in.run.emptyShares[&to.Clauses[i]] = term.And(term.Eq(portions[i], term.Zero), term.IsPositive(parts[i]))
	}
	return parts
}

func (in *interpreter) deliverInOrder(clauses []script.Clause, left *term.Term) {
	goesOn := term.True
	for _, clause := range clauses {
		part, wasGoingOn := left, goesOn
		goesOn = in.misses(term.Zero, left)
		if clause.Limit != nil {
			// Ledger 2's interpreter evaluates one more cap before it sees that nothing is left.
			if in.runtime != props.Interpreter {
				wasGoingOn = goesOn
			}
			in.under(wasGoingOn, func() { part = term.Min(in.notBelowZero(left), in.limit(clause.Limit)) })
		}
		in.under(in.misses(term.Zero, part), func() { in.deliver(clause.To, part) })
		left = short(term.Sub(left, part))
	}
}

func (in *interpreter) deliverToOne(clauses []script.Clause, amount *term.Term) {
	undecided, left := term.True, amount
	for _, clause := range clauses {
		fits, part := term.True, left
		if clause.Limit != nil {
			in.under(undecided, func() { fits = term.Le(amount, in.amountOf(clause.Limit)) })
			part = term.When(term.And(undecided, fits), amount)
		}
		in.under(term.And(undecided, fits), func() { in.deliver(clause.To, part) })
		undecided, left = brief(term.And(undecided, term.Not(fits))), short(term.Sub(left, part))
	}
}

// allot splits an amount. Each part is rounded down, and the units left over go
// one each to the first parts.
func allot(amount *term.Term, portions []*term.Term) []*term.Term {
	parts := make([]*term.Term, len(portions))
	for i, portion := range portions {
		parts[i] = term.Floor(term.Mul(portion, amount))
	}
	last := len(parts) - 1
	if last == 1 {
		// At most one unit is left over, and it goes to the first.
		return []*term.Term{term.Sub(amount, parts[1]), parts[1]}
	}
	leftover := short(term.Sub(amount, term.Add(parts...)))
	for i := range last {
		parts[i] = term.Add(parts[i], term.When(term.Lt(term.Integer(i), leftover), term.One))
	}
	parts[last] = term.Sub(amount, term.Add(parts[:last]...))
	return parts
}

// portions evaluates shares, where nil is `remaining`.
func (in *interpreter) portions(exprs []script.Expr, at source.Span) []*term.Term {
	refuse := func(condition *term.Term, at source.Span) {
		if in.runtime != props.Interpreter {
			in.failIf(condition, props.BadAllotment, at)
		} else if in.signed {
			in.run.lawless = term.Or(in.run.lawless, condition)
		}
	}
	portions := make([]*term.Term, len(exprs))
	unassigned, remaining := term.One, -1
	for i, e := range exprs {
		if e == nil {
			refuse(term.Boolean(remaining >= 0), at)
			portions[i], remaining = term.Zero, i
			continue
		}
		portions[i] = in.evaluate(e).Num
		refuse(term.IsNegative(portions[i]), e.Where())
		unassigned = term.Sub(unassigned, portions[i])
	}
	if remaining < 0 {
		in.failIf(term.Not(term.Eq(unassigned, term.Zero)), props.BadAllotment, at)
	} else {
		refuse(term.IsNegative(unassigned), at)
		portions[remaining] = unassigned
	}
	return portions
}
