package prover

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script/schema"
)

// Likeness says what two programs must agree on. The zero Likeness is outcome, totals and metadata.
type Likeness struct {
	// Balances asks only that they leave the same ones. A run that fails leaves those that it found.
	Balances bool
	// Renamed has the old name of each of the new program's variables that had another.
	Renamed map[string]string
}

// Retyped is the error for a variable that keeps two programs from sharing any input.
type Retyped struct{ Variable string }

func (r Retyped) Error() string {
	return "$" + r.Variable + " has a different type in each script, so no input fits both"
}

// Compare proves that two programs are alike on every input that meets both specs' assumptions,
// or shows an input where they are not. Its note reads "They differ in ...".
func Compare(ctx context.Context, solver *kernel.Solver, programs [2]*program.Program, specs [2]*props.Spec, like Likeness) (Result, error) {
	start := time.Now()
	old, inputs := programs[0].Step("old", "old", "")
	changed, more := programs[1].Step("new", "new", "")
	for _, own := range more {
		input := props.Input{Name: cmp.Or(like.Renamed[own.Name], own.Name), Type: own.Type}
		changed.With[own.Name] = input.Argument()
		at := slices.IndexFunc(inputs, func(other props.Input) bool { return other.Name == input.Name })
		if at < 0 {
			inputs = append(inputs, input)
		} else if inputs[at].Type != input.Type {
			return Result{}, Retyped{input.Name}
		}
	}
	s := search.Open(solver, props.Compose([]*props.Step{old, changed}, inputs, specs[:]), kernel.SameLedger, programs[:]...)
	ctx, cancel := s.Timed(ctx)
	defer cancel()
	result := settle(ctx, s, &props.Property{Formula: like.formula()}, nil)
	if example := result.Example; example != nil {
		example.Falsified, example.Note = nil, "They differ in the balances that they leave."
		if !like.Balances {
			example.Note = "They differ in " + replay.Difference(example.Steps[0].Outcome, example.Steps[1].Outcome) + "."
		}
	}
	if result.Status() == Valid && !model.SameChart(programs[0].Chart, programs[1].Chart) {
		result = compareCharts(ctx, s, like)
	}
	if result.Status() == Valid && len(s.Assumptions) > 0 {
		switch met := s.Reach(ctx, kernel.Goal{}); {
		case met.None():
			return Result{}, errors.New("the assumptions contradict each other: no input meets them")
		case !met.Reachable():
			result = Result{Doubt: met.Doubt}
			result.Reason = "they are equal under the assumptions, but no input that meets those was found, as " + result.Reason
		}
	}
	result.Duration = time.Since(start)
	return result, nil
}

func (l Likeness) formula() *props.Expr {
	if !l.Balances {
		return props.Not.Of(props.Differs.Of())
	}
	account, asset := &props.Binder{Name: "a", Type: props.Account}, &props.Binder{Name: "x", Type: props.Asset}
	delta := props.Delta.Of(account.Use(), asset.Use())
	return props.Forall.Over([]*props.Binder{account, asset}, props.Equal.Of(props.InStep(delta, "old"), props.InStep(delta, "new")))
}

// compareCharts is for programs that are otherwise alike. It looks for a run with an account that their charts treat differently.
func compareCharts(ctx context.Context, s *search.Session, like Likeness) Result {
	charts := [2]*model.Chart{s.Programs[0].Chart, s.Programs[1].Chart}
	differ := model.DifferInCharts([2]*model.Run(s.Execution().Runs), charts, !like.Balances)
	if differ == nil {
		return Undecided("the chart of accounts has changed, and is too complex to reason about")
	}
	result := settle(ctx, s, &props.Property{Formula: props.Not.Of(search.Modelled(differ))}, nil)
	if result.Example == nil {
		return result
	}
	var trees [2]*schema.Chart
	for i, chart := range charts {
		if chart != nil {
			trees[i] = chart.Chart
		}
	}
	for _, step := range result.Example.Steps {
		if what := replay.ChartDifference(step.Outcome, trees, !like.Balances); what != "" {
			result.Example.Falsified, result.Example.Note = nil, "They differ in "+what+"."
			return result
		}
	}
	return Undecided("the chart of accounts has changed, and a replay does not confirm that it matters")
}
