// Package evaluate gives formulas their values on what the official runtime
// did. It shares no logic with the symbolic translation, so each checks the other.
package evaluate

import (
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/replay"
)

// World is one input with the outcomes of the runs on it. It is safe for concurrent use.
type World struct {
	Input     replay.Input
	Variables map[string]replay.Value
	Outcomes  []replay.Outcome
	Meaning

	once     sync.Once
	balances map[replay.Holding]num.Num
	flows    []map[replay.Holding]flow
}

// Meaning is what a replay cannot tell. Where it is missing, values are open.
type Meaning struct {
	// Functions gives each fn a definition.
	Functions map[*props.Fn]*props.Fn
	// Solve looks for integers that make a formula of arithmetic true. It gives
	// nil if there are none, and then also whether that is certain.
	Solve func(variables []*props.Binder, formula *props.Expr) (values []num.Num, certain bool)
}

type flow struct{ sent, received num.Num }

func (w *World) index() {
	w.once.Do(func() {
		w.balances = w.Input.Index()
		for _, outcome := range w.Outcomes {
			flows := map[replay.Holding]flow{}
			for _, posting := range outcome.Postings {
				from, to := replay.Ends(posting)
				amount := num.FromInt(posting.Amount)
				flows[from] = flow{flows[from].sent.Add(amount), flows[from].received}
				flows[to] = flow{flows[to].sent, flows[to].received.Add(amount)}
			}
			w.flows = append(w.flows, flows)
		}
	})
}

// Balance gives a balance after some of the runs.
func (w *World) Balance(h replay.Holding, runs int) num.Num {
	total := w.flow(h, 0, runs)
	return w.balances[h].Add(total.received).Sub(total.sent)
}

func (w *World) flow(h replay.Holding, first, end int) flow {
	w.index()
	var total flow
	for _, flows := range w.flows[first:end] {
		total = flow{total.sent.Add(flows[h].sent), total.received.Add(flows[h].received)}
	}
	return total
}

// Holdings lists the balances that the input gives or a posting changes, with repeats.
func (w *World) Holdings() []replay.Holding {
	var holdings []replay.Holding
	for _, outcome := range w.Outcomes {
		for _, posting := range outcome.Postings {
			from, to := replay.Ends(posting)
			holdings = append(holdings, from, to)
		}
	}
	for _, row := range w.Input.Balances {
		holdings = append(holdings, replay.HoldingOf(row))
	}
	return holdings
}
