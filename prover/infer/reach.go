package infer

import (
	"slices"
	"strings"
)

// maxParties is the most accounts that are looked at one by one.
const maxParties = 12

// over gives the bound variable for assets and the asset to write in atoms.
func (d *drafter) over() (binder, asset string) {
	if asset = d.session.Spec.Env.DefaultAsset; asset != "" {
		return "", asset
	}
	return ", x in assets", "x"
}

// parties lists those among the first few for which a total may be positive.
func (d *drafter) parties(function string) []string {
	parties := d.session.Spec.Env.Parties
	binder, asset := d.over()
	return slices.DeleteFunc(slices.Clone(parties[:min(len(parties), maxParties)]), func(party string) bool {
		idle := d.atom(function, party, asset) + " == 0"
		if binder != "" {
			idle = "forall x in assets: " + idle
		}
		return d.proves(idle)
	})
}

// describeReach says which accounts can be touched, and that money is conserved.
func (d *drafter) describeReach(payers, payees []string) {
	parties := d.session.Spec.Env.Parties
	binder, asset := d.over()
	every := "forall a in accounts" + binder + ": "
	sent, received := d.atom("sent", "a", asset), d.atom("received", "a", asset)
	isLong := len(parties) > maxParties
	switch {
	case isLong:
		if families := familiesOf(parties); len(families) <= maxParties {
			d.add(reach, "only_these_are_touched", every+sent+" + "+received+" > 0 => "+anyOf(families))
		}
	case len(payers) == 0:
		d.add(reach, "moves_nothing", "forall a in accounts, x in assets: sent(a, x) == 0")
		return
	default:
		d.add(reach, "only_these_pay", every+sent+" > 0 => "+anyOf(prefixed("a == ", payers)))
		d.add(reach, "only_these_receive", every+received+" > 0 => "+anyOf(prefixed("a == ", payees)))
	}

	var deltas []string
	for _, party := range parties {
		if slices.Contains(payers, party) || slices.Contains(payees, party) {
			deltas = append(deltas, d.atom("delta", party, asset))
		}
	}
	if every = ""; binder != "" {
		every = "forall x in assets: "
	}
	if isLong || !d.add(conservation, "conserved", every+strings.Join(deltas, " + ")+" == 0") {
		d.add(conservation, "conserved", every+"sum(a in accounts: "+d.atom("delta", "a", asset)+") == 0")
	}
}

func prefixed(prefix string, texts []string) []string {
	result := make([]string, len(texts))
	for i, text := range texts {
		result[i] = prefix + text
	}
	return result
}

func anyOf(conditions []string) string { return strings.Join(conditions, " or ") }

// familiesOf covers accounts by conditions on `a`, one for all that share a first segment.
func familiesOf(parties []string) []string {
	var families []string
	for _, party := range parties {
		family := "a == " + party
		if first, _, nested := strings.Cut(party, ":"); nested && strings.HasPrefix(first, "@") {
			family = "a in " + first + ":**"
		}
		if len(families) <= maxParties && !slices.Contains(families, family) {
			families = append(families, family)
		}
	}
	return families
}
