package prover

import (
	"cmp"
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// MovesMoney is the formula for a run that makes a posting.
const MovesMoney = "sum(a in accounts, x in assets: sent(a, x)) > 0"

func (t *Trial) succeeds() bool {
	return !slices.ContainsFunc(t.Outcomes, func(o replay.Outcome) bool { return o.Failure != nil })
}

func (t *Trial) moves() bool {
	return slices.ContainsFunc(t.Outcomes, func(o replay.Outcome) bool { return len(o.Postings) > 0 })
}

// present turns a trial that meets a goal into the plainest example that does.
func (s *Session) present(ctx context.Context, goal Goal, formula *props.Expr, trial *Trial) *Example {
	ctx, cancel := s.briefly(ctx)
	defer cancel()
	norms := s.Norms(formula)
	found := trial
	trial, onlyWhen := s.mostOrdinary(ctx, goal, norms, trial)
	ev := s.Evaluator(trial)
	// A run shows more if it succeeds, and more again if it moves money.
	success, moves := s.Read("success"), s.Read(MovesMoney)
	kept := slices.DeleteFunc(append(Formulas(norms), success), func(e *props.Expr) bool { return !ev.Evaluate(e).Is(true) })
	keeps := s.Meeting(goal.And(kept...))
	if trial.succeeds() && !trial.moves() {
		trial = cmp.Or(s.Search(ctx, goal.And(kept...).And(moves)).Trial, trial)
	}
	moved := trial.moves()
	// Norms name accounts, which a formula that counts accounts can tell.
	if trial = s.shrink(trial, func(t *Trial) bool { return keeps(t) && (t.moves() || !moved) }); !s.Meeting(goal)(trial) {
		trial, onlyWhen = found, ""
	}
	example := s.describe(trial, formula)
	example.OnlyWhen = onlyWhen
	return example
}

func (s *Session) describe(trial *Trial, formula *props.Expr) *Example {
	ev := s.Evaluator(trial, formula)
	explanation := ev.Explain(formula, s.assumptions)
	example := &Example{Input: trial.Input.Clone(), Outcome: trial.Outcomes[0], Parts: explanation.Parts, Functions: explanation.Functions}
	if ev.Evaluate(formula).Is(false) {
		example.Falsified = explanation.Decisive
	}
	listEmptyHolders(&example.Input, trial.World)
	for _, decl := range s.variables() {
		value := trial.Variables[decl.Name].Spell(decl.Type)
		if _, evaluated := trial.computed[decl.Name]; decl.Origin != nil && !evaluated {
			value = "not evaluated, so possibly " + value
			if !props.Contains(formula, func(e *props.Expr) bool { return e.Kind == props.Variable && e.Name == decl.Name }) {
				value = "not evaluated"
			}
		}
		example.Variables = append(example.Variables, Shown{Text: "$" + decl.Name, Value: value})
	}
	prediction := s.model().predictor.Predict(encode.Reading(trial.Input))
	movements := prediction.Movements()
	example.Changes = changes(trial.World, movements, explanation.Read)
	if failure := example.Outcome.Failure; failure != nil {
		placed := *failure
		if predicted := prediction.Failure(); predicted != nil {
			placed.Span = predicted.Span
		}
		example.Outcome.Failure, example.Blame = &placed, s.statementAt(placed.Span)
	} else {
		example.Blame = s.blame(formula, movements, explanation.Blamed)
	}
	return example
}

// listEmptyHolders gives a zero row to each account and asset that is in the
// ledger for a quantifier's sake, so that the input says all that it means.
func listEmptyHolders(input *replay.Input, world *evaluate.World) {
	holdings := world.Holdings()
	add := func(h replay.Holding, listed func(replay.Holding) bool) {
		if !slices.ContainsFunc(holdings, listed) && lang.Accounts().Has(h.Account.Name) && lang.Assets().Has(h.Asset.Name) {
			input.AddBalance(h, num.Num{})
			holdings = append(holdings, h)
		}
	}
	usual := append(slices.Clone(holdings), replay.Holding{Account: replay.Account{Name: "world"}, Asset: replay.Asset{Name: plainAssets[0]}})[0]
	for _, account := range input.Accounts {
		add(replay.Holding{Account: account, Asset: usual.Asset}, func(h replay.Holding) bool { return h.Account == account })
	}
	for _, asset := range input.Assets {
		add(replay.Holding{Account: usual.Account, Asset: asset}, func(h replay.Holding) bool { return h.Asset == asset })
	}
}

// changes lists the balances that matter, in the order that the script comes to them.
func changes(world *evaluate.World, movements []encode.Movement, read []replay.Holding) []replay.Change {
	const maxRows = 24
	var holdings []replay.Holding
	for _, m := range movements {
		if slices.ContainsFunc(world.Outcomes, func(o replay.Outcome) bool { return o.Failure != nil }) {
			holdings = append(holdings, m.From, m.To)
		}
	}
	holdings = distinctHoldings(slices.Concat(holdings, world.Holdings(), read))
	if len(holdings) > maxRows {
		holdings = distinctHoldings(append(slices.Clone(read), holdings...))[:maxRows]
	}
	rows := make([]replay.Change, len(holdings))
	for i, h := range holdings {
		rows[i] = replay.Change{Holding: h, Before: world.Balance(h, 0).BigInt(), After: world.Balance(h, len(world.Outcomes)).BigInt()}
	}
	return rows
}

func distinctHoldings(holdings []replay.Holding) []replay.Holding {
	seen := map[replay.Holding]bool{}
	return slices.DeleteFunc(holdings, func(h replay.Holding) bool {
		repeated := seen[h]
		seen[h] = true
		return repeated || !lang.Accounts().Has(h.Account.Name) || !lang.Assets().Has(h.Asset.Name)
	})
}

// blame picks the last statement that changed, or else could have changed, what
// the false part of a formula reads.
func (s *Session) blame(formula *props.Expr, movements []encode.Movement, read []replay.Holding) source.Span {
	for _, mustMove := range []bool{true, false} {
		for _, m := range slices.Backward(movements) {
			if (slices.Contains(read, m.From) || slices.Contains(read, m.To)) && (m.Amount.Sign() > 0 || !mustMove) {
				return m.Statement
			}
		}
	}
	statements := s.Program.Script.Statements
	for _, statement := range slices.Backward(statements) {
		call, ok := statement.(*script.Call)
		if ok && call.Name == "set_tx_meta" && props.Contains(formula, func(e *props.Expr) bool {
			return e.Kind == props.Text && `"`+e.Name+`"` == call.Args[0].Where().Text()
		}) {
			return call.Span
		}
	}
	if len(movements) > 0 {
		return movements[len(movements)-1].Statement
	}
	return source.Span{}
}

func (s *Session) statementAt(place source.Span) source.Span {
	for _, statement := range s.Program.Script.Statements {
		if span := statement.Where(); span.Start <= place.Start && place.Start < span.End {
			return span
		}
	}
	return place
}
