package model

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/term"
)

// funding is pulled money as ledger 2's runtimes hold it: in parts, of which one
// that is 0 still makes a posting. A part keeps its place when it is not there.
type funding []part

type part struct {
	Holding
	// amount is 0 unless the part is there.
	amount, there *term.Term
}

func (f funding) total(h Holding) *term.Term {
	amounts := []*term.Term{term.Zero}
	for _, p := range f {
		amounts = append(amounts, term.When(h.equals(p.Holding), p.amount))
	}
	return term.Add(amounts...)
}

// cut splits the parts where a limit is reached.
func (f funding) cut(limit *term.Term) (front, back funding) {
	front, back = slices.Clone(f), slices.Clone(f)
	for i, p := range f {
		share, wanted := term.Min(p.amount, limit), term.IsPositive(limit)
		front[i].amount, front[i].there = share, term.And(p.there, wanted)
		back[i].amount, back[i].there = term.Sub(p.amount, share), term.And(p.there, term.Or(term.Not(wanted), term.Lt(limit, p.amount)))
		limit = short(term.Sub(limit, share))
	}
	return front, back
}

// take is cut for an amount that the parts cover. Even of 0 it takes the first one.
func (f funding) take(amount *term.Term) (front, back funding) {
	front, back = f.cut(amount)
	none := term.True
	for i := 0; i < len(f) && none != term.False; i++ {
		front[i].there, none = term.Or(front[i].there, term.And(none, f[i].there)), brief(term.And(none, term.Not(f[i].there)))
	}
	return front, back
}

// with puts two shares of the same parts together again.
func (f funding) with(other funding) funding {
	f = slices.Clone(f)
	for i, p := range other {
		f[i].amount, f[i].there = short(term.Add(f[i].amount, p.amount)), term.Or(f[i].there, p.there)
	}
	return f
}

func (f funding) reversed() funding {
	f = slices.Clone(f)
	slices.Reverse(f)
	return f
}

// merged makes one part of neighbours that are from one holding.
func (f funding) merged() funding {
	f = slices.Clone(f)
	last, lastOpen := map[[2]term.ID]int{}, 0
	for i, p := range f {
		if account, isConst := p.constAccount(); isConst {
			last[account] = i
		} else {
			lastOpen = i
		}
	}
	for i := range f {
		adjacent, end := f[i].there, len(f)-1
		if account, isConst := f[i].constAccount(); isConst {
			end = max(last[account], lastOpen)
		}
		for j := i + 1; j <= end && adjacent != term.False; j++ {
			joins := term.And(adjacent, f[j].there, f[i].equals(f[j].Holding))
			f[j].amount = short(term.Add(f[j].amount, term.When(joins, f[i].amount)))
			f[i].amount, f[i].there = term.If(joins, term.Zero, f[i].amount), brief(term.And(f[i].there, term.Not(joins)))
			adjacent = brief(term.And(adjacent, term.Not(f[j].there)))
		}
	}
	return f
}
