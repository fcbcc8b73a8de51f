// Package predict evaluates the kernel's model on concrete inputs, and says where a replay disagrees.
package predict

import (
	"fmt"
	"maps"
	"slices"

	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// Predictor evaluates a run's model on concrete inputs, to hold it against a
// replay. It is safe for concurrent use.
type Predictor struct {
	circuit *term.Circuit
	run     *model.Run

	success             term.Wire
	failures            []term.Wire
	totals              []wiredTotal
	txMeta, accountMeta [][]term.Wire
	variables           map[string][]term.Wire
}

type wiredTotal struct {
	kind string
	// wires are the amount, a holding, and for moved the other account.
	wires     []term.Wire
	statement source.Span
}

// NewPredictor compiles a run into a circuit, which later runs share much of.
func NewPredictor(circuit *term.Circuit, run *model.Run) *Predictor {
	p := &Predictor{circuit: circuit, run: run, variables: map[string][]term.Wire{}}
	p.success = p.circuit.Add(run.Success)
	for _, f := range run.Failures {
		p.failures = append(p.failures, p.circuit.Add(f.Condition))
	}
	addTotals := func(kind string, totals model.Tally) {
		for _, entry := range totals.Entries {
			p.totals = append(p.totals, wiredTotal{kind: kind, wires: p.wire(entry.Amounts, entry.Terms())})
		}
	}
	addTotals("sent", run.Sent)
	addTotals("received", run.Received)
	addTotals("delta", run.Net)
	for _, each := range run.Postings {
		wires := p.wire([]*term.Term{each.Amount}, each.From.Terms(), each.To.Terms())
		p.totals = append(p.totals, wiredTotal{"moved", wires, each.Statement})
	}
	wireWrites := func(writes []model.MetaWrite) (wires [][]term.Wire) {
		for _, write := range writes {
			wires = append(wires, p.wire([]*term.Term{write.Condition, write.Text}, write.Place))
		}
		return wires
	}
	p.txMeta, p.accountMeta = wireWrites(run.TxMeta), wireWrites(run.AccountMeta)
	for name, value := range run.Variables {
		p.variables[name] = p.wire(value.Terms())
	}
	return p
}

func (p *Predictor) wire(lists ...[]*term.Term) (wires []term.Wire) {
	for _, t := range slices.Concat(lists...) {
		wires = append(wires, p.circuit.Add(t))
	}
	return wires
}

// Prediction is what the model says of one input.
type Prediction struct {
	*Predictor
	values *term.Evaluation
}

// Predict evaluates the model.
func (p *Predictor) Predict(inputs term.Inputs) Prediction { return p.From(p.circuit.On(inputs)) }

// From reads the prediction off an evaluation of its circuit.
func (p *Predictor) From(values *term.Evaluation) Prediction { return Prediction{p, values} }

// Failure gives the kind and place of the failure, or nil for a success.
func (p Prediction) Failure() *replay.Failure {
	for i, wire := range p.failures {
		if p.values.At(wire).IsTrue() {
			return &replay.Failure{Kind: p.run.Failures[i].Kind, Span: p.run.Failures[i].Span}
		}
	}
	return nil
}

// Movement is a posting that a statement makes, or in a failed run tries to.
type Movement struct {
	From, To  replay.Holding
	Amount    num.Num
	Statement source.Span
}

// Movements lists every pairing of a source with a destination, those of 0 too.
func (p Prediction) Movements() (movements []Movement) {
	for _, total := range p.totals {
		if total.kind == "moved" {
			key := p.keyOf(total)
			to := replay.Holding{Account: key.to, Asset: key.Asset}
			movements = append(movements, Movement{key.Holding, to, p.values.At(total.wires[0]).Num, total.statement})
		}
	}
	return movements
}

// Differs says how the model disagrees with the runtime, or gives "" if it does not.
func (p Prediction) Differs(actual replay.Outcome, computed map[string]replay.Value) string {
	describe := func(f *replay.Failure) string {
		if f == nil {
			return "succeeds"
		}
		return "fails with " + f.Kind
	}
	if ours, theirs := describe(p.Failure()), describe(actual.Failure); ours != theirs || p.values.At(p.success).IsTrue() != (actual.Failure == nil) {
		return fmt.Sprintf("our model %s, but the runtime %s", ours, theirs)
	}
	for name, value := range computed {
		if wires, known := p.variables[name]; known && !p.holds(wires, p.run.Variables[name], value) {
			return "our model and the runtime give different values to $" + name
		}
	}
	if actual.Failure != nil {
		return ""
	}
	if difference := p.totalsDiffer(actual.Postings); difference != "" {
		return difference
	}
	return p.metadataDiffers(actual)
}

func (p Prediction) holds(wires []term.Wire, shape model.Value, value replay.Value) bool {
	if shape.Num != nil {
		if p.values.At(wires[0]).Num.Cmp(value.Num) != 0 {
			return false
		}
		wires = wires[1:]
	}
	return (len(wires) < 1 || p.values.At(wires[0]).Text == value.Name) && (len(wires) < 2 || p.values.At(wires[1]).Text == value.Part)
}

type totalKey struct {
	kind string
	replay.Holding
	to replay.Account
}

func (p Prediction) keyOf(total wiredTotal) totalKey {
	text := func(i int) string { return p.values.At(total.wires[i]).Text }
	key := totalKey{kind: total.kind, Holding: replay.Holding{
		Account: replay.Account{Name: text(1), Scope: text(2)}, Asset: replay.Asset{Name: text(3), Color: text(4)},
	}}
	if len(total.wires) > 5 {
		key.to = replay.Account{Name: text(5), Scope: text(6)}
	}
	return key
}

func (p Prediction) totalsDiffer(postings []replay.Posting) string {
	// Hashing a key costs more than passing a few dozen others.
	const few = 48
	type excess struct {
		key    totalKey
		amount num.Num
	}
	sums := make([]excess, 0, few)
	var index map[totalKey]int
	if len(postings) > few/5 {
		index = make(map[totalKey]int, 5*len(postings))
	}
	add := func(key totalKey, amount num.Num) {
		at := 0
		if index == nil {
			for at < len(sums) && sums[at].key != key {
				at++
			}
		} else if known, ok := index[key]; ok {
			at = known
		} else {
			at, index[key] = len(sums), len(sums)
		}
		if at == len(sums) {
			sums = append(sums, excess{key: key})
		}
		sums[at].amount = sums[at].amount.Add(amount)
	}
	for _, total := range p.totals {
		if amount := p.values.At(total.wires[0]).Num; !amount.Is(0) {
			add(p.keyOf(total), amount)
		}
	}
	for _, posting := range postings {
		from, to := replay.Ends(posting)
		amount := num.FromInt(posting.Amount)
		add(totalKey{kind: "sent", Holding: from}, amount.Neg())
		add(totalKey{kind: "received", Holding: to}, amount.Neg())
		add(totalKey{kind: "delta", Holding: from}, amount)
		add(totalKey{kind: "delta", Holding: to}, amount.Neg())
		add(totalKey{"moved", from, to.Account}, amount.Neg())
	}
	for _, sum := range sums {
		if !sum.amount.Is(0) {
			return fmt.Sprintf("our model's %s of %s in %s is off by %s", sum.key.kind, sum.key.Account, sum.key.Asset, sum.amount)
		}
	}
	return ""
}

func (p Prediction) metadataDiffers(actual replay.Outcome) string {
	if len(p.txMeta)+len(p.accountMeta)+len(actual.TxMeta)+len(actual.AccountMeta) == 0 {
		return ""
	}
	ours, theirs := map[[3]string]string{}, map[[3]string]string{}
	for _, wires := range slices.Concat(p.txMeta, p.accountMeta) {
		if p.values.At(wires[0]).IsTrue() {
			place := [3]string{1: "transaction?"}
			for i, wire := range wires[2:] {
				place[i] = p.values.At(wire).Text
			}
			ours[place] = p.values.At(wires[1]).Text
		}
	}
	for key, text := range actual.TxMeta {
		theirs[[3]string{key, "transaction?"}] = text
	}
	for _, row := range actual.AccountMeta {
		theirs[[3]string{row.Account, row.Scope, row.Key}] = row.Value
	}
	if !maps.Equal(ours, theirs) {
		return fmt.Sprintf("our model writes the metadata %q, but the runtime writes %q", ours, theirs)
	}
	return ""
}

// Covers reports whether the model is exact on an input. It is not where
// the run is Loose, or scaling may meet a scale that we do not model.
func (p Prediction) Covers(input replay.Input, inputs term.Inputs) bool {
	for _, swap := range p.run.Swaps {
		hidden := func(asset replay.Asset) bool {
			return swap.Hides(model.Value{Name: term.Literal(asset.Name), Part: term.Empty}).Evaluate(inputs).IsTrue()
		}
		for _, row := range input.Balances {
			if hidden(replay.HoldingOf(row).Asset) {
				return false
			}
		}
		for _, asset := range swap.Touched {
			if hidden(replay.Asset{Name: asset.Evaluate(inputs).Text}) {
				return false
			}
		}
	}
	return !p.run.Loose
}
