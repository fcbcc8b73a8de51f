package evaluate

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/lang"
)

// maxTuples bounds the work on one quantifier, past which its value is open.
const maxTuples = 200_000

func (ev *Evaluator) bind(e *props.Expr) Value {
	var total Value
	settled, decided := true, false
	decisive := e.Name == "exists"
	complete := ev.each(e.Binders, func() bool {
		body := ev.Evaluate(e.Args[0])
		settled = settled && !body.Open
		total.Num = total.Num.Add(body.Num)
		decided = e.Name != "sum" && body.Is(decisive)
		return !decided
	})
	switch {
	case decided:
		return truth(decisive)
	case !settled || !complete:
		return open
	case e.Name == "sum":
		return total
	}
	return truth(!decisive)
}

// each binds the variables to every tuple in turn until visit returns false.
// It reports whether those were all the tuples that there are.
func (ev *Evaluator) each(binders []*props.Binder, visit func() bool) (complete bool) {
	complete = true
	budget := maxTuples
	var extend func(rest []*props.Binder) bool
	extend = func(rest []*props.Binder) bool {
		if len(rest) == 0 {
			budget--
			return budget > 0 && visit()
		}
		binder := rest[0]
		complete = complete && binder.Type != props.Int
		for _, value := range ev.domain(binder.Type) {
			if binder.Pattern != nil && !ev.fits(value.Name, binder.Pattern) {
				continue
			}
			ev.bound = append(ev.bound, binding{binder, value})
			goOn := extend(rest[1:])
			ev.bound = ev.bound[:len(ev.bound)-1]
			if !goOn {
				return false
			}
		}
		return true
	}
	return extend(binders) && complete
}

// domain lists the ledger's accounts or assets, each once.
func (ev *Evaluator) domain(kind props.Type) []Value {
	if ev.domains != nil {
		return ev.domains[kind]
	}
	ev.domains = map[props.Type][]Value{}
	domains, seen := map[props.Type][]Value{}, map[[3]string]bool{}
	add := func(kind props.Type, name, part string) {
		if key := [3]string{string(kind), name, part}; !seen[key] {
			seen[key] = true
			domains[kind] = append(domains[kind], text(name, part))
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
	ev.domains, ev.lets = domains, nil
	return domains[kind]
}
