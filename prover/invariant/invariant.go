// Package invariant proves by induction what holds of a ledger after any
// sequence of its scripts.
package invariant

import (
	"context"
	"slices"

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
	// Histories has the solver look for those that a simulation does not find.
	Histories bool
}

// Script is one way to change the ledger.
type Script struct {
	Name string
	// Key covers all that a result on it depends on, besides the property.
	Key kernel.Key
	*search.Session
}

// Host is what the proofs need of their surroundings.
type Host interface {
	prover.Memory
	// Each does some number of jobs side by side. A job whose context has ended may be done again.
	Each(ctx context.Context, count int, job func(context.Context, int))
	// Settle takes an invariant's verdict on the empty ledger and then those on the scripts.
	Settle(name string, verdicts []Verdict)
}

// Verdict says whether the empty ledger meets an invariant, or a script keeps it.
type Verdict struct {
	Property *props.Property
	Result   prover.Result
}

// induction is the work on all of a ledger's invariants.
type induction struct {
	Ledger
	Host
	system     kernel.System
	claims     []*claim
	simulation *simulation
}

// claim is an invariant with what is known of it.
type claim struct {
	name  string
	key   kernel.Key
	base  prover.Result
	steps []*step
	// helping are the invariants that its steps last could use.
	helping []string
	settled bool
}

// Prove settles each invariant that has no errors, the easy ones first, unless ctx ends.
func Prove(ctx context.Context, ledger Ledger, host Host) {
	in := &induction{Ledger: ledger, Host: host, system: kernel.System{Empty: ledger.Empty.Theory, Incomplete: ledger.Incomplete}}
	in.simulation = newSimulation(ledger)
	for _, script := range ledger.Scripts {
		in.system.Scripts = append(in.system.Scripts, script.Theory)
	}
	for _, invariant := range ledger.Empty.Spec.Invariants {
		in.claims = append(in.claims, &claim{name: invariant.Name, key: kernel.Key{}.With("step", invariant.Name).WithFormulas(invariant.Before), steps: make([]*step, len(ledger.Scripts))})
	}
	host.Each(ctx, len(in.claims), func(ctx context.Context, i int) {
		property := in.system.Base(in.claims[i].name)
		in.claims[i].base = prover.Once(ctx, in, prover.Key(ledger.Empty, property), func() prover.Result { return prover.Prove(ctx, ledger.Empty, property) })
	})
	host.Each(ctx, len(ledger.Scripts), func(ctx context.Context, script int) {
		for _, c := range in.claims {
			c.steps[script] = in.glance(ctx, c, script)
		}
	})
	in.settle(ctx, (*claim).isProved)
	in.help(ctx)
	in.settle(ctx, func(c *claim) bool { return !slices.ContainsFunc(c.steps, (*step).lacksHistory) })
	unsettled := slices.DeleteFunc(slices.Clone(in.claims), func(c *claim) bool { return c.settled })
	host.Each(ctx, len(unsettled), func(ctx context.Context, i int) { in.findHistories(ctx, unsettled[i]) })
	in.settle(ctx, func(*claim) bool { return true })
}

func (in *induction) claim(name string) *claim {
	return in.claims[slices.IndexFunc(in.claims, func(c *claim) bool { return c.name == name })]
}

func (c *claim) isProved() bool {
	return c.base.Proof.Holds() && !slices.ContainsFunc(c.steps, func(s *step) bool { return !s.Proof.Holds() })
}

// mayHold is false once some part is known not to be proved.
func (c *claim) mayHold() bool {
	return c.base.Proof.Holds() && !slices.ContainsFunc(c.steps, func(s *step) bool { return !s.Proof.Holds() && s.Status() != prover.Pending })
}

// help decides the steps that are left, with the help of the invariants that may hold.
// Those that fail are dropped, until the rest hold together.
func (in *induction) help(ctx context.Context) {
	for ctx.Err() == nil {
		var helping []string
		for _, c := range in.claims {
			if c.mayHold() && !in.Incomplete {
				helping = append(helping, c.name)
			}
		}
		var open []*step
		for _, c := range in.claims {
			c.helping = slices.DeleteFunc(slices.Clone(helping), func(name string) bool { return name == c.name })
			for _, s := range c.steps {
				if slices.ContainsFunc(s.Helpers, func(name string) bool { return !slices.Contains(helping, name) }) {
					s.Result, s.glanced = prover.Result{}, false
				}
				if s.helping = c.helping; s.Status() == prover.Pending {
					open = append(open, s)
				}
			}
		}
		if open == nil {
			return
		}
		// The cheap ways go first, since each invariant that they refute makes the other questions smaller.
		cheap := slices.DeleteFunc(slices.Clone(open), func(s *step) bool { return s.glanced && s.simulated })
		if len(cheap) > 0 {
			in.Each(ctx, len(cheap), func(ctx context.Context, i int) { in.tryCheaply(ctx, cheap[i]) })
		} else {
			in.Each(ctx, len(open), func(ctx context.Context, i int) { in.decide(ctx, open[i]) })
		}
	}
}

// settle hands over the invariants that are ready. It trades each step's proof,
// which takes its helpers for granted, for one that does not.
func (in *induction) settle(ctx context.Context, isReady func(*claim) bool) {
	if ctx.Err() != nil {
		return
	}
	ready := slices.DeleteFunc(slices.Clone(in.claims), func(c *claim) bool { return c.settled || !isReady(c) })
	evidence := map[string]kernel.Evidence{}
	for pending := slices.Clone(ready); len(pending) > 0; pending = pending[1:] {
		c := pending[0]
		if _, given := evidence[c.name]; given {
			continue
		}
		e := kernel.Evidence{Base: c.base.Proof}
		for _, s := range c.steps {
			e.Steps, e.Helpers = append(e.Steps, s.Proof), append(e.Helpers, s.Helpers)
			for _, name := range s.Helpers {
				pending = append(pending, in.claim(name))
			}
		}
		evidence[c.name] = e
	}
	kept := in.system.Induct(evidence)
	for _, c := range ready {
		// On the empty ledger, a premise that nothing meets is just what is expected.
		c.settled, c.base.Vacuous = true, false
		verdicts := []Verdict{{in.system.Base(c.name), c.base}}
		for i, s := range c.steps {
			result, helpers := s.Result, s.Helpers
			if !s.Proof.Holds() {
				helpers = c.helping
			} else if result.Proof = kept[c.name][i]; !result.Proof.Holds() {
				result = prover.Undecided("an invariant that its proof needs was not proved")
			}
			verdicts = append(verdicts, Verdict{in.system.Step(c.name, helpers), result})
		}
		in.Settle(c.name, verdicts)
	}
}
