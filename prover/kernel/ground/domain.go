package ground

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
)

// The unknown functions that say which accounts and assets the ledger holds.
const (
	HoldsAccountFunction = "holds account"
	HoldsAssetFunction   = "holds asset"
)

// domain is the accounts, or the assets, that a query knows of.
type domain struct {
	function string
	members  []member
	index    map[[2]term.ID]int
}

// member is in the ledger if held is true.
type member struct {
	model.Value
	held   *term.Term
	origin origin
	source func() *props.Expr
	// isRead is false for one that is only named.
	isRead bool
}

// add gives the condition under which the ledger holds a value.
func (d *domain) add(value model.Value, from origin, source func() *props.Expr) *term.Term {
	key := [2]term.ID{value.Name.ID(), value.Part.ID()}
	if _, known := d.index[key]; !known {
		d.index[key] = len(d.members)
		d.members = append(d.members, member{value, term.Unknown(d.function, term.Bool, value.Name, value.Part), from, source, false})
	}
	d.members[d.index[key]].isRead = true
	return d.members[d.index[key]].held
}

func (g *grounder) domain(kind props.Type) *domain {
	if g.domains == nil {
		g.domains = map[props.Type]*domain{
			props.Account: {function: HoldsAccountFunction, index: map[[2]term.ID]int{}},
			props.Asset:   {function: HoldsAssetFunction, index: map[[2]term.ID]int{}},
		}
	}
	return g.domains[kind]
}

// populate adds what any ledger holds: all that is named, and all that is posted.
func (g *grounder) populate() {
	for _, e := range g.named {
		value, d := g.lower(e, &scope{generic: true}), g.domain(e.Type)
		valid := term.And(term.Matches(value.Name, lang.Accounts()), term.Matches(value.Part, lang.Scopes()))
		if e.Type == props.Asset {
			valid = term.And(term.Matches(value.Name, lang.Assets()), term.Matches(value.Part, lang.Colors()))
		}
		// An instance may have asked whether the ledger holds it already.
		_, asked := d.index[[2]term.ID{value.Name.ID(), value.Part.ID()}]
		held := d.add(value, origin{}, func() *props.Expr { return e })
		if last := &d.members[len(d.members)-1]; !asked {
			if last.isRead = false; valid == term.True {
				last.held = term.True
				continue
			}
		}
		g.assert(term.Implies(valid, held))
	}
	if g.lean {
		return
	}
	for _, run := range g.execution.Runs {
		for _, totals := range []*model.Tally{&run.Sent, &run.Received} {
			for _, entry := range totals.Entries {
				g.holdIf(entry.Holding, func() *term.Term { return term.And(run.Success, term.IsPositive(entry.Amounts[0])) }, origin{})
			}
		}
		for _, swap := range run.Swaps {
			g.assert(term.Implies(swap.Happens, g.domain(props.Asset).add(swap.Witness, origin{}, nil)))
		}
	}
}

// holdIf states that a condition puts both parts of a holding in the ledger.
func (g *grounder) holdIf(h model.Holding, condition func() *term.Term, from origin) {
	held := term.And(g.domain(props.Account).add(h.Account, from, nil), g.domain(props.Asset).add(h.Asset, from, nil))
	if held != term.True {
		g.assert(term.Implies(condition(), held))
	}
}

// holdBalances states that whatever has a balance, or is a function's value, is in the ledger.
func (g *grounder) holdBalances() {
	for _, result := range g.results {
		g.assert(g.domain(result.expr.Type).add(result.value, result.origin, result.source))
	}
	g.results = nil
	for len(g.balances) > 0 && g.ctx.Err() == nil {
		balance := g.balances[0]
		g.balances = g.balances[1:]
		args := balance.CopyArgs()
		g.holdIf(model.Holding{Account: model.Value{Name: args[0], Part: args[1]}, Asset: model.Value{Name: args[2], Part: args[3]}},
			func() *term.Term { return term.Not(term.Eq(balance.Term, term.Zero)) }, balance.origin)
	}
}
