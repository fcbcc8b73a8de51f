package evaluate

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/replay"
)

// MaxTuples bounds the work of a quantifier or sum with all that is nested in it, past which its value is open.
const MaxTuples = 50_000

func (ev *Evaluator) bind(e *props.Expr) Value {
	var total Value
	settled, decided := true, false
	decisive := e.Op == props.Exists
	complete := ev.each(e, func() bool {
		body := ev.Evaluate(e.Args[0])
		settled = settled && !body.Open
		total.Num = total.Num.Add(body.Num)
		decided = e.Op != props.Sum && body.Is(decisive)
		return !decided
	})
	switch {
	case decided:
		return truth(decisive)
	case !settled || !complete:
		return open
	case e.Op == props.Sum:
		return total
	}
	return truth(!decisive)
}

// each binds a quantifier's variables to every tuple that matters in turn,
// until visit returns false. It reports whether those were all that there are.
// Of the integers, only ones that would decide the quantifier matter.
func (ev *Evaluator) each(e *props.Expr, visit func() bool) (complete bool) {
	complete = true
	if len(ev.bound) == 0 {
		// What cannot be finished gets only a glance, for an early witness.
		ev.tuples = 0
		if ev.tuplesIn(e, false) > MaxTuples && ev.tuplesIn(e, true) > MaxTuples {
			ev.tuples = MaxTuples - MaxTuples/100
		}
	}
	var extend func(rest, integers []*props.Binder) bool
	extend = func(rest, integers []*props.Binder) bool {
		outer := len(ev.bound)
		defer func() { ev.bound = ev.bound[:outer] }()
		switch {
		case len(rest) > 0 && rest[0].Type == props.Int:
			return extend(rest[1:], append(integers, rest[0]))
		case len(rest) > 0:
			values := ev.domain(rest[0].Type)
			if rest[0].Type == props.String {
				values = ev.ids(e, rest[0])
			}
			for _, value := range values {
				ev.bound = append(ev.bound[:outer], binding{rest[0], value})
				if (rest[0].Pattern == nil || ev.fits(value.Name, rest[0].Pattern)) && !extend(rest[1:], integers) {
					return false
				}
			}
			return true
		case len(integers) > 0:
			values, certain := ev.solve(e, integers)
			complete = complete && certain
			if values == nil {
				return true
			}
			for i, binder := range integers {
				ev.bound = append(ev.bound, binding{binder, number(values[i])})
			}
		}
		ev.tuples++
		return ev.tuples <= MaxTuples && visit()
	}
	return extend(e.Binders, nil) && complete
}

// tuplesIn is how many tuples the deepest nesting in e has at most, or a number past MaxTuples.
func (ev *Evaluator) tuplesIn(e *props.Expr, fitting bool) int {
	count := 1
	for _, arg := range e.Args {
		if arg.Kind != props.Alias {
			count = max(count, ev.tuplesIn(arg, fitting))
		}
	}
	for _, binder := range e.Binders {
		size := len(ev.domain(binder.Type))
		for i := 0; fitting && binder.Pattern != nil && !slices.ContainsFunc(binder.Pattern.Args, (*props.Expr).IsID) && i < len(ev.domain(binder.Type)); i++ {
			if !ev.fits(ev.domain(binder.Type)[i].Name, binder.Pattern) {
				size--
			}
		}
		count = min(count*max(1, size), MaxTuples+1)
	}
	return count
}

// domain lists the ledger's accounts or assets, each once.
func (ev *Evaluator) domain(kind props.Type) []Value {
	if ev.domains == nil {
		// Most formulas about a world name the same.
		if ev.domains = ev.lastDomains.Load(); ev.domains == nil || !slices.Equal(ev.domains.named, ev.Named) {
			ev.domains = &domains{}
			ev.domains, ev.lets = ev.findDomains(), nil
			ev.lastDomains.Store(ev.domains)
		}
	}
	switch kind {
	case props.Account:
		return ev.domains.accounts
	case props.Asset:
		return ev.domains.assets
	default:
		return nil
	}
}

// domains are what a ledger holds, if it holds what is named.
type domains struct {
	named            []*props.Expr
	accounts, assets []Value
}

func (ev *Evaluator) findDomains() *domains {
	found, seenAccounts, seenAssets := &domains{named: ev.Named}, map[replay.Account]bool{}, map[replay.Asset]bool{}
	add := func(kind props.Type, name, part string) {
		if value := text(name, part); kind == props.Account && !seenAccounts[value.account()] {
			seenAccounts[value.account()], found.accounts = true, append(found.accounts, value)
		} else if kind == props.Asset && !seenAssets[value.asset()] {
			seenAssets[value.asset()], found.assets = true, append(found.assets, value)
		}
	}
	for _, e := range ev.Named {
		value := ev.Evaluate(e)
		names, parts := lang.Accounts(), lang.Scopes()
		if e.Type == props.Asset {
			names, parts = lang.Assets(), lang.Colors()
		}
		if !value.Open && names.Has(value.Name) && parts.Has(value.Part) {
			add(e.Type, value.Name, value.Part)
		}
	}
	for _, h := range ev.Holdings() {
		add(props.Account, h.Account.Name, h.Account.Scope)
		add(props.Asset, h.Asset.Name, h.Asset.Color)
	}
	for _, account := range ev.Input.Accounts {
		add(props.Account, account.Name, account.Scope)
	}
	for _, asset := range ev.Input.Assets {
		add(props.Asset, asset.Name, asset.Color)
	}
	return found
}
