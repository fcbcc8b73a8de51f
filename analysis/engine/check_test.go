package engine_test

import (
	"slices"
	"testing"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/prover"
)

func statuses(check *engine.Check) (list []prover.Status) {
	for _, verdict := range check.Report().Verdicts {
		list = append(list, verdict.Status())
	}
	return list
}

func TestCacheKeepsOnlyWhatAnEditLeavesAlone(t *testing.T) {
	const let, properties = "let got = received($to)\n", "prop paid: success => got == $n\nprop always: success\n"
	e := enginetest.Start(t, engine.Options{})
	enginetest.Proved(t, e, enginetest.Subject("x", enginetest.Transfer, let+properties))
	for name, test := range map[string]struct {
		script, props string
		want          []prover.Status
	}{
		"comment":    {enginetest.Transfer, "// note\n" + let + properties, []prover.Status{prover.Valid, prover.Counterexample}},
		"property":   {enginetest.Transfer, let + properties + " or fails", []prover.Status{prover.Valid, prover.Pending}},
		"let":        {enginetest.Transfer, "let got = 0\n" + properties, []prover.Status{prover.Pending, prover.Counterexample}},
		"assumption": {enginetest.Transfer, "assume $n > 0\n" + let + properties, []prover.Status{prover.Pending, prover.Pending}},
		"script":     {"\n" + enginetest.Transfer, let + properties, []prover.Status{prover.Pending, prover.Pending}},
	} {
		if got := statuses(e.Load(enginetest.Subject("x", test.script, test.props))); !slices.Equal(got, test.want) {
			t.Errorf("after editing a %s: %v, want %v", name, got, test.want)
		}
	}

	copied := e.Load(enginetest.Subject("y", enginetest.Transfer, "\n"+let+properties)).Report().Verdicts[1]
	got := []string{copied.Property.Location(), copied.Example.Blame.Location(), copied.Example.Outcome.Failure.Span.File.Path}
	if want := []string{"y.props:4:1", "y.num:2:1", "y.num"}; !slices.Equal(got, want) {
		t.Errorf("a cached verdict is at %q, want %q", got, want)
	}
}

func TestTimeoutIsNotCached(t *testing.T) {
	e := enginetest.Start(t, engine.Options{Timeout: time.Nanosecond})
	subject := enginetest.Subject("x", enginetest.Transfer, "prop p: $from != @world and before($from) >= 0 => after($from) >= 0")
	if got := statuses(enginetest.Proved(t, e, subject)); got[0] != prover.Unknown {
		t.Fatalf("got %v with no time", got)
	}
	if got := statuses(e.Load(subject)); got[0] != prover.Pending {
		t.Errorf("got %v from the cache", got)
	}
}

func TestSurveyUnderQuantifiersDependsOnTheProperties(t *testing.T) {
	const rule = "fn f(int): int\nassume forall x in ints: f(x) > x\n"
	e := enginetest.Start(t, engine.Options{Jobs: 1})
	enginetest.Proved(t, e, enginetest.Subject("x", enginetest.Transfer, rule+"prop p: f(1) > 1"))
	for text, want := range map[string]bool{"\nprop p: f(1) > 1": true, "prop p: f(2) > 2": false} {
		if cached := e.Load(enginetest.Subject("x", enginetest.Transfer, rule+text)).IsSurveyed(); cached != want {
			t.Errorf("with %q, cached is %v", text, cached)
		}
	}
}
