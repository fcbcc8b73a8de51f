package encode

import (
	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/source"
)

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
