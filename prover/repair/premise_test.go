package repair_test

import (
	"slices"
	"testing"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover/repair"
)

func TestBoundsInAPremise(t *testing.T) {
	p := provertest.Prover(solvertest.Pool(t))
	for formula, want := range map[string][]string{
		"$n == 100 and before(@a) >= 100 => success": {"Change the bound: $n is exactly 50, not 100", "Change the bound: before(@a) is at least 150, not 100"},
		"$n >= 0 and $n < 99 and before(@a) > 79 => success": {
			"Change the bound: $n is below 31, not 99", "Change the bound: before(@a) is above 147, not 79",
		},
	} {
		session := provertest.Open(t, p, "vars { number $n } save [USD 50] from @a send [USD $n] (source = @a destination = @b)", "prop p: "+formula)
		var got []string
		for fix := range repair.Bounds(t.Context(), session, session.Spec.Properties[0]) {
			got = append(got, fix.Title)
		}
		if len(got) < len(want) || !slices.Equal(got[len(got)-len(want):], want) {
			t.Errorf("%s: got %q", formula, got)
		}
	}
}
