package invariant

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// MaxHistory is the most transactions that a history has.
const MaxHistory = 4

// findHistories replaces each counterexample to a step by a real history, where it finds one.
func findHistories(ctx context.Context, ledger Ledger, invariant string, steps []Verdict) {
	ctx, cancel := context.WithTimeout(ctx, ledger.Empty.Timeout/2)
	defer cancel()
	h := historian{Ledger: ledger, invariant: invariant}
	pending := 0
	for i := range steps {
		if steps[i].Result.Status() == prover.Counterexample {
			pending++
		}
	}
	found := make([]*explain.Example, len(steps))
	// Shortest first, and only through pasts that can happen.
	for pasts := [][]int{nil}; ledger.Histories && pending > 0 && len(pasts) > 0 && ctx.Err() == nil; pasts = h.extend(ctx, pasts, pending) {
		for _, past := range pasts {
			for last, step := range steps {
				if step.Result.Status() == prover.Counterexample && found[last] == nil && ctx.Err() == nil {
					found[last] = h.breaking(ctx, append(slices.Clip(past), last))
					if found[last] != nil {
						pending--
					}
				}
			}
		}
	}
	for i := range steps {
		if result := &steps[i].Result; found[i] != nil {
			result.Example = found[i]
		} else if result.Status() == prover.Counterexample {
			result.Example = withoutHistory(*result.Example, ledger.Scripts[i].Name, ctx.Err() != nil)
		}
	}
}

func withoutHistory(example explain.Example, name string, outOfTime bool) *explain.Example {
	example.Steps = []explain.StepExample{{
		Script: name, Label: name, Given: example.Input.Variables, Variables: example.Variables, Outcome: example.Outcome, Changes: example.Changes,
	}}
	example.Variables = nil
	searched := fmt.Sprintf("No history of up to %d transactions from the empty ledger was found", MaxHistory)
	if outOfTime {
		searched += " in the time allowed"
	}
	example.Note = searched + ", so these balances may never arise: a stronger invariant may be needed."
	return &example
}

type historian struct {
	Ledger
	invariant string
}

// open gives a session on some scripts run from the empty ledger, each with variables of its own.
func (h historian) open(scripts []int) (session *search.Session, lastLabel string) {
	var steps []*props.Step
	var inputs []props.Input
	var specs []*props.Spec
	var programs []*program.Program
	for i, index := range scripts {
		each := h.Scripts[index]
		lastLabel = each.Name
		if slices.Contains(scripts[:i], index) {
			lastLabel += "_" + strconv.Itoa(i+1)
		}
		step, own := each.Program.Step(each.Name, lastLabel, "_"+strconv.Itoa(i+1))
		steps, inputs = append(steps, step), append(inputs, own...)
		specs, programs = append(specs, each.Spec), append(programs, each.Program)
	}
	return search.Open(h.Empty.Solver, props.Compose(steps, inputs, specs), kernel.EmptyLedger, programs...), lastLabel
}

// extend gives the pasts that are one transaction longer and in which each changes something.
func (h historian) extend(ctx context.Context, pasts [][]int, pending int) [][]int {
	if pending == 0 || len(pasts[0])+1 == MaxHistory {
		return nil
	}
	var longer [][]int
	for _, past := range pasts {
		for next := 0; next < len(h.Scripts) && ctx.Err() == nil; next++ {
			scripts := append(slices.Clip(past), next)
			session, _ := h.open(scripts)
			if !session.Try(ctx, kernel.Where(h.eventful(session, scripts)...)).None() {
				longer = append(longer, scripts)
			}
		}
	}
	return longer
}

// eventful says that all steps commit, and that the first few leave a trace.
func (h historian) eventful(session *search.Session, scripts []int) []*props.Expr {
	conditions := []*props.Expr{props.Success.Of()}
	for i, index := range scripts {
		writesMetadata := slices.ContainsFunc(h.Scripts[index].Program.Script.Statements, func(s script.Statement) bool {
			call, ok := s.(*script.Call)
			return ok && call.Name == "set_account_meta"
		})
		if !writesMetadata {
			conditions = append(conditions, props.InStep(search.MovesMoney, session.Spec.Steps[i].Name))
		}
	}
	return conditions
}

// breaking gives a confirmed history whose last transaction breaks the invariant, or nil.
func (h historian) breaking(ctx context.Context, scripts []int) *explain.Example {
	session, label := h.open(scripts)
	invariant := h.Scripts[scripts[len(scripts)-1]].Spec.Invariant(h.invariant)
	held := props.InStep(invariant.Before, label)
	for _, condition := range h.eventful(session, scripts) {
		held = props.And.Of(held, condition)
	}
	// Only the invariant is shown taken apart.
	held.Implicit = true
	property := &props.Property{Formula: props.Implies.Of(held, invariant.After)}
	if session.Try(ctx, kernel.GoalOf(property)).None() {
		return nil
	}
	result := prover.Prove(ctx, session, property)
	if result.Status() != prover.Counterexample {
		return nil
	}
	result.Example.Variables, result.Example.OnlyWhen = nil, ""
	result.Example.Note = "This history starts from the empty ledger."
	return result.Example
}
