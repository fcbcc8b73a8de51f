package model

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/source"
)

// BlindSwap stands for whatever scaling does with the scales that we do not
// model: any amounts of them go to the swap account, any amount comes back, or
// it fails. That covers all real runs, so proofs hold without a bound.
type BlindSwap struct {
	name          string
	serial        int
	account, swap Value
	// Hides says which assets are the unmodelled scales.
	Hides func(asset Value) *term.Term
	// Happens requires the account to hold the asset witness; stands is cleared by a rewind.
	Happens, stands *term.Term
	Witness         Value
	// Touched are the assets that the runs so far may have brought in.
	Touched []*term.Term
}

func (b BlindSwap) from() Value { return b.account }
func (b BlindSwap) to() Value   { return b.swap }

// attempted is the amount of one asset, or with nil of all, before any rewind.
func (b BlindSwap) attempted(asset *Value) *term.Term {
	if asset == nil {
		return term.When(b.Happens, anyAmount(b.name+" total"))
	}
	return term.When(term.And(b.Happens, b.Hides(*asset)), anyAmount(b.name+" amount", asset.Name))
}

func (b BlindSwap) total(asset *Value) *term.Term { return term.When(b.stands, b.attempted(asset)) }

func anyAmount(name string, args ...*term.Term) *term.Term {
	return term.Max(term.Zero, term.Unknown(name, term.Int, args...))
}

// swapped totals the blind swaps whose one side is selected.
func (r *Run) swapped(s Selection, side func(BlindSwap) Value) *term.Term {
	amounts := []*term.Term{term.Zero}
	for _, swap := range r.Swaps {
		amounts = append(amounts, term.When(s.Account(side(swap)), swap.total(s.Asset)))
	}
	return term.Add(amounts...)
}

// swapBlindly gives what the unmodelled scales bring in. Being the finest, they
// go first and never bring more than is needed.
func (in *interpreter) swapBlindly(name string, account, swap Value, family scaleFamily, needed *term.Term, at source.Span) *term.Term {
	b := BlindSwap{
		name: name, serial: in.serial, account: account, swap: swap, Hides: family.hides,
		Happens: term.And(in.reached, term.Unknown(name, term.Bool)), stands: term.True,
		Witness: Named(term.UnknownText(name+" asset", lang.Assets())),
	}
	for _, entry := range in.cache.entries {
		b.Touched = append(b.Touched, entry.Asset.Name)
	}
	for _, earlier := range in.before {
		for _, p := range earlier.Postings {
			b.Touched = append(b.Touched, p.From.Asset.Name)
		}
	}
	gained := anyAmount(name + " gain")
	if needed != nil {
		b.Happens, gained = term.And(b.Happens, term.IsPositive(needed)), term.Min(gained, needed)
	}
	held := in.cachedBalance(Holding{account, b.Witness})
	in.run.Facts = append(in.run.Facts,
		term.Implies(b.Happens, term.And(family.hides(b.Witness), term.Not(term.Eq(held, term.Zero)))))
	in.failIf(term.And(b.Happens, term.Unknown(name+" fails", term.Bool), term.IsNegative(held)), props.OtherFailure, at)
	in.run.Swaps = append(in.run.Swaps, b)
	in.serial++
	return term.When(b.Happens, gained)
}
