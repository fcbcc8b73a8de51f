package diff

import (
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/explain"
)

func TestAGuaranteeIsNotLostWithoutAHistory(t *testing.T) {
	property := &props.Property{Decl: props.Decl{Name: "kept"}}
	for name, verdicts := range map[string][]engine.Verdict{
		"no verdict":          nil,
		"a timeout":           {{Property: property, Result: prover.Undecided("time ran out")}},
		"an arbitrary ledger": {{Property: property, Result: prover.Result{Example: &explain.Example{}}}},
	} {
		var l Listing
		if l.judge(audit.Guarantee{Name: "kept"}, verdicts); l.Lost != nil || l.Grade() != engine.Inconclusive {
			t.Errorf("%s: got %+v", name, l)
		}
	}
}
