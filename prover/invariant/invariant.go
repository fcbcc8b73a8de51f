// Package invariant proves by induction what holds of a ledger after any
// sequence of its scripts.
package invariant

import (
	"context"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// Ledger is a ledger's scripts.
type Ledger struct {
	Empty   *search.Session
	Scripts []Script
	// Incomplete says that some script could not be checked, so that no
	// invariant is known to hold and none may help another.
	Incomplete bool
	// Histories has a counterexample replaced by one from the empty ledger, where there is one.
	Histories bool
}

// Script is one way to change the ledger.
type Script struct {
	Name string
	*search.Session
}

// ProveFunc proves a property in one of the ledger's sessions.
type ProveFunc = func(context.Context, *search.Session, *props.Property) prover.Result

// Verdict says whether the empty ledger meets an invariant, or a script keeps it.
type Verdict struct {
	Session  *search.Session
	Property *props.Property
	Result   prover.Result
}

// Prove gives, for each invariant without errors, the verdict on the empty
// ledger and then on each script.
func Prove(ctx context.Context, ledger Ledger, prove ProveFunc) map[string][]Verdict {
	system := kernel.System{Empty: ledger.Empty.Theory, Incomplete: ledger.Incomplete}
	for _, script := range ledger.Scripts {
		system.Scripts = append(system.Scripts, script.Theory)
	}
	var names []string
	verdicts, helpers := map[string][]Verdict{}, map[string][]string{}
	var running sync.WaitGroup
	start := func(v *Verdict, session *search.Session, property *props.Property) {
		running.Go(func() { *v = Verdict{session, property, prove(ctx, session, property)} })
	}
	for _, invariant := range ledger.Empty.Spec.Invariants {
		// One that has an error in the scope of some script is reported there.
		if name := invariant.Name; !slices.ContainsFunc(ledger.Scripts, func(s Script) bool { return s.Spec.Invariant(name) == nil }) {
			names, verdicts[name] = append(names, name), make([]Verdict, 1+len(ledger.Scripts))
			start(&verdicts[name][0], ledger.Empty, system.Base(name))
		}
	}
	running.Wait()
	steps := func(some, helping []string) {
		for _, name := range some {
			helpers[name] = slices.DeleteFunc(slices.Clone(helping), func(other string) bool { return other == name })
			for i, script := range ledger.Scripts {
				start(&verdicts[name][1+i], script.Session, system.Step(i, name, helpers[name]))
			}
		}
		running.Wait()
	}
	isUnproved := func(name string) bool {
		return ledger.Incomplete || slices.ContainsFunc(verdicts[name], func(v Verdict) bool { return v.Property != nil && !v.Result.Proof.Holds() })
	}
	// Drop those that fail with the help of all that are left, until the rest hold together.
	together := slices.DeleteFunc(slices.Clone(names), isUnproved)
	for count := -1; count != len(together) && ctx.Err() == nil; {
		count = len(together)
		steps(together, together)
		together = slices.DeleteFunc(together, isUnproved)
	}
	steps(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(together, name) }), together)
	conclude(system, verdicts, helpers)
	for _, name := range names {
		findHistories(ctx, ledger, name, verdicts[name][1:])
	}
	return verdicts
}

// conclude trades each step's proof, which takes its helpers for granted, for one that does not.
func conclude(system kernel.System, verdicts map[string][]Verdict, helpers map[string][]string) {
	evidence := map[string]kernel.Evidence{}
	for name, own := range verdicts {
		// On the empty ledger, a premise that nothing meets is just what is expected.
		own[0].Result.Vacuous = false
		e := kernel.Evidence{Base: own[0].Result.Proof}
		for _, step := range own[1:] {
			e.Steps, e.Helpers = append(e.Steps, step.Result.Proof), append(e.Helpers, helpers[name])
		}
		evidence[name] = e
	}
	for name, proofs := range system.Induct(evidence) {
		for i, proof := range proofs {
			result := &verdicts[name][1+i].Result
			if result.Proof.Holds() && !proof.Holds() {
				*result = prover.Undecided("an invariant that its proof needs was not proved")
			}
			result.Proof = proof
		}
	}
}
