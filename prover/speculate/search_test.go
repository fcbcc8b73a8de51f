package speculate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover/speculate"
)

func TestHints(t *testing.T) {
	const script = "vars { number $n  account $payer } send [USD $n] (source = $payer destination = @shop)"
	const functions = "fn f(int): int fn g(int): int fn h(int): int fn parent(account): account fn limit(account): int\n"
	p := provertest.Prover(solvertest.Pool(t))
	for name, each := range map[string]struct {
		spec string
		want []string
	}{
		"instance or trigger": {
			"assume forall x in ints: #![trigger g(x)] f(x) <= g(x) and g(x) <= x  prop p: f($n) <= $n",
			[]string{"assert f($n) <= g($n) and g($n) <= $n", "#![trigger f(x)]"},
		},
		"a chain, and no trigger that would loop": {
			"assume forall x in ints: f(x + 1) >= f(x) + 5  prop p: f($n + 3) >= f($n) + 15",
			[]string{"assert f($n + 3) >= f($n + 2) + 5 assert f($n + 1) >= f($n) + 5"},
		},
		"a let that the property's variable hides": {
			"let k = 7  assume forall x in ints: #![trigger g(x)] f(x) <= x + k  prop p: forall k in ints: f(k) <= k + 7",
			[]string{"assert f(k) <= k + 7", "#![trigger f(x)]"},
		},
		"accounts": {
			"assume forall a in accounts: #![trigger parent(a)] limit(a) <= limit(parent(a)) and limit(parent(a)) <= 9  prop p: limit($payer) <= 9",
			[]string{"assert limit($payer) <= limit(parent($payer)) and limit(parent($payer)) <= 9"},
		},
	} {
		session := provertest.Open(t, p, script, functions+each.spec)
		var got []string
		for _, hint := range speculate.Hints(t.Context(), session, session.Spec.Properties[0]) {
			for _, attribute := range hint.Attributes {
				hint.Asserts = append(hint.Asserts, attribute.Text)
			}
			got = append(got, strings.Join(hint.Asserts, " "))
		}
		if !slices.Equal(got, each.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
