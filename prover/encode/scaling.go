package encode

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/source"
)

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

// Pin is an assumption that a variable's asset is a literal, which lets
// scaling be modelled for it.
type Pin struct {
	Input
	Asset string
}

func (p Pin) name() *term.Term {
	value, _ := Variable(p.Name, p.Type)
	return value.Name
}

// blindSwap stands for whatever scaling does with the scales that we do not
// model: any amounts of them go to the swap account, any amount comes back, or
// it fails. That covers all real runs, so proofs hold without a bound.
type blindSwap struct {
	name          string
	serial        int
	account, swap Value
	// hides says which assets are the unmodelled scales.
	hides func(asset Value) *term.Term
	// happens requires the account to hold the asset witness; stands is cleared by a rewind.
	happens, stands *term.Term
	witness         Value
	// touched are the assets that the runs so far may have brought in.
	touched []*term.Term
}

func (b blindSwap) from() Value { return b.account }
func (b blindSwap) to() Value   { return b.swap }

// attempted is the amount of one asset, or with nil of all, before any rewind.
func (b blindSwap) attempted(asset *Value) *term.Term {
	if asset == nil {
		return term.When(b.happens, anyAmount(b.name+" total"))
	}
	return term.When(term.And(b.happens, b.hides(*asset)), anyAmount(b.name+" amount", asset.Name))
}

func (b blindSwap) total(asset *Value) *term.Term { return term.When(b.stands, b.attempted(asset)) }

func anyAmount(name string, args ...*term.Term) *term.Term {
	return term.Max(term.Zero, term.Unknown(name, term.Int, args...))
}

// swapped totals the blind swaps whose one side is selected.
func (r *Run) swapped(s selection, side func(blindSwap) Value) *term.Term {
	amounts := []*term.Term{term.Zero}
	for _, swap := range r.swaps {
		amounts = append(amounts, term.When(s.account(side(swap)), swap.total(s.asset)))
	}
	return term.Add(amounts...)
}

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

// swapBlindly gives what the unmodelled scales bring in. Being the finest, they
// go first and never bring more than is needed.
func (in *interpreter) swapBlindly(name string, account, swap Value, family scaleFamily, needed *term.Term, at source.Span) *term.Term {
	b := blindSwap{
		name: name, serial: in.serial, account: account, swap: swap, hides: family.hides,
		happens: term.And(in.reached, term.Unknown(name, term.Bool)), stands: term.True,
		witness: named(term.UnknownText(name+" asset", lang.Assets())),
	}
	for _, entry := range in.cache.entries {
		b.touched = append(b.touched, entry.asset.Name)
	}
	for _, earlier := range in.before {
		for _, p := range earlier.postings {
			b.touched = append(b.touched, p.from.asset.Name)
		}
	}
	gained := anyAmount(name + " gain")
	if needed != nil {
		b.happens, gained = term.And(b.happens, term.IsPositive(needed)), term.Min(gained, needed)
	}
	held := in.cachedBalance(holding{account, b.witness})
	in.run.Facts = append(in.run.Facts,
		term.Implies(b.happens, term.And(family.hides(b.witness), term.Not(term.Eq(held, term.Zero)))))
	in.failIf(term.And(b.happens, term.Unknown(name+" fails", term.Bool), term.IsNegative(held)), otherFailure, at)
	in.run.swaps = append(in.run.swaps, b)
	in.serial++
	return term.When(b.happens, gained)
}
