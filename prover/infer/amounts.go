package infer

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/term"
)

const (
	maxAssets  = 4
	maxAmounts = 16
)

// assets lists the first few that differ in a run that succeeds.
func (d *drafter) assets(succeeding folder) []string {
	env := d.session.Spec.Env
	if env.DefaultAsset != "" {
		return []string{env.DefaultAsset}
	}
	var assets []string
	for _, asset := range env.Assets {
		if len(assets) < maxAssets && !slices.ContainsFunc(assets, func(other string) bool {
			same := d.translate(asset + " == " + other)
			return same != nil && succeeding.implies(same)
		}) {
			assets = append(assets, asset)
		}
	}
	return assets
}

func (d *drafter) describeAmounts(succeeding folder, payers, payees []string) {
	assets, limit := d.assets(succeeding), len(d.draft.Properties)+maxAmounts
	for _, side := range []struct {
		function, verb string
		parties        []string
	}{{"sent", "pays", payers}, {"received", "receives", payees}} {
		for _, party := range side.parties {
			for _, asset := range assets {
				name := party + " " + side.verb
				if len(assets) > 1 {
					name += " " + asset
				}
				if len(d.draft.Properties) < limit && d.ctx.Err() == nil {
					d.describeAmount(succeeding, name, d.atom(side.function, party, asset))
				}
			}
		}
	}
}

// amount folds a total, unless it is too large to end up short.
func (d *drafter) amount(succeeding folder, total *term.Term) *term.Term {
	if total = replaced(total, d.translate("success"), term.True); size(total) >= maxTermSize {
		return total
	}
	return succeeding.fold(total)
}

// describeAmount gives a total exactly, or else by cases, or else within bounds.
func (d *drafter) describeAmount(succeeding folder, name, atom string) {
	total := d.translate(atom)
	if total == nil {
		return
	}
	if total = d.amount(succeeding, total); total.Is(term.Zero) {
		return
	}
	claim := func(suffix, operator string, value *term.Term) bool {
		text := d.spell(value)
		return text != "" && d.add(amounts, name+suffix, "success => "+atom+operator+text)
	}
	if claim("", " == ", total) {
		if branches(total) != nil {
			d.words[total.ID] = word{atom, props.Int}
		}
		return
	}
	if size(total) < maxTermSize {
		for _, share := range sharesIn(total) {
			if succeeding.implies(term.Eq(total, share)) && claim("", " == ", share) {
				return
			}
		}
		low, high := succeeding.fold(bound(total, -1)), succeeding.fold(bound(total, 1))
		if !term.Sub(high, low).Is(term.One) && d.describeCases(succeeding, name, atom, total) {
			return
		}
		if from, to := d.spell(low), d.spell(high); from != "" && to != "" && !low.Is(term.Zero) &&
			d.add(amounts, name, "success => "+all([]string{atom + " >= " + from, atom + " <= " + to})) {
			return
		}
		if claim(" at most", " <= ", high) {
			return
		}
	}
	inputs := d.session.Amounts()
	for _, input := range inputs[:min(len(inputs), maxAssets)] {
		if d.add(amounts, name+" at most", "success => "+atom+" <= "+input) {
			return
		}
	}
}

// describeCases handles a total that hangs on one condition.
func (d *drafter) describeCases(succeeding folder, name, atom string, total *term.Term) bool {
	var condition *term.Term
	term.Visit(func(t *term.Term) bool {
		if condition == nil && t.Op == term.OpIf {
			condition = t.Args[0]
		}
		return condition == nil
	}, total)
	if condition == nil {
		return false
	}
	var cases []string
	for _, side := range []*term.Term{condition, term.Not(condition)} {
		when, value := d.spell(side), d.spell(d.oracle.given(succeeding.facts, side).fold(total))
		if when == "" || value == "" {
			return false
		}
		cases = append(cases, "("+when+" => "+atom+" == "+value+")")
	}
	return d.add(amounts, name, "success => "+cases[0]+"\n  and "+cases[1])
}

// sharesIn lists the rounded shares that a total is made of. The last share of
// a split is written as what the others leave, but equals one of these.
func sharesIn(total *term.Term) (shares []*term.Term) {
	term.Visit(func(t *term.Term) bool {
		if ratio, base := shareOf(t); base != nil && ratio.Sign() < 0 {
			shares = append(shares, term.Add(base, t))
		} else if base != nil {
			shares = append(shares, t)
		}
		return true
	}, total)
	return shares
}

// bound takes the choices out of a sum, giving one that is no less if direction
// is positive, and no more if it is negative.
func bound(t *term.Term, direction int) *term.Term {
	constant, parts := t.Parts()
	for i, part := range parts {
		if part.Atom.Op != term.OpIf {
			continue
		}
		toward := direction * part.Factor.Sign()
		extreme := term.Min
		if toward > 0 {
			extreme = term.Max
		}
		parts[i].Atom = extreme(part.Atom.Args[1], part.Atom.Args[2])
	}
	return term.Combine(constant, parts)
}
