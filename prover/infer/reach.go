package infer

import (
	"slices"

	"github.com/numprove/numprove/props"
)

// maxParties is the most accounts that are looked at one by one.
const maxParties = 12

var anyAccount, anyAsset = &props.Binder{Name: "a", Type: props.Account}, &props.Binder{Name: "x", Type: props.Asset}

// over gives the asset to write in atoms, and its bound variable if it is one.
func (d *drafter) over() (binders []*props.Binder, asset *props.Expr) {
	if d.session.Spec.DefaultAsset != nil {
		return nil, d.session.Spec.DefaultAsset
	}
	return []*props.Binder{anyAsset}, anyAsset.Use()
}

func isZero(amount *props.Expr) *props.Expr { return props.Equal.Of(amount, props.Whole(0)) }

// parties lists those among the first few for which a total may be positive.
func (d *drafter) parties(total props.Op) []*props.Expr {
	spec := d.session.Spec
	binders, asset := d.over()
	return slices.DeleteFunc(slices.Clone(spec.Parties[:min(len(spec.Parties), maxParties)]), func(party *props.Expr) bool {
		return d.proves(props.Forall.Over(binders, isZero(spec.Atom(total, party, asset))).String())
	})
}

// describeReach says which accounts can be touched, and that money is conserved.
func (d *drafter) describeReach(payers, payees []*props.Expr) {
	spec, a := d.session.Spec, anyAccount.Use()
	binders, asset := d.over()
	only := func(name string, amount *props.Expr, accounts []*props.Expr) {
		var ways []*props.Expr
		for _, account := range accounts {
			ways = append(ways, map[bool]props.Op{false: props.Equal, true: props.In}[account.Kind == props.Pattern].Of(a, account))
		}
		if len(ways) > 0 && len(ways) <= maxParties {
			claim := props.Implies.Of(props.Greater.Of(amount, props.Whole(0)), props.Or.Chain(ways))
			d.add(reach, name, props.Forall.Over(append([]*props.Binder{anyAccount}, binders...), claim).String())
		}
	}
	sent, received := spec.Atom(props.Sent, a, asset), spec.Atom(props.Received, a, asset)
	isLong := len(spec.Parties) > maxParties
	switch {
	case isLong:
		only("only_these_are_touched", props.Plus.Of(sent, received), familiesOf(spec.Parties))
	case len(payers) == 0:
		d.add(reach, "moves_nothing", "forall a in accounts, x in assets: sent(a, x) == 0")
		return
	default:
		only("only_these_pay", sent, payers)
		only("only_these_receive", received, payees)
	}
	var deltas []*props.Expr
	for _, party := range spec.Parties {
		if slices.Contains(payers, party) || slices.Contains(payees, party) {
			deltas = append(deltas, spec.Atom(props.Delta, party, asset))
		}
	}
	conserved := func(total *props.Expr) bool {
		return d.add(conservation, "conserved", props.Forall.Over(binders, isZero(total)).String())
	}
	if isLong || !conserved(props.Plus.Chain(deltas)) {
		conserved(props.Sum.Over([]*props.Binder{anyAccount}, spec.Atom(props.Delta, a, asset)))
	}
}

// familiesOf gives one pattern for all the accounts that share a first segment.
func familiesOf(parties []*props.Expr) []*props.Expr {
	families := slices.Clone(parties)
	for i, party := range parties {
		if party.Kind == props.AccountName && len(party.Args) > 1 {
			families[i] = &props.Expr{Kind: props.Pattern, Args: []*props.Expr{party.Args[0], {Kind: props.Wildcard, Name: "**"}}}
		}
	}
	return props.Unique(families)
}
