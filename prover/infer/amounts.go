package infer

import (
	"regexp"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
)

const (
	maxAssets  = 4
	maxAmounts = 16
)

// assets lists the first few that differ in a run that succeeds.
func (d *drafter) assets(succeeding folder) (assets []*props.Expr) {
	if asset := d.session.Spec.DefaultAsset; asset != nil {
		return []*props.Expr{asset}
	}
	for _, asset := range d.session.Spec.Assets {
		if len(assets) < maxAssets && asset.Kind != props.Bad && !slices.ContainsFunc(assets, func(other *props.Expr) bool {
			return succeeding.implies(d.model.Value(props.Equal.Of(asset, other)).Num)
		}) {
			assets = append(assets, asset)
		}
	}
	return assets
}

var idPattern = regexp.MustCompile(`:\$\w+`)

// label leaves the ids out of an account's name, if that still tells it from the others.
func (d *drafter) label(party *props.Expr) string {
	short := func(e *props.Expr) string { return idPattern.ReplaceAllString(e.String(), "") }
	if slices.ContainsFunc(d.session.Spec.Parties, func(other *props.Expr) bool { return other != party && short(other) == short(party) }) {
		return party.String()
	}
	return short(party)
}

func (d *drafter) describeAmounts(succeeding folder, payers, payees []*props.Expr) {
	assets, limit := d.assets(succeeding), len(d.draft.Properties)+maxAmounts
	for _, side := range []struct {
		function props.Op
		verb     string
		parties  []*props.Expr
	}{{props.Sent, "pays", payers}, {props.Received, "receives", payees}} {
		for _, party := range side.parties {
			own := d.ownAssets(side.function, party, assets)
			for _, asset := range own {
				name := d.label(party) + " " + side.verb
				if len(own) > 1 {
					name += " " + asset.String()
				}
				if len(d.draft.Properties) < limit && d.ctx.Err() == nil {
					d.describeAmount(succeeding, name, d.atom(side.function, party, asset), func() *term.Term {
						return d.turnover(succeeding, payers, asset)
					})
				}
			}
		}
	}
}

// ownAssets leaves out the assets in which a party has a total only when they happen to be another of them.
func (d *drafter) ownAssets(total props.Op, party *props.Expr, assets []*props.Expr) []*props.Expr {
	if len(assets) < 2 {
		return assets
	}
	return slices.DeleteFunc(slices.Clone(assets), func(asset *props.Expr) bool {
		premise := "success"
		for _, other := range assets {
			if other != asset && (asset.HasVariable() || other.HasVariable()) {
				premise += " and " + props.Unequal.Of(asset, other).String()
			}
		}
		// Assets that must be equal in some way or other leave no such run.
		return d.proves(premise+" => "+d.atom(total, party, asset)+" == 0") && d.search(premise).Trial != nil
	})
}

// amount folds a total, unless it is too large to end up short.
func (d *drafter) amount(succeeding folder, total *term.Term) *term.Term {
	total = replaced(total, d.translate("success"), term.True)
	if succeeding.isTooLarge(total) {
		return total
	}
	return succeeding.fold(total)
}

// describeAmount gives a total exactly, or else by cases, or else within bounds.
func (d *drafter) describeAmount(succeeding folder, name, atom string, turnover func() *term.Term) {
	total := d.translate(atom)
	if total == nil {
		return
	}
	total = d.amount(succeeding, total)
	if total.Is(term.Zero) {
		return
	}
	claim := func(suffix, operator string, value *term.Term) bool {
		text := d.spell(value)
		return text != "" && d.add(amounts, name+suffix, "success => "+atom+operator+text)
	}
	if claim("", " == ", total) {
		if branches(total) != nil {
			d.words[total.ID()] = word{atom, props.Int}
		}
		return
	}
	if !succeeding.isTooLarge(total) {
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
	if len(d.session.Spec.Parties) <= maxParties {
		claim(" at most", " <= ", turnover())
	}
}

// turnover is all that a run moves in an asset.
func (d *drafter) turnover(succeeding folder, payers []*props.Expr, asset *props.Expr) *term.Term {
	total := term.Zero
	for _, payer := range payers {
		if sent := d.translate(d.atom(props.Sent, payer, asset)); sent != nil {
			total = term.Add(total, sent)
		}
	}
	return d.amount(succeeding, total)
}

// describeCases handles a total that hangs on one condition.
func (d *drafter) describeCases(succeeding folder, name, atom string, total *term.Term) bool {
	var condition *term.Term
	term.Visit(func(t *term.Term) bool {
		if condition == nil && t.Op() == term.OpIf {
			condition = t.Arg(0)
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
		if _, base := shareOf(t); base != nil {
			// Terms write floor(97% * x) as x + floor(-3% * x).
			shares = append(shares, t, term.Add(base, t))
			_, parts := base.Parts()
			for _, part := range parts {
				shares = append(shares, term.Add(part.Atom, t))
			}
		}
		return true
	}, total)
	return slices.DeleteFunc(shares, func(share *term.Term) bool { return share.Sort() != term.Int })
}

// bound takes the choices out of a sum, giving one that is no less if direction
// is positive, and no more if it is negative.
func bound(t *term.Term, direction int) *term.Term {
	constant, parts := t.Parts()
	for i, part := range parts {
		if part.Atom.Op() != term.OpIf {
			continue
		}
		toward := direction * part.Factor.Sign()
		extreme := term.Min
		if toward > 0 {
			extreme = term.Max
		}
		parts[i].Atom = extreme(part.Atom.Arg(1), part.Atom.Arg(2))
	}
	return term.Combine(constant, parts)
}
