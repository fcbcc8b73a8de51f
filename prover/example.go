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
	// One input meets the goal already, so a plainer one is likely, and a short script is easy.
	const short = 6
	goal.direct = s.statements() <= short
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

// Illustrate gives the plainest example of a goal, starting from one trial that
// meets it, or as it is from a trial that is plain already.
func (s *Session) Illustrate(ctx context.Context, goal Goal, trial *Trial, plain bool) *Example {
	if plain {
		return s.describe(trial, s.Read("true"))
	}
	return s.present(ctx, goal, s.Read("true"), trial)
}

// Simplest shrinks a trial that meets a goal, with no help from the solver.
func (s *Session) Simplest(goal Goal, trial *Trial) *Trial { return s.shrink(trial, s.Meeting(goal)) }

// Vary replays and confirms a trial's input with one variable changed. It gives nil on a fault.
func (s *Session) Vary(trial *Trial, variable, value string) *Trial {
	input := trial.Input.Clone()
	input.Variables[variable] = value
	if varied := s.confirm(s.run(input)); varied.fault == "" {
		return varied
	}
	return nil
}

func (s *Session) describe(trial *Trial, formula *props.Expr) *Example {
	ev := s.Evaluator(trial, formula)
	explanation := ev.Explain(formula, s.assumptions)
	example := &Example{Input: trial.Input.Clone(), Parts: explanation.Parts, Functions: explanation.Functions}
	if ev.Evaluate(formula).Is(false) {
		example.Falsified = explanation.Decisive
	}
	listEmptyHolders(&example.Input, trial.World)
	example.Variables = s.shownVariables(trial, formula, "")
	outcomes, movements := s.placed(trial)
	holdings := relevant(trial.World, movements, explanation.Read)
	example.Changes = changes(trial.World, holdings, 0, len(outcomes))
	for i, step := range trial.Steps {
		example.Steps = append(example.Steps, StepExample{
			Script: cmp.Or(s.Spec.Steps[i].Script, step.Label), Label: step.Label, Given: step.Input.Variables,
			Variables: s.shownVariables(trial, formula, step.Label), Outcome: outcomes[i], Changes: changes(trial.World, holdings, i, i+1),
		})
		example.Outcome.Failure = cmp.Or(example.Outcome.Failure, outcomes[i].Failure)
		example.Outcome.Postings = append(example.Outcome.Postings, outcomes[i].Postings...)
	}
	if s.Program != nil {
		example.Outcome = outcomes[0]
	}
	if failure := example.Outcome.Failure; failure != nil {
		example.Blame = s.statementAt(failure.Span)
	} else {
		example.Blame = s.blame(formula, movements, explanation.Blamed)
	}
	return example
}

// placed gives the outcomes with the places of their failures, which only our
// model knows, and the movements of all statements.
func (s *Session) placed(trial *Trial) (outcomes []replay.Outcome, movements []encode.Movement) {
	outcomes = slices.Clone(trial.Outcomes)
	for i, predictor := range s.model().predictors {
		prediction := predictor.Predict(encode.Reading(trial.Input))
		movements = append(movements, prediction.Movements()...)
		if failure, predicted := outcomes[i].Failure, prediction.Failure(); failure != nil && predicted != nil {
			outcomes[i].Failure = &replay.Failure{Kind: failure.Kind, Message: failure.Message, Span: predicted.Span}
		}
	}
	return outcomes, movements
}

// shownVariables lists those of a step, or with no label those of the whole.
func (s *Session) shownVariables(trial *Trial, formula *props.Expr, label string) []Shown {
	variables := s.variables
	at := slices.IndexFunc(s.play.Steps, func(step encode.Step) bool { return step.Label == label })
	if label != "" {
		variables = variablesOf(s.programs[at].Script, label)
	}
	var shown []Shown
	for _, v := range variables {
		if v.label != label {
			continue
		}
		value := trial.Variables[encode.VariableKey(label, v.name)].Spell(v.kind)
		if v.origin != nil {
			if _, evaluated := trial.computed[at][v.name]; !evaluated {
				value = "not evaluated, so possibly " + value
				if !props.Contains(formula, func(e *props.Expr) bool { return e.Kind == props.Variable && e.Name == v.name }) {
					value = "not evaluated"
				}
			}
		}
		shown = append(shown, Shown{Text: "$" + v.name, Value: value})
	}
	return shown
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

// relevant lists the balances that matter, in the order that the script comes to them.
func relevant(world *evaluate.World, movements []encode.Movement, read []replay.Holding) []replay.Holding {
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
	return holdings
}

func changes(world *evaluate.World, holdings []replay.Holding, first, end int) []replay.Change {
	rows := make([]replay.Change, len(holdings))
	for i, h := range holdings {
		before, after := world.Change(h, first, end)
		rows[i] = replay.Change{Holding: h, Before: before.BigInt(), After: after.BigInt()}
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
	for _, statement := range slices.Backward(s.allStatements()) {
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
	for _, statement := range s.allStatements() {
		if span := statement.Where(); span.File == place.File && span.Start <= place.Start && place.Start < span.End {
			return span
		}
	}
	return place
}
