package encode

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/source"
)

// scaleFamily is the scales of the statement's asset.
type scaleFamily struct {
	// has and hides say which assets are in the family, and which of those are not modelled.
	has, hides func(asset Value) *term.Term
	// modelled lists the assets by scale. It is empty when the asset is not a literal.
	modelled []Value
	own      int
}

func (in *interpreter) scaleFamily(name string) scaleFamily {
	current := named(in.asset)
	for _, pin := range in.Pins {
		if !in.asset.IsConst() && pin.name().Is(in.asset) {
			current = named(term.Literal(pin.Asset))
			in.run.presumed = append(in.run.presumed, term.Eq(in.asset, current.Name))
		}
	}
	base, own := SplitScale(current.Name.Value.Text)
	if !current.Name.IsConst() || own > in.Scales {
		return scaleFamily{
			has: func(asset Value) *term.Term {
				return term.Or(term.Eq(asset.Name, current.Name), term.Unknown(name+" family", term.Bool, asset.Name))
			},
			hides: func(asset Value) *term.Term {
				return term.And(term.Eq(asset.Part, term.Empty), term.Not(term.Eq(asset.Name, current.Name)))
			},
		}
	}
	family := scaleFamily{own: own}
	for scale := range in.Scales + 1 {
		family.modelled = append(family.modelled, named(term.Literal(ScaledAsset(base, scale))))
	}
	all := lang.MustCompile(regexp.QuoteMeta(base) + `(/[0-9]+)?`)
	family.has = func(asset Value) *term.Term { return term.Matches(asset.Name, all) }
	finer := lang.MustCompile(FinerScales(base, in.Scales))
	family.hides = func(asset Value) *term.Term {
		return term.And(term.Eq(asset.Part, term.Empty), term.Matches(asset.Name, finer))
	}
	return family
}

// rescale swaps an account's other scales for the statement's asset, finest
// first, until it holds the amount needed, or with nil all that it can.
func (in *interpreter) rescale(account, swap Value, needed *term.Term, at source.Span) {
	name := in.Label + "swap " + strconv.Itoa(len(in.run.swaps))
	family := in.scaleFamily(name)
	in.requireEntry(account, family, at)
	balances := make([]*term.Term, len(family.modelled))
	for scale, asset := range family.modelled {
		balances[scale] = in.cachedBalance(holding{account, asset})
	}
	if len(balances) == 0 {
		needed = nil
	} else if needed != nil {
		needed = term.Sub(needed, balances[family.own])
	}
	gained := in.swapBlindly(name, account, swap, family, needed, at)
	for scale, balance := range slices.Backward(balances) {
		if scale == family.own {
			continue
		}
		factor := num.PowerOfTen(family.own - scale)
		wanted, taken := term.True, term.Max(term.Zero, term.Floor(term.Scale(factor, balance)))
		if needed != nil {
			wanted = term.Lt(gained, needed)
			taken = term.Min(taken, term.Max(term.Zero, term.Sub(needed, gained)))
		}
		in.failIf(term.And(wanted, term.IsNegative(balance)), otherFailure, at)
		spent := term.Ceil(term.Quo(taken, term.Number(factor)))
		in.swapOver(holding{account, family.modelled[scale]}, swap, spent)
		gained = term.Add(gained, term.Scale(factor, spent))
	}
	in.swapOver(in.holding(swap, term.Empty), account, gained)
}

func (in *interpreter) swapOver(from holding, to Value, amount *term.Term) {
	moves := term.And(in.reached, term.IsPositive(amount))
	in.cache.touch(from, moves)
	in.cache.touch(holding{to, from.asset}, moves)
	in.transfer(from, to, amount)
}

// requireEntry fails the run unless the reference knows of the account in some
// scale of the asset, and loads the entries that it knows of.
func (in *interpreter) requireEntry(account Value, family scaleFamily, at source.Span) {
	inFamily := func(h holding) *term.Term { return term.And(account.equals(h.account), family.has(h.asset)) }
	stored := []*term.Term{term.Unknown(hasRowFunction, term.Bool, account.Name, account.Part, in.asset)}
	for _, asset := range append(slices.Clone(family.modelled), named(in.asset)) {
		stored = append(stored, term.Not(term.Eq(in.before.start().balance(holding{account, asset}), term.Zero)))
	}
	for _, earlier := range in.before {
		for _, p := range earlier.postings {
			stored = append(stored, term.And(earlier.Success, term.IsPositive(p.amount), term.Eq(p.from.asset.Part, term.Empty),
				term.Or(inFamily(p.from), inFamily(holding{p.to, p.from.asset}))))
		}
	}
	entries, swaps := slices.Clone(in.cache.entries), slices.Clone(in.run.swaps)
	known := term.Or(anyEntry(entries, inFamily), term.And(term.Not(isWorld(account)), term.Or(stored...)))
	in.failIf(term.Not(known), otherFailure, at)
	in.cache.loadWithoutStore(in.reached, func(h holding) *term.Term {
		exists := anyEntry(entries, h.equals)
		for _, swap := range swaps {
			exists = term.Or(exists, term.And(swap.to().equals(h.account), term.IsPositive(swap.attempted(&h.asset))))
		}
		return term.And(inFamily(h), exists)
	})
}
