package kernel_test

import (
	"testing"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

func TestAResultCountsOnlyAProofOfItsGoal(t *testing.T) {
	solver := provertest.Prover(solvertest.Pool(t))
	const properties = "prop small: $n <= 9  prop same: $n == $n  prop next: $n < $n + 1"
	loose := provertest.Open(t, solver, mint, properties)
	tight := provertest.Open(t, solver, mint, "assume $n <= 9 "+properties)
	small := loose.Spec.Properties[0]
	for name, proof := range map[string]kernel.Proof{
		"another goal":   prover.Prove(t.Context(), loose, loose.Spec.Properties[1]).Proof,
		"another theory": prover.Prove(t.Context(), tight, tight.Spec.Properties[0]).Proof,
	} {
		swapped := prover.Prove(t.Context(), loose, loose.Spec.Properties[2])
		if !proof.Holds() || swapped.Status() != prover.Valid {
			t.Fatalf("%s: nothing was proved", name)
		}
		concluded := prover.Conclude(t.Context(), loose, small, search.Answer{Proof: proof}, nil)
		if concluded.Status() != prover.ToolBug || concluded.Proof.Holds() {
			t.Errorf("concluding from a proof of %s gives %s", name, concluded.Status())
		}
		bare := prover.Bare(loose, kernel.GoalOf(small), search.Answer{Proof: proof})
		if bare.Status() != prover.ToolBug || bare.Proof.Holds() {
			t.Errorf("a bare proof of %s gives %s", name, bare.Status())
		}
		swapped.Proof = proof
		for _, result := range []prover.Result{swapped, {Proof: proof}, {Proof: proof, Find: true}} {
			if result.Status() != prover.Pending {
				t.Errorf("a proof of %s gives %s", name, result.Status())
			}
		}
	}
}

func TestATheoryIsNotChangedThroughWhatItShows(t *testing.T) {
	solver := provertest.Prover(solvertest.Pool(t))
	const properties = "assume $n >= 0  prop empty: before(@a) == 0"
	s, fresh := provertest.Open(t, solver, mint, properties), provertest.Open(t, solver, mint, properties)
	goal := kernel.GoalOf(s.Spec.Properties[0])

	s.Assumptions[0], s.Spec.Assumptions[0].Formula = props.False.Of(), props.False.Of()
	s.FromEmpty, s.Inputs[0].Name, s.Steps[0].Runtimes[0] = true, "other", props.Machine
	s.Spec.Accounts[0], s.Named()[1] = props.AccountNamed("other"), props.AccountNamed("other")
	s.Variables[0].Label = "other"

	if s.Key(goal) != fresh.Key(goal) {
		t.Error("the key has changed")
	}
	if proof, _, _, err := s.Pose(t.Context(), goal).Exact(t.Context(), solver); err != nil || proof.Holds() {
		t.Errorf("a false property was proved, or not asked: %v", err)
	}
}
