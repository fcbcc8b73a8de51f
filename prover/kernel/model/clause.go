package model

import (
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// Clause is an account that a script takes from or gives to, in one place.
type Clause struct {
	Holding
	amount *term.Term
}

// Clause gives that of a *script.FromAccount or *script.ToAccount. It is false
// for one that no run comes to.
func (r *Run) Clause(node script.Node) (Clause, bool) {
	clause, ok := r.clauses[node]
	return clause, ok
}

// Moves is true when the run commits and the clause moves money.
func (r *Run) Moves(c Clause) *term.Term { return term.And(r.Success, term.IsPositive(c.amount)) }

// IsWorld is true when the clause's account is @world.
func (c Clause) IsWorld() *term.Term { return isWorld(c.Account) }

// Chooser gives the caller's variable that is the clause's whole account, if one is.
func (c Clause) Chooser() string {
	if role, name := RoleOf(c.Account.Name); role == OfVariable {
		return name
	}
	return ""
}

// PaysNothingShare is true when the run commits and a share of 0% receives money.
func (r *Run) PaysNothingShare(share *script.Clause) *term.Term {
	if paid := r.emptyShares[share]; paid != nil {
		return term.And(r.Success, paid)
	}
	return term.False
}

// PassesLimit is true when a source ends lower than it began, and than any of
// its overdraft limits allows. A limit that is worked out from a balance says
// how much more may be taken, and not how low the account may go.
func (r *Run) PassesLimit(c Clause) *term.Term {
	if len(r.saves) == 0 || len(r.Swaps) > 0 {
		return term.False
	}
	relative := false
	for _, p := range r.Pulls {
		if p.Key() == c.Key() {
			term.Visit(func(t *term.Term) bool {
				relative = relative || t.Name() == BalanceFunction
				return !relative
			}, p.overdraft)
		}
	}
	if relative {
		return term.False
	}
	before := r.Before.Balance(c.Holding)
	lowest, unbounded, _ := r.limits(c.Holding, before)
	return term.And(r.Moves(c), term.Not(unbounded), term.Lt(term.Add(before, r.Delta(Exactly(c.Holding))), lowest))
}

// Arbitrary is a run that may do anything that takes some number of postings and metadata entries.
func Arbitrary(size int) *Run {
	e := newEngine(nil)
	e.run.lawless = term.True
	for _, kind := range props.FailureKinds {
		e.failIf(term.Unknown("any "+kind, term.Bool), kind, e.statement)
	}
	for i := range size {
		name := "any " + strconv.Itoa(i)
		from, to := Holding{UnknownOf(name+" from", props.Account), UnknownOf(name+" asset", props.Asset)}, UnknownOf(name+" to", props.Account)
		e.post(from, to, anyAmount(name))
		e.run.receive(Holding{to, from.Asset}, anyAmount(name))
		e.under(term.Unknown(name+" writes", term.Bool), func() {
			e.setTxMeta(term.Unknown(name+" key", term.Text), term.Unknown(name+" text", term.Text))
		})
		e.run.AccountMeta = append(e.run.AccountMeta, MetaWrite{
			term.Unknown(name+" marks", term.Bool),
			append(UnknownOf(name+" marked", props.Account).Terms(), term.Unknown(name+" mark", term.Text)), term.Unknown(name+" value", term.Text),
		})
	}
	return e.finish()
}
