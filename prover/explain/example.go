// Package explain turns a trial into the plainest example that shows the same, and says what is to blame.
package explain

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/prover/search/predict"
	"github.com/numprove/numprove/source"
)

// explainer adds nothing to a session but this package's methods.
type explainer struct{ *search.Session }

func moves(t *search.Trial) bool {
	return slices.ContainsFunc(t.Outcomes, replay.Outcome.Moves)
}

// Plainest turns a trial that meets a goal into the plainest example that does, and takes a formula apart on it.
func Plainest(ctx context.Context, session *search.Session, goal kernel.Goal, formula *props.Expr, trial *search.Trial) *Example {
	s := explainer{session}
	shrinking := ctx
	ctx, cancel := s.Briefly(ctx)
	defer cancel()
	// One input meets the goal already, so a plainer one is likely, and a short script is easy.
	const short = 6
	goal.Direct = len(s.Statements()) <= short
	norms := Norms(session, formula)
	trial, onlyWhen := s.mostOrdinary(ctx, goal, norms, trial)
	goal, trial = s.shortest(ctx, goal, norms, trial)
	ev := s.Evaluator(trial)
	// A run shows more if it succeeds, and more again if it moves money.
	goal = goal.And(slices.DeleteFunc(append(Formulas(norms), props.Success.Of()), func(e *props.Expr) bool { return !ev.Evaluate(e).Is(true) })...)
	if trial.Succeeds() && !moves(trial) {
		trial = cmp.Or(s.Search(ctx, goal.And(search.MovesMoney)).Trial, trial)
	}
	polish := func(goal kernel.Goal, trial *search.Trial) *search.Trial {
		meets, moved := s.Meeting(goal), moves(trial)
		keeps := func(t *search.Trial) bool { return meets(t) && (moves(t) || !moved) }
		return Shrink(shrinking, session, s.mostOfficial(ctx, goal, trial, keeps), keeps)
	}
	trial = polish(goal, trial)
	// A finding has no formula, and its example is not worth more questions.
	if formula.Op != props.True {
		granted, likelier := s.likeliest(ctx, goal, norms, formula, trial)
		if likelier != trial {
			trial = polish(granted, likelier)
		}
		trial = s.balanced(shrinking, granted, norms, trial)
	}
	example := Describe(session, trial, formula)
	example.OnlyWhen = props.Unhide(onlyWhen)
	return example
}

// shortest looks for an input with fewer steps of `run any` that is just as ordinary, and holds the goal to its length.
func (s explainer) shortest(ctx context.Context, goal kernel.Goal, norms []Norm, trial *search.Trial) (kernel.Goal, *search.Trial) {
	if s.Spec.Choices == nil {
		return goal, trial
	}
	ev, taken := s.Evaluator(trial), 0
	for i, step := range s.Steps {
		if step.When != nil && !trial.Skips(i) {
			taken++
		}
	}
	ordinary := goal.And(slices.DeleteFunc(Formulas(norms), func(e *props.Expr) bool { return !ev.Evaluate(e).Is(true) })...)
	for n := range taken {
		if found := s.Search(ctx, ordinary.And(s.Spec.AtMostTurns(n))).Trial; found != nil {
			trial, taken = found, n
			break
		}
	}
	return goal.And(s.Spec.AtMostTurns(taken)), trial
}

// mostOfficial prefers a trial that the official module ran, and then one on which it does the same.
func (s explainer) mostOfficial(ctx context.Context, goal kernel.Goal, trial *search.Trial, keeps func(*search.Trial) bool) *search.Trial {
	if moved := s.Moved(trial, s.Usual()); keeps(moved) {
		trial = moved
	}
	if s.IsOfficial(trial) {
		return trial
	}
	if sample := s.FirstSample(ctx, func(t *search.Trial) bool { return keeps(t) && s.IsOfficial(t) }); sample != nil {
		return sample
	}
	if !s.Usual().IsLedger2() {
		if found := s.Search(ctx, goal.And(s.On(s.Usual()))).Trial; found != nil && keeps(found) {
			return found
		}
	}
	return trial
}

// absent says which of the names in a formula the quantifiers pass over, since a reader would expect otherwise.
func (s explainer) absent(ev *evaluate.Evaluator, formula *props.Expr) string {
	var names []string
	for _, name := range props.Unique(props.Named(formula)) {
		coversIt := func(e *props.Expr) bool {
			return e.Op != props.Sum && slices.ContainsFunc(e.Binders, func(b *props.Binder) bool { return b.Type == name.Type })
		}
		same := &props.Binder{Type: name.Type}
		if slices.ContainsFunc(s.Assumptions, func(assumption *props.Expr) bool { return props.Contains(assumption, coversIt) }) &&
			ev.Evaluate(props.Exists.Over([]*props.Binder{same}, props.Equal.Of(same.Use(), name))).Is(false) {
			names = append(names, name.String())
		}
	}
	if names == nil {
		return ""
	}
	return "This ledger does not have " + strings.Join(names, " or ") + ". What it does not have reads as 0, and no forall covers it."
}

// Describe gives a trial as it is, and takes a formula apart on it.
func Describe(session *search.Session, trial *search.Trial, formula *props.Expr) *Example {
	s := explainer{session}
	ev := s.Evaluator(trial, formula)
	explanation := ev.Explain(formula, s.Assumptions)
	example := &Example{Input: trial.Input.Clone(), Parts: explanation.Parts, Functions: explanation.Functions, Note: s.absent(ev, formula)}
	if ev.Evaluate(formula).Is(false) {
		example.Falsified = explanation.Decisive
	}
	example.ReplayedBy = s.Replayers(trial)
	if slices.Contains(example.ReplayedBy, program.Executor) && !slices.Contains(example.ReplayedBy, program.Official) && s.IsOfficial(trial) {
		example.ReplayedBy = append(example.ReplayedBy, program.Official)
	}
	listEmptyHolders(&example.Input, trial.World)
	maps.DeleteFunc(example.Input.Variables, func(name, _ string) bool { return props.IsHidden(name) })
	example.Variables = s.shownVariables(trial, formula, "")
	outcomes, movements := s.placed(trial)
	holdings := relevant(trial, movements, explanation.Read)
	example.Changes = changes(trial.World, holdings, 0, len(outcomes))
	for i, step := range trial.Steps {
		if step.Skipped {
			continue
		}
		label := props.Unhide(step.Label)
		example.Steps = append(example.Steps, StepExample{
			Script: cmp.Or(s.Spec.Steps[i].Script, label), Label: label, Given: step.Input.Variables,
			Variables: s.shownVariables(trial, formula, step.Label), Outcome: outcomes[i], Changes: changes(trial.World, holdings, i, i+1),
		})
		example.Outcome.Failure = cmp.Or(example.Outcome.Failure, outcomes[i].Failure)
		example.Outcome.Postings = append(example.Outcome.Postings, outcomes[i].Postings...)
	}
	if s.Program != nil {
		example.Outcome = outcomes[0]
	} else if s.Spec.Choices != nil && example.Steps == nil {
		example.Note = strings.TrimSpace("No script runs in this sequence. " + example.Note)
	}
	example.Marks, example.Responsible = s.blame(trial, outcomes, explanation.Blamed)
	if len(example.Marks) > 0 {
		example.Blame = example.Marks[len(example.Marks)-1].Span
	}
	return example
}

// placed gives the outcomes with the places of their failures, which only our
// model knows, and the movements of all statements.
func (s explainer) placed(trial *search.Trial) (outcomes []replay.Outcome, movements []predict.Movement) {
	outcomes = slices.Clone(trial.Outcomes)
	for i, prediction := range s.Predictions(trial) {
		if trial.Skips(i) {
			continue
		}
		movements = append(movements, prediction.Movements()...)
		if failure, predicted := outcomes[i].Failure, prediction.Failure(); failure != nil && predicted != nil {
			outcomes[i].Failure = &replay.Failure{Kind: failure.Kind, Message: failure.Message, Span: predicted.Span}
		}
	}
	return outcomes, movements
}

// shownVariables lists those of a step, or with no label those of the whole.
func (s explainer) shownVariables(trial *search.Trial, formula *props.Expr, label string) []Shown {
	variables := s.Variables
	at := slices.IndexFunc(s.Steps, func(step ground.Step) bool { return step.Label == label })
	if label != "" {
		variables = kernel.VariablesOf(s.Programs[at].Script, label)
	}
	var shown []Shown
	for _, v := range variables {
		if v.Label != label || props.IsHidden(v.Name) {
			continue
		}
		value := trial.Variables[ground.VariableKey(label, v.Name)].Spell(v.Type)
		if v.Origin != nil {
			if _, evaluated := trial.Computed[at][v.Name]; !evaluated {
				value = "not evaluated, so possibly " + value
				if !props.Contains(formula, func(e *props.Expr) bool { return e.Kind == props.Variable && e.Name == v.Name }) {
					value = "not evaluated"
				}
			}
		}
		shown = append(shown, Shown{Text: "$" + v.Name, Value: value})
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
	usual := append(slices.Clone(holdings), replay.Holding{Account: replay.Account{Name: "world"}, Asset: replay.Asset{Name: "USD/2"}})[0]
	for _, account := range input.Accounts {
		add(replay.Holding{Account: account, Asset: usual.Asset}, func(h replay.Holding) bool { return h.Account == account })
	}
	for _, asset := range input.Assets {
		add(replay.Holding{Account: usual.Account, Asset: asset}, func(h replay.Holding) bool { return h.Asset == asset })
	}
}

// relevant lists the balances that matter, in the order that the script comes to them.
func relevant(trial *search.Trial, movements []predict.Movement, read []replay.Holding) []replay.Holding {
	const maxRows = 24
	var holdings []replay.Holding
	for _, m := range movements {
		if !trial.Succeeds() {
			holdings = append(holdings, m.From, m.To)
		}
	}
	holdings = distinctHoldings(slices.Concat(holdings, trial.Holdings(), read))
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

// Example is an input with what a replay made of it.
type Example struct {
	// ReplayedBy names all that gave this outcome.
	ReplayedBy []string
	Input      replay.Input
	Outcome    replay.Outcome
	// Steps is set for a scenario, an invariant and a comparison. Outcome then has
	// all their postings and the first failure.
	Steps []StepExample
	// FromEmpty says that Steps are a history: they start from the empty ledger.
	FromEmpty bool
	// Note says more in a sentence, for people alone to read.
	Note string
	// Variables are the inputs and the computed variables, in the script's
	// order, as "$amount" and "USD/2 100".
	Variables []Shown
	// Changes are the balances that the run or the formula touches.
	Changes []replay.Change
	// Parts are the atoms and lets of the formula, as "after($payer)" and "99".
	Parts []Shown
	// Functions are the values of the spec's fns that matter, as "fee(100)" and "3".
	Functions []Shown
	// Falsified are the smallest parts of the formula that are to blame, each
	// with the values that it compared, as "fee <= 30" and "34 <= 30".
	Falsified []Shown
	// OnlyWhen is set when it is proved that no ordinary input would do, and
	// completes "only when ...", as in "$from and $to are the same account".
	OnlyWhen string
	// Marks are the statements that bear on the false part. Responsible says that there is one, and no other suspect.
	Marks       []Mark
	Responsible bool
	// Blame is where to look first: the last of the Marks, or the place of a finding.
	Blame source.Span
}

// StepExample is one transaction of an Example.
type StepExample struct {
	Script, Label string
	// Given is what `numscript run` takes as its variables, and Variables what people read.
	Given     map[string]string
	Variables []Shown
	Outcome   replay.Outcome
	// Changes has the rows of Example.Changes, before and after this step.
	Changes []replay.Change
}

// Shown is a piece of source text with its value.
type Shown = evaluate.Shown
