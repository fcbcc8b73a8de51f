package model

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

func (in *interpreter) takeExactly(from script.Source, amount *term.Term) {
	in.failIf(term.Lt(in.takeUpTo(from, amount), amount), props.MissingFunds, from.Where())
}

func (in *interpreter) takeUpTo(from script.Source, amount *term.Term) *term.Term {
	switch from := from.(type) {
	case *script.FromAccount:
		return in.takeFromAccount(from, amount)
	case *script.FromCapped:
		return in.takeUpTo(from.Source, term.Min(amount, in.limit(from.Cap)))
	case *script.FromList:
		if from.OneOf {
			return in.takeFromOne(from.Sources, amount)
		}
		left := amount
		for _, each := range from.Sources {
			left = term.Sub(left, in.takeUpTo(each, left))
		}
		return term.Sub(amount, left)
	}
	shares := from.(*script.FromShares).Shares
	portions := make([]script.Expr, len(shares))
	for i, share := range shares {
		portions[i] = share.Portion
	}
	for i, part := range allot(amount, in.portions(portions, from.Where())) {
		in.takeExactly(shares[i].Source, part)
	}
	return amount
}

// takeFromOne keeps the first branch that covers the amount, or else the last.
func (in *interpreter) takeFromOne(branches []script.Source, amount *term.Term) *term.Term {
	undecided := term.True
	var taken *term.Term
	for i, branch := range branches {
		mark := in.mark()
		in.under(undecided, func() { taken = in.takeUpTo(branch, amount) })
		kept := undecided
		if i < len(branches)-1 {
			short := term.Lt(taken, amount)
			kept, undecided = term.And(undecided, term.Not(short)), term.And(undecided, short)
		}
		in.rewind(mark, term.Not(kept))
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
	}
	account := in.evaluate(from.Account)
	if _, literal := from.Account.(*script.Account); !literal {
		in.departIf("a source variable that is @world", from.Account.Where(), func() *term.Term { return isWorld(account) })
	}
	if from.Swap != nil {
		in.rescale(account, in.evaluate(from.Swap), amount, from.Span)
	}
	unbounded := term.Or(term.Boolean(from.Unbounded), isWorld(account))
	if amount == nil {
		in.failIf(unbounded, props.OtherFailure, from.Span)
		unbounded = term.False
	}
	color := in.optionalText(from.Color)
	in.require(color, lang.Colors(), props.OtherFailure, from.Span)
	in.cache.touch(in.holding(account, color), in.reached)
	in.sources = append(in.sources, from)
	return in.withdraw(account, color, amount, overdraft, unbounded)
}

// deliver sends an amount, which is 0 wherever the destination is not reached.
func (in *interpreter) deliver(to script.Destination, amount *term.Term) {
	switch to := to.(type) {
	case *script.Kept:
		in.departIfKept(amount, to.Span)
		in.send(nil, amount)
	case *script.ToAccount:
		account, earlier := in.evaluate(to.Account), len(in.run.Postings)
		in.send(&account, amount)
		in.run.clauses[to] = Clause{in.holding(account, term.Empty), amount}
		for _, p := range in.run.Postings[earlier:] {
			in.cache.touchIfPositive(Holding{account, p.From.Asset}, p.Amount)
		}
	case *script.ToShares:
		limits := make([]script.Expr, len(to.Clauses))
		for i, clause := range to.Clauses {
			limits[i] = clause.Limit
		}
		portions := in.portions(limits, to.Span)
		for i, part := range allot(amount, portions) {
			// Of two shares, or as the last, one of 0% gets nothing.
			if len(portions) > 2 && i < len(portions)-1 {
				in.run.emptyShares[&to.Clauses[i]] = term.And(term.Eq(portions[i], term.Zero), term.IsPositive(part))
			}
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

func (in *interpreter) deliverInOrder(clauses []script.Clause, left *term.Term) {
	for _, clause := range clauses {
		part := left
		if clause.Limit != nil {
			in.under(term.IsPositive(left), func() { part = term.Min(left, in.limit(clause.Limit)) })
		}
		in.under(term.IsPositive(part), func() { in.deliver(clause.To, part) })
		left = term.Sub(left, part)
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
		undecided, left = term.And(undecided, term.Not(fits)), term.Sub(left, part)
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
	leftover, rest := term.Sub(amount, term.Add(parts...)), amount
	for i := range last {
		parts[i] = term.Add(parts[i], term.When(term.Lt(term.Integer(i), leftover), term.One))
		rest = term.Sub(rest, parts[i])
	}
	parts[last] = rest
	return parts
}

// portions evaluates shares, where nil is `remaining`.
func (in *interpreter) portions(exprs []script.Expr, at source.Span) []*term.Term {
	portions := make([]*term.Term, len(exprs))
	unassigned, remaining := term.One, -1
	for i, e := range exprs {
		if e == nil {
			in.failIf(term.Boolean(remaining >= 0), props.BadAllotment, at)
			portions[i], remaining = term.Zero, i
			continue
		}
		portions[i] = in.evaluate(e).Num
		in.failIf(term.IsNegative(portions[i]), props.BadAllotment, e.Where())
		unassigned = term.Sub(unassigned, portions[i])
	}
	if remaining < 0 {
		in.failIf(term.Not(term.Eq(unassigned, term.Zero)), props.BadAllotment, at)
	} else {
		in.failIf(term.IsNegative(unassigned), props.BadAllotment, at)
		portions[remaining] = unassigned
	}
	return portions
}
