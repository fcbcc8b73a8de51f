// Package evaluate gives formulas their values on what a replay
// did. It shares no logic with the symbolic translation, so each checks the other.
package evaluate

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
)

// World is one input with the outcomes of the runs on it. It is safe for concurrent use.
type World struct {
	Input replay.Input
	// Variables has a step's own as "label.name".
	Variables map[string]replay.Value
	Outcomes  []replay.Outcome
	// Steps follows Outcomes, unless there is a lone run.
	Steps []Step
	// Apart says that every run started from Input.
	Apart bool
	// ColorInName makes a colour part of an asset's name.
	ColorInName bool
	// InChart says whether an account fits the chart, and Modelled whether a
	// props.Modelled condition holds on an input.
	InChart  func(account string) bool
	Modelled func(*props.Expr, replay.Input) bool
	Meaning

	lastDomains atomic.Pointer[domains]
	once        sync.Once
	balances    func(replay.Holding) num.Num
	flows       []map[replay.Holding]flow
}

// Step is one of several runs, with what it was given.
type Step struct {
	Label string
	Input replay.Input
	// Skipped marks one that was not taken. Its outcome is empty.
	Skipped bool
}

// Skips reports whether a run was not taken.
func (w *World) Skips(run int) bool { return run < len(w.Steps) && w.Steps[run].Skipped }

// With gives the same runs under another meaning.
func (w *World) With(meaning Meaning) *World {
	return &World{
		Input: w.Input, Variables: w.Variables, Outcomes: w.Outcomes, Steps: w.Steps, Apart: w.Apart, ColorInName: w.ColorInName,
		InChart: w.InChart, Modelled: w.Modelled, Meaning: meaning,
	}
}

// Text gives a value as a string.
func (w *World) Text(value replay.Value, kind props.Type) string {
	if kind == props.Asset && w.ColorInName {
		return value.Given(script.TypeAsset)
	}
	return value.Name
}

// window gives the runs that an atom speaks of.
func (w *World) window(label string) (first, end int) {
	if label == "" {
		return 0, len(w.Outcomes)
	}
	at := slices.IndexFunc(w.Steps, func(step Step) bool { return step.Label == label })
	return at, at + 1
}

// Meaning is what a replay cannot tell. Where it is missing, values are open.
type Meaning struct {
	// Functions gives each fn a definition.
	Functions map[string]*props.Fn
	// Solve looks for integers that make a formula of arithmetic true. It gives
	// nil if there are none, and then also whether that is certain.
	Solve func(variables []*props.Binder, formula *props.Expr) (values []num.Num, certain bool)
}

type flow struct{ sent, received num.Num }

func (w *World) index() {
	w.once.Do(func() {
		w.balances = w.Input.Lookup()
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

// Change gives a balance before and after the runs from first up to end.
func (w *World) Change(h replay.Holding, first, end int) (before, after num.Num) {
	during := w.flow(h, first, end)
	before = w.balances(h)
	if !w.Apart {
		earlier := w.flow(h, 0, first)
		before = before.Add(earlier.received).Sub(earlier.sent)
	}
	return before, before.Add(during.received).Sub(during.sent)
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
func (w *World) Holdings() (holdings []replay.Holding) {
	for _, outcome := range w.Outcomes {
		for _, posting := range outcome.Postings {
			if from, to := replay.Ends(posting); posting.Amount.Sign() > 0 {
				holdings = append(holdings, from, to)
			}
		}
	}
	for _, row := range w.Input.Balances {
		holdings = append(holdings, replay.HoldingOf(row))
	}
	return holdings
}
