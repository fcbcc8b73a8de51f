package model

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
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
	current := Named(in.asset)
	base, own := SplitScale(current.Name.Value().Text)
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
		family.modelled = append(family.modelled, Named(term.Literal(ScaledAsset(base, scale))))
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
	name := in.Label + "swap " + strconv.Itoa(len(in.run.Swaps))
	family := in.scaleFamily(name)
	in.requireEntry(account, family, at)
	balances := make([]*term.Term, len(family.modelled))
	for scale, asset := range family.modelled {
		balances[scale] = in.cachedBalance(Holding{account, asset})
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
		in.failIf(term.And(wanted, term.IsNegative(balance)), props.OtherFailure, at)
		spent := term.Ceil(term.Quo(taken, term.Number(factor)))
		in.swapOver(Holding{account, family.modelled[scale]}, swap, spent)
		gained = term.Add(gained, term.Scale(factor, spent))
	}
	in.swapOver(in.holding(swap, term.Empty), account, gained)
}

func (in *interpreter) swapOver(from Holding, to Value, amount *term.Term) {
	moves := term.And(in.reached, term.IsPositive(amount))
	in.cache.touch(from, moves)
	in.cache.touch(Holding{to, from.Asset}, moves)
	in.transfer(from, to, amount)
}

// requireEntry fails the run unless the runtime knows of the account in some
// scale of the asset, and loads the entries that it knows of.
func (in *interpreter) requireEntry(account Value, family scaleFamily, at source.Span) {
	inFamily := func(h Holding) *term.Term { return term.And(account.Equals(h.Account), family.has(h.Asset)) }
	stored := []*term.Term{term.Unknown(HasRowFunction, term.Bool, account.Name, account.Part, in.asset)}
	for _, asset := range append(slices.Clone(family.modelled), Named(in.asset)) {
		stored = append(stored, term.Not(term.Eq(in.before.Initial().Balance(Holding{account, asset}), term.Zero)))
	}
	for _, earlier := range in.before {
		for _, p := range earlier.Postings {
			stored = append(stored, term.And(earlier.Success, term.IsPositive(p.Amount), term.Eq(p.From.Asset.Part, term.Empty),
				term.Or(inFamily(p.From), inFamily(Holding{p.To, p.From.Asset}))))
		}
	}
	entries, swaps := slices.Clone(in.cache.entries), slices.Clone(in.run.Swaps)
	known := term.Or(anyEntry(entries, inFamily), term.And(term.Not(isWorld(account)), term.Or(stored...)))
	in.failIf(term.Not(known), props.OtherFailure, at)
	in.cache.loadWithoutStore(in.reached, func(h Holding) *term.Term {
		exists := anyEntry(entries, h.equals)
		for _, swap := range swaps {
			exists = term.Or(exists, term.And(swap.to().Equals(h.Account), term.IsPositive(swap.attempted(&h.Asset))))
		}
		return term.And(inFamily(h), exists)
	})
}

// The scales up to DefaultScales are always modelled, and those up to MaxScales if named.
const (
	DefaultScales = 8
	MaxScales     = 30
)

// SplitScale reads "EUR/2" as "EUR" and 2. A scale too large to hold is MaxScales+1.
func SplitScale(asset string) (base string, scale int) {
	base, digits, scaled := strings.Cut(asset, "/")
	if !scaled {
		return base, 0
	}
	scale, err := strconv.Atoi(digits)
	if err != nil {
		return base, MaxScales + 1
	}
	return base, scale
}

// ScaledAsset is the name that scaling uses for a scale of an asset.
func ScaledAsset(base string, scale int) string {
	if scale == 0 {
		return base
	}
	return base + "/" + strconv.Itoa(scale)
}

// FinerScales is a regex for the scales of an asset above one that is below 100.
func FinerScales(base string, scale int) string {
	tens, units := scale/10, scale%10
	ways := []string{fmt.Sprintf("[%d-9][0-9]", tens+1), "[1-9][0-9]{2,}"}
	if tens == 0 {
		ways = []string{"[1-9][0-9]+"}
	}
	if units < 9 {
		rest := strings.Replace(fmt.Sprintf("%d[%d-9]", tens, units+1), "[9-9]", "9", 1)
		ways = slices.Insert(ways, 0, strings.TrimPrefix(rest, "0"))
	}
	return regexp.QuoteMeta(base) + "/(" + strings.Join(ways, "|") + ")"
}
