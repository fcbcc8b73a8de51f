// Package invariant proves by induction what holds of a ledger after any
// sequence of its scripts.
package invariant

import (
	"context"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
)

// System is a ledger's scripts.
type System struct {
	Empty   *prover.Session
	Scripts []Script
	// Incomplete says that some script could not be checked, so that no
	// invariant is known to hold and none may help another.
	Incomplete bool
}

// Script is one way to change the ledger.
type Script struct {
	Name    string
	Session *prover.Session
}

func (s Script) invariant(name string) *props.Invariant {
	for _, invariant := range s.Session.Spec.Invariants {
		if invariant.Name == name {
			return invariant
		}
	}
	return nil
}

// EmptyLedger stands in for a script's index in the base case.
const EmptyLedger = -1

// ProveFunc proves a property in the session of a script or of the EmptyLedger.
type ProveFunc = func(ctx context.Context, script int, property *props.Property) prover.Result

// Verdict says whether the empty ledger meets an invariant, or a script keeps it.
type Verdict struct {
	Script   int
	Property *props.Property
	Result   prover.Result
}

// Prove gives, for each invariant without errors, the verdict on the empty
// ledger and then on each script.
func Prove(ctx context.Context, system System, prove ProveFunc) []Verdict {
	invariants := system.Empty.Spec.Invariants
	verdicts := make([][]Verdict, len(invariants))
	var usable []int
	for i, invariant := range invariants {
		// One that has an error in the scope of some script is reported there.
		if !slices.ContainsFunc(system.Scripts, func(s Script) bool { return s.invariant(invariant.Name) == nil }) {
			usable, verdicts[i] = append(usable, i), make([]Verdict, 1+len(system.Scripts))
			verdicts[i][0] = Verdict{Script: EmptyLedger, Property: &props.Property{Decl: invariant.Decl, Formula: invariant.Before}}
		}
	}
	settle := func(some []int, from, to int) {
		var running sync.WaitGroup
		for _, i := range some {
			for at := from; at < to; at++ {
				v := &verdicts[i][at]
				running.Go(func() { v.Result = prove(ctx, v.Script, v.Property) })
			}
		}
		running.Wait()
	}
	isRefuted := func(i int) bool {
		return slices.ContainsFunc(verdicts[i], func(v Verdict) bool { return v.Property != nil && v.Result.Status != prover.Valid })
	}
	steps := func(some, helping []int) {
		for _, i := range some {
			for script, each := range system.Scripts {
				verdicts[i][1+script] = Verdict{Script: script, Property: each.step(invariants, i, helping)}
			}
		}
		settle(some, 1, 1+len(system.Scripts))
	}
	settle(usable, 0, 1)
	for _, i := range usable {
		// On the empty ledger, a premise that nothing meets is just what is expected.
		verdicts[i][0].Result.Vacuous = false
	}
	// Drop those that fail with the help of all that are left, until the rest hold together.
	var together []int
	if !system.Incomplete {
		together = slices.DeleteFunc(slices.Clone(usable), isRefuted)
	}
	for count := -1; count != len(together) && ctx.Err() == nil; {
		count = len(together)
		steps(together, together)
		together = slices.DeleteFunc(together, isRefuted)
	}
	steps(slices.DeleteFunc(slices.Clone(usable), func(i int) bool { return slices.Contains(together, i) }), together)
	for _, i := range usable {
		explain(ctx, system, invariants[i].Name, verdicts[i][1:])
	}
	return slices.Concat(verdicts...)
}

// step says that a run keeps an invariant, if it and some others held before.
func (s Script) step(invariants []*props.Invariant, own int, helping []int) *props.Property {
	kept := s.invariant(invariants[own].Name)
	held := kept.Before
	for _, other := range helping {
		if other != own {
			held = props.Operate("and", held, s.invariant(invariants[other].Name).Before)
		}
	}
	return &props.Property{Decl: kept.Decl, Formula: props.Operate("=>", held, kept.After)}
}
