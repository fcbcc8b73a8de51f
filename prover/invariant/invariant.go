// Package invariant proves by induction what holds of a ledger after any
// sequence of its scripts.
package invariant

import (
	"context"
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/history"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// Ledger is a ledger's scripts. What is proved holds of their histories, and says nothing of a script that is left out.
type Ledger struct {
	Empty   *search.Session
	Scripts []Script
	// StopsAtHistory leaves the other steps of an invariant pending once a history breaks it.
	StopsAtHistory bool
	// Histories has the solver look for those that plain runs do not find.
	Histories bool
	// Candidates gives invariants that some scripts seem to keep, under names that are not taken.
	// They may help where the written ones do not.
	Candidates func(scripts []Script, taken func(name string) bool) []*props.Invariant
}

// Script is one way to change the ledger.
type Script struct {
	// Subject is its name as properties have it, which a lone script does not.
	Name, Subject string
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
	system  kernel.System
	claims  []*claim
	history *history.Ledger
}

// claim is an invariant with what is known of it.
type claim struct {
	*props.Invariant
	// inferred marks one that nobody wrote, whose failure needs no example.
	inferred bool
	key      kernel.Key
	base     prover.Result
	steps    []*step
	// helping are the invariants that its steps last could use.
	helping []string
	settled bool
}

// Prove settles each invariant that has no errors, the easy ones first, unless ctx ends.
func Prove(ctx context.Context, ledger Ledger, host Host) {
	in := newInduction(ledger, host)
	in.add(ctx, ledger.Empty.Spec.Invariants, false)
	in.settle(ctx, (*claim).isProved)
	in.help(ctx)
	in.settle(ctx, func(c *claim) bool { return !slices.ContainsFunc(c.steps, (*step).isStuck) })
	in.speculate(ctx)
	in.settle(ctx, func(c *claim) bool { return !slices.ContainsFunc(c.steps, (*step).lacksHistory) })
	unsettled := slices.DeleteFunc(slices.Clone(in.claims), func(c *claim) bool { return c.settled || c.inferred })
	host.Each(ctx, len(unsettled), func(ctx context.Context, i int) { in.findHistories(ctx, unsettled[i]) })
	in.settle(ctx, func(*claim) bool { return true })
}

func newInduction(ledger Ledger, host Host) *induction {
	in := &induction{Ledger: ledger, Host: host}
	in.system = kernel.System{Empty: ledger.Empty.Theory}
	in.history = ledger.History(host)
	for _, script := range ledger.Scripts {
		in.system.Scripts = append(in.system.Scripts, script.Theory)
		in.system.Names = append(in.system.Names, script.Subject)
	}
	return in
}

// add takes in some invariants, and proves as much of each as needs no help.
func (in *induction) add(ctx context.Context, invariants []*props.Invariant, inferred bool) {
	added := make([]*claim, len(invariants))
	for i, each := range invariants {
		key := kernel.Key{}.With("step", each.Name, strconv.FormatBool(inferred))
		key = key.With(each.Except...).WithFormulas(each.Before)
		added[i] = &claim{Invariant: each, inferred: inferred, key: key, steps: make([]*step, len(in.Scripts))}
	}
	in.claims, in.system.Invariants = append(in.claims, added...), append(in.system.Invariants, invariants...)
	in.Each(ctx, len(added), func(ctx context.Context, i int) {
		property := in.system.Base(added[i].Name)
		added[i].base = prover.Once(ctx, in, prover.Key(in.Empty, property), func() prover.Result {
			return prover.Prove(ctx, in.Empty, property)
		})
	})
	in.Each(ctx, len(in.Scripts), func(ctx context.Context, script int) {
		for _, c := range added {
			c.steps[script] = in.glance(ctx, c, script)
		}
	})
}

func (in *induction) claim(name string) *claim {
	return in.claims[slices.IndexFunc(in.claims, func(c *claim) bool { return c.Name == name })]
}

func (c *claim) isProved() bool {
	isOpen := func(s *step) bool { return !s.Proof.Holds() && !s.leftOut }
	return c.base.Proof.Holds() && !slices.ContainsFunc(c.steps, isOpen)
}

// mayHold is false once some part is known not to be proved.
func (c *claim) mayHold() bool {
	hasFailed := func(s *step) bool { return !s.Proof.Holds() && s.Status() != prover.Pending }
	return c.base.Proof.Holds() && !slices.ContainsFunc(c.steps, hasFailed)
}

// help decides the steps that are left, with the help of the invariants that may hold.
// Those that fail are dropped, until the rest hold together.
func (in *induction) help(ctx context.Context) {
	for ctx.Err() == nil {
		var helping []string
		for _, c := range in.claims {
			if c.mayHold() {
				helping = append(helping, c.Name)
			}
		}
		var open []*step
		for _, c := range in.claims {
			c.helping = slices.DeleteFunc(slices.Clone(helping), func(name string) bool {
				return name == c.Name || !in.system.MayHelp(name, c.Name) ||
					c.inferred && c.isOfEach() && in.claim(name).Before.HasSum()
			})
			// One step that fails settles an inferred claim, so it goes on with one at a time.
			waits := c.inferred && !c.mayHold() || in.StopsAtHistory && slices.ContainsFunc(c.steps, (*step).hasHistory)
			for _, s := range c.steps {
				if slices.ContainsFunc(s.Helpers, func(name string) bool { return !slices.Contains(helping, name) }) {
					s.Result, s.glanced = prover.Result{}, false
				}
				if s.helping = c.helping; s.Status() == prover.Pending && !s.leftOut && !waits {
					open, waits = append(open, s), c.inferred
				}
			}
		}
		if open == nil {
			return
		}
		// The cheap ways go first, since each invariant that they refute makes the other questions smaller.
		cheap := slices.DeleteFunc(slices.Clone(open), func(s *step) bool { return s.glanced && s.guessed })
		if len(cheap) > 0 {
			in.Each(ctx, len(cheap), func(ctx context.Context, i int) { in.tryCheaply(ctx, cheap[i]) })
		} else {
			in.Each(ctx, len(open), func(ctx context.Context, i int) { in.decide(ctx, open[i]) })
		}
	}
}

// withHelpers adds the helpers of some claims' steps, and theirs in turn.
func (in *induction) withHelpers(claims ...*claim) []*claim {
	for i := 0; i < len(claims); i++ {
		for _, s := range claims[i].steps {
			for _, name := range s.Helpers {
				if helper := in.claim(name); !slices.Contains(claims, helper) {
					claims = append(slices.Clip(claims), helper)
				}
			}
		}
	}
	return claims
}

func (in *induction) induct(claims []*claim) map[string][]kernel.Proof {
	evidence := map[string]kernel.Evidence{}
	for _, c := range in.withHelpers(claims...) {
		e := kernel.Evidence{Base: c.base.Proof}
		for _, s := range c.steps {
			e.Steps, e.Helpers = append(e.Steps, s.Proof), append(e.Helpers, s.Helpers)
		}
		evidence[c.Name] = e
	}
	return in.system.Induct(evidence)
}

// settle hands over the invariants that are ready. It trades each step's proof,
// which takes its helpers for granted, for one that does not.
func (in *induction) settle(ctx context.Context, isReady func(*claim) bool) {
	if ctx.Err() != nil {
		return
	}
	ready := slices.DeleteFunc(slices.Clone(in.claims), func(c *claim) bool {
		return c.settled || c.inferred || !isReady(c)
	})
	kept := in.induct(ready)
	for _, c := range ready {
		// On the empty ledger, a premise that nothing meets is just what is expected.
		c.settled, c.base.Vacuous = true, false
		verdicts := []Verdict{{in.system.Base(c.Name), c.base}}
		for i, s := range c.steps {
			result, helpers := s.Result, s.Helpers
			if !s.Proof.Holds() {
				helpers = c.helping
			} else if result.Proof = kept[c.Name][i]; !result.Proof.Holds() {
				result = prover.Undecided("an invariant that its proof needs was not proved")
			}
			result.Inferred = in.inferredAmong(s.Helpers)
			verdicts = append(verdicts, Verdict{in.system.Step(c.Name, helpers), result})
		}
		in.Settle(c.Name, verdicts)
	}
}

func (c *claim) leavesOut(script Script) bool { return slices.Contains(c.Except, script.Subject) }
