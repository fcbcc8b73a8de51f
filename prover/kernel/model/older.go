package model

import (
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Departure is a way in which the ledger's older runtime is known to differ from the reference.
type Departure struct {
	Construct string
	Span      source.Span
	// When leaves out whether the reference gets that far, since the older runtime may.
	When *term.Term
}

// Departures lists those of the runs that the older runtime may make.
func (l Ledger) Departures() (departures []Departure) {
	for _, run := range l {
		departures = append(departures, run.departures...)
	}
	return departures
}

// Departs is true when some run reaches a departure.
func (l Ledger) Departs() *term.Term {
	var ways []*term.Term
	for _, departure := range l.Departures() {
		ways = append(ways, departure.When)
	}
	return term.Or(ways...)
}

func (in *interpreter) departIf(construct string, at source.Span, condition func() *term.Term) {
	if in.Departs {
		in.run.departures = append(in.run.departures, Departure{construct, at, condition()})
	}
}

func (in *interpreter) departIfRefused(s *script.Script) {
	if in.Departs {
		construct, at := script.OlderRuntimeRefusal(s)
		in.departIf(construct+", which it does not compile", at, func() *term.Term { return term.Boolean(construct != "") })
	}
}

func (in *interpreter) departIfKept(amount *term.Term, at source.Span) {
	in.departIf("`kept` with several sources", at, func() *term.Term {
		giving := []*term.Term{term.Zero}
		for _, f := range in.queue {
			giving = append(giving, term.When(term.IsPositive(f.taken), term.One))
		}
		return term.And(term.IsPositive(amount), term.Lt(term.One, term.Add(giving...)))
	})
}
