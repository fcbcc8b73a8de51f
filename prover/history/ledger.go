package history

import (
	"cmp"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
)

// Script is one way to change a ledger, with the assumptions that each of its calls must meet.
type Script struct {
	// Name is unique in the ledger.
	Name string
	*search.Session
}

// Ledger is the scripts that histories are made of. It is safe for concurrent use, and does its work on first need.
type Ledger struct {
	scripts []Script
	memory  prover.Memory
	// outlines follows the scripts, and ports has those of all, in the order of the scripts' names.
	outlines func() []*outline
	ports    func() []*port
	norms    []func() []*props.Expr
	// bearing has the ports that bear on each port that was asked about.
	bearing sync.Map
}

// NewLedger keeps in a memory the proofs that a sequence of scripts cannot meet a goal.
func NewLedger(scripts []Script, memory prover.Memory) *Ledger {
	l := &Ledger{scripts: scripts, memory: memory}
	l.outlines = sync.OnceValue(func() (outlines []*outline) {
		for i, each := range scripts {
			outlines = append(outlines, outlineOf(i, each))
		}
		return outlines
	})
	l.ports = sync.OnceValue(func() (ports []*port) {
		for _, script := range l.byName() {
			ports = append(ports, l.outlines()[script].ports...)
		}
		return ports
	})
	for _, each := range scripts {
		l.norms = append(l.norms, sync.OnceValue(func() []*props.Expr { return normsOf(each.Session) }))
	}
	return l
}

func (l *Ledger) byName() []int {
	places := make([]int, len(l.scripts))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Compare(l.scripts[a].Name, l.scripts[b].Name) })
	return places
}

// bearingOn lists the ports that can change what one finds.
func (l *Ledger) bearingOn(p *port) (ports []*port) {
	if known, ok := l.bearing.Load(p); ok {
		return known.([]*port)
	}
	for _, other := range l.ports() {
		if other.bearsOn(p) {
			ports = append(ports, other)
		}
	}
	l.bearing.Store(p, ports)
	return ports
}

// Turn is one call among the runs of a session. Formulas about a script go through it to speak of that call.
type Turn struct {
	session *search.Session
	index   int
}

// Alone gives the only turn of a script's own session.
func (l *Ledger) Alone(script int) Turn { return Turn{session: l.scripts[script].Session} }

// Run gives the call's model.
func (t Turn) Run() *model.Run { return t.session.Execution().Runs[t.index] }

// Of makes some formulas about the script speak of this call.
func (t Turn) Of(formulas ...*props.Expr) []*props.Expr {
	own := make([]*props.Expr, len(formulas))
	for i, formula := range formulas {
		own[i] = props.InStep(formula, t.session.Steps[t.index].Label)
	}
	return own
}

// normsOf leaves out those about balances, which a history settles.
func normsOf(s *search.Session) []*props.Expr {
	return slices.DeleteFunc(explain.Formulas(explain.Norms(s, props.True.Of())), func(norm *props.Expr) bool {
		return props.Contains(norm, func(e *props.Expr) bool { return e.Op == props.Before })
	})
}

// Ordinary says that a call of a script has plain ids that fit the chart, accounts that differ, and no
// amount that is negative or in a colour. One id may be odd, unless that is nil, and the chart is then let be.
func (l *Ledger) Ordinary(script int, turn Turn, odd *props.Expr) kernel.Goal {
	norms := turn.Of(slices.DeleteFunc(slices.Clone(l.norms[script]()), func(norm *props.Expr) bool {
		return odd != nil && norm.Op == props.Matches && norm.Args[0].Is(odd)
	})...)
	chart := l.scripts[script].Program.Chart
	if odd != nil || chart == nil || chart.Names() == nil {
		return kernel.Where(norms...)
	}
	for _, party := range l.scripts[script].Spec.Parties {
		if party.Kind == props.AccountName && party.HasVariable() {
			name := turn.session.Execution().Value(turn.Of(party)[0]).Name
			if fits := term.Matches(name, chart.Names()); fits != term.False && fits != term.True {
				norms = append(norms, search.Modelled(fits))
			}
		}
	}
	return kernel.Where(norms...)
}
