package props

import "github.com/numprove/numprove/source"

// EmptyLedger names the results about a ledger with no transactions yet.
const EmptyLedger = "empty_ledger"

// mayReadBalance allows `balance` in a let too, which is then only for invariants.
func (c *checker) mayReadBalance() bool {
	c.readsBalance = len(c.open) > 0
	return c.readsBalance
}

func (c *checker) notBetweenRuns(e *Expr) typed {
	return c.refuse(e, source.Errorf(e.Span, CodeInvariant,
		"an invariant speaks only of `balance(account, asset)`, so it cannot use `%s`", excerpt(e)))
}

// balancesAs reads an invariant before or after a run. Checking turns `balance`
// into `before`, the only atom of a run that an invariant then has.
func balancesAs(moment Op, formula *Expr) *Expr {
	return expand(formula, func(part *Expr) {
		if part.Op == Before {
			part.Op, part.Name = moment, string(moment)
		}
	})
}
