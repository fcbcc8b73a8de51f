package kernel_test

import (
	"testing"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

const mint = "vars { number $n } send [USD $n] (source = @world destination = @a)"

func TestALemmaCountsOnlyWithItsOwnProof(t *testing.T) {
	solver := provertest.Prover(solvertest.Pool(t))
	loose := provertest.Open(t, solver, mint, "prop small: $n <= 9  prop other: $n == $n")
	tight := provertest.Open(t, solver, mint, "assume $n <= 9  prop small: $n <= 9")
	small := loose.Spec.Properties[0]
	for name, proof := range map[string]kernel.Proof{
		"no proof":                  {},
		"another formula's proof":   prover.Prove(t.Context(), loose, loose.Spec.Properties[1]).Proof,
		"a proof that assumes more": prover.Prove(t.Context(), tight, tight.Spec.Properties[0]).Proof,
	} {
		if proof.Holds() == (name == "no proof") {
			t.Fatalf("%s: Holds is %v", name, proof.Holds())
		}
		if loose.Try(t.Context(), kernel.GoalOf(small, kernel.Lemma{Formula: small.Formula, Proof: proof})).None() {
			t.Errorf("a lemma was used with %s", name)
		}
	}
}

func TestInductionNeedsHelpersThatAlwaysHold(t *testing.T) {
	loaded, _ := provertest.Load(source.NewFile("x.num", "send [USD *] (source = @a destination = @b)"))
	file, _ := props.Parse(source.NewFile("x.props", `
		invariant none: balance(@a, USD) == 0
		invariant nor: balance(@b, USD) == 0
		invariant partly except x: balance(@a, USD) == 0
		invariant absurd: balance(@a, USD) < 0`))
	checked, _ := props.CheckFile(file, []props.Subject{{Name: "x", Env: loaded.Env}})
	solver := provertest.Prover(solvertest.Pool(t))
	empty, script := search.Open(solver, checked.Empty, kernel.EmptyLedger), search.Open(solver, checked.Scripts[0], kernel.AnyLedger, loaded)
	for name, test := range map[string]struct {
		proved, claimed []string
		want            bool
	}{
		"a true helper":               {[]string{"none"}, []string{"none"}, true},
		"a helper false at first":     {[]string{"absurd"}, []string{"absurd"}, false},
		"a helper that is not told":   {[]string{"absurd"}, nil, false},
		"a helper of fewer histories": {[]string{"partly"}, []string{"partly"}, false},
	} {
		system := kernel.System{
			Empty: empty.Theory, Scripts: []*kernel.Theory{script.Theory},
			Names: []string{"x"}, Invariants: checked.Empty.Invariants,
		}
		evidence := func(name string, proved, claimed []string) kernel.Evidence {
			step := prover.Prove(t.Context(), script, system.Step(name, proved)).Proof
			if !step.Holds() {
				t.Fatalf("the step of %s is not proved", name)
			}
			return kernel.Evidence{Base: prover.Prove(t.Context(), empty, system.Base(name)).Proof, Steps: []kernel.Proof{step}, Helpers: [][]string{claimed}}
		}
		kept := system.Induct(map[string]kernel.Evidence{
			"none": evidence("none", nil, nil), "absurd": evidence("absurd", nil, nil), "partly": evidence("partly", nil, nil), "nor": evidence("nor", test.proved, test.claimed),
		})
		if got := kept["nor"][0].Holds(); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAKeyFollowsWhatNamesMean(t *testing.T) {
	key := func(properties string) kernel.Key {
		s := provertest.Open(t, nil, mint, properties)
		return s.Key(kernel.GoalOf(s.Spec.Properties[0]))
	}
	const plain = "let cap = 5  assume $n <= cap  prop p: forall a in accounts: forall b in accounts: sent(a) <= sent(b) + cap"
	for text, same := range map[string]bool{
		"// why\nlet idle = 1\nprop q: forall a in accounts: forall b in accounts: (sent(a)) <= sent(b)+cap assume $n<=cap let cap=5": true,
		"let cap = 6  assume $n <= cap  prop p: forall a in accounts: forall b in accounts: sent(a) <= sent(b) + cap":                 false,
		"let cap = 5  assume $n < cap  prop p: forall a in accounts: forall b in accounts: sent(a) <= sent(b) + cap":                  false,
		"let cap = 5  assume $n <= cap  find p: forall a in accounts: forall b in accounts: sent(a) <= sent(b) + cap":                 false,
		"let cap = 5  assume $n <= cap  prop p: forall a in accounts: forall b in @*: sent(a) <= sent(b) + cap":                       false,
		"let cap = 5  assume $n <= cap  prop p: forall b in accounts: forall a in accounts: sent(a) <= sent(b) + cap":                 false,
	} {
		if got := key(text) == key(plain); got != same {
			t.Errorf("same key is %v for %s", got, text)
		}
	}
}
