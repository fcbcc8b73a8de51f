package fix

import (
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/speculate"
	"github.com/numprove/numprove/source"
)

func TestAssertsKeepTheLayout(t *testing.T) {
	for text, want := range map[string]string{
		"prop p: a // why\n":                          "prop p: a by {\n  assert new\n} // why\n",
		"prop p:\r\n\ta\r\n":                          "prop p:\r\n\ta by {\r\n\tassert new\r\n}\r\n",
		"prop p: a by {}":                             "prop p: a by {\n  assert new\n}",
		"prop p: a by { assert b /* why */ }":         "prop p: a by {\n  assert b /* why */\n  assert new\n}",
		"prop p: a by {\n    assert b // why\n}\n":    "prop p: a by {\n    assert b // why\n    assert new\n}\n",
		"prop p: a by {\r\n\tassert b\r\n\t// c\r\n}": "prop p: a by {\r\n\tassert b\r\n\t// c\r\n\tassert new\r\n}",
	} {
		file := source.NewFile("x.props", text)
		parsed, _ := props.Parse(file)
		fix := hintFix(parsed.Properties[0], speculate.Hint{Asserts: []string{"assert new"}})
		if got := file.Apply(fix.Edits).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPricingOnEverySolver(t *testing.T) {
	subject := enginetest.Subject("x", enginetest.Transfer, `fn fee(int): int
fn cap(int): int
assume pricing: forall x in ints: #![trigger cap(x)] x >= 0 => fee(x) <= cap(x) and cap(x) <= x / 10
prop small_fee: success => fee($n) <= $n / 10`)
	for _, name := range solvertest.Names() {
		t.Run(name, func(t *testing.T) {
			e := enginetest.Start(t, engine.Options{Solver: name, Jobs: 1})
			for _, hypothesis := range []string{
				`{"instantiation": {"qid": "pricing", "subst": {"x": "$n"}}}`,
				`{"triggerPattern": {"qid": "pricing", "pattern": ["fee(x)"]}}`,
			} {
				request, err := ParseHypothesis([]byte(hypothesis))
				if err != nil {
					t.Fatal(err)
				}
				if reply, err := Speculate(t.Context(), []*engine.Check{e.Load(subject)}, "small_fee", request); err != nil || !reply.Closed {
					t.Errorf("%s: %+v, %v", hypothesis, reply, err)
				}
			}
			check := enginetest.Proved(t, e, subject)
			if fixes, err := Find(t.Context(), check, check.Report().Verdicts[0]); err != nil || len(fixes) < 2 {
				t.Errorf("want an assert and a trigger, got %v, %v", fixes, err)
			}
		})
	}
}
