// Package prover turns scripts and properties into confirmed verdicts.
package prover

import (
	"slices"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/prover/search"
)

// Status is a verdict, as reports spell it.
type Status string

// The statuses.
const (
	Valid          Status = "valid"
	Counterexample Status = "counterexample"
	Witness        Status = "witness"
	Impossible     Status = "impossible"
	Unknown               = Status(search.Unknown)
	ToolBug               = Status(search.ToolBug)
	SolverError           = Status(search.SolverError)
	// Pending is that of the zero Result.
	Pending Status = "pending"
)

// Result is the verdict on one property.
type Result struct {
	// Find marks the result of a find.
	Find bool
	// Proof is that no input is a counterexample, or a witness.
	Proof kernel.Proof
	// target is what the Proof must be of.
	target kernel.Target
	search.Doubt
	// Vacuous marks a Valid whose premise no input meets.
	Vacuous bool
	// Warnings are doubts that leave the status as it is, such as a vacuity
	// check that was not decided.
	Warnings []string
	// Example is set for Counterexample and Witness.
	Example *explain.Example
	// Candidate is set for an Unknown if the solver proposed an input. It has
	// been replayed, but may not meet every assumption, so it is no counterexample.
	Candidate *explain.Example
	// Loops are the quantifiers whose instances kept getting deeper.
	Loops []Loop
	// Relies are the assumptions about the ledger between transactions that a
	// scenario's or invariant's verdict rests on, as text. They could hide a fault.
	Relies []string
	// Helpers are the other invariants that the proof of a step takes for granted.
	Helpers []string
	// Inferred declares those of them that were not written, and those that they need in turn.
	Inferred []string
	// Split says on which runtimes there is a counterexample or a witness, if there is one on any.
	Split search.Split
	// Asserts follows the property's asserts. One that is not Valid was not used.
	Asserts  []Result
	Duration time.Duration
}

// Status follows from the evidence, so nothing is Valid or Impossible without a proof of its own goal.
func (r Result) Status() Status {
	switch {
	case r.Cause != "":
		return Status(r.Cause)
	case r.Example != nil && r.Find:
		return Witness
	case r.Example != nil:
		return Counterexample
	case r.Proof.Proves(r.target) && r.Find:
		return Impossible
	case r.Proof.Proves(r.target):
		return Valid
	}
	return Pending
}

// provedBy takes a proof, if there is one, of a goal. One of anything else is a fault of ours.
func (r Result) provedBy(proof kernel.Proof, s *search.Session, goal kernel.Goal) Result {
	if !proof.Holds() {
		return r
	} else if r.Proof, r.target = proof, s.Target(goal); !proof.Proves(r.target) {
		r.Proof = kernel.Proof{}
		r.Doubt = search.Doubt{Cause: search.ToolBug, Reason: "the proof is of another question"}
	}
	return r
}

// shown takes in where an input was found. One counterexample is enough, but a find needs a witness on each runtime.
func (r Result) shown(split search.Split, s *search.Session, goal kernel.Goal) Result {
	r.Split, r.Transient = split, split.Last.Transient
	if r.Find {
		r.Doubt = split.Last.Doubt
		if len(split.Unmet) > 0 {
			r = r.provedBy(split.Last.Proof, s, goal.And(s.On(split.Unmet[len(split.Unmet)-1])))
		}
	} else if split.Last.Cause == search.ToolBug {
		r.Doubt = split.Last.Doubt
	}
	return r
}

// Undecided is an Unknown that trying again would not change.
func Undecided(reason string) Result {
	return Result{Doubt: search.Doubt{Cause: search.Unknown, Reason: reason}}
}

// Loop is a matching loop: each term of Chain made the instance that made the next.
type Loop struct {
	// ID is the quantifier's, as in trigger.Quantifier.
	ID    string   `json:"qid"`
	Chain []string `json:"chain"`
}

// DefaultLoopThreshold is how many ever deeper instances of one quantifier make a loop.
const DefaultLoopThreshold = 5

// Loops finds the quantifiers that led to instances of themselves, again and again.
func Loops(s *search.Session, trace ground.Trace, threshold int) (loops []Loop) {
	for _, quantifier := range trigger.Quantifiers(s.Spec.Assumptions) {
		if chain := LoopOf(trace, quantifier.Expr, threshold); chain != nil {
			loops = append(loops, Loop{ID: quantifier.ID, Chain: props.Texts(chain)})
		}
	}
	return loops
}

// LoopOf gives the growing terms that one quantifier matched, or nil if it did not loop.
func LoopOf(trace ground.Trace, quantifier *props.Expr, threshold int) []*props.Expr {
	for _, last := range slices.Backward(trace.Made) {
		var own []*ground.Instance
		for each := last; each != nil && last.Quantifier == quantifier; each = each.Parent {
			if each.Quantifier == quantifier {
				own = append(own, each)
			}
		}
		// A cycle through several quantifiers, or a wide one, is cut off before it gets far.
		cutOff := trace.Starved || last.Round() >= ground.MaxRounds-1
		if len(own) < threshold && (!cutOff || len(own) < 3 || threshold > DefaultLoopThreshold) {
			continue
		}
		var chain []*props.Expr
		for _, each := range slices.Backward(own[max(0, len(own)-DefaultLoopThreshold):]) {
			if matched := each.Matched(); len(matched) > 0 {
				chain = append(chain, slices.MaxFunc(matched, func(a, b *props.Expr) int { return len(a.String()) - len(b.String()) }))
			}
		}
		if len(chain) > 0 && (len(chain) == 1 || len(chain[len(chain)-1].String()) > len(chain[0].String()) || cutOff) {
			return chain
		}
	}
	return nil
}

// Bare is the proof or the doubt in the answer to a goal, with no example and no check for vacuity.
func Bare(s *search.Session, goal kernel.Goal, answer search.Answer) Result {
	return Result{Doubt: answer.Doubt}.provedBy(answer.Proof, s, goal)
}
