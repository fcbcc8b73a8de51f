package analysis

import (
	"slices"
	"testing"
	"time"

	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

const transfer = "vars { account $from  account $to  number $n }\nsend [USD/2 $n] (source = $from destination = $to)\n"

func testEngine(t *testing.T, options Options) *Engine {
	t.Setenv("NUMPROVE_Z3_WASM", solvertest.EmbeddedFolder())
	engine := NewEngine(options)
	t.Cleanup(engine.Close)
	return engine
}

func subjectOf(name, script, props string) Subject {
	return Subject{Script: source.NewFile(name+".num", script), Props: source.NewFile(name+".props", props)}
}

func proved(t *testing.T, engine *Engine, subject Subject) *Check {
	check := engine.Load(subject)
	check.Prove(t.Context(), 0, func() {})
	return check
}

func statuses(check *Check) (list []prover.Status) {
	for _, verdict := range check.Report().Verdicts {
		list = append(list, verdict.Status)
	}
	return list
}

func TestCacheKeepsOnlyWhatAnEditLeavesAlone(t *testing.T) {
	const let, properties = "let got = received($to)\n", "prop paid: success => got == $n\nprop always: success\n"
	engine := testEngine(t, Options{})
	proved(t, engine, subjectOf("x", transfer, let+properties))
	for name, test := range map[string]struct {
		script, props string
		want          []prover.Status
	}{
		"comment":    {transfer, "// note\n" + let + properties, []prover.Status{prover.Valid, prover.Counterexample}},
		"property":   {transfer, let + properties + " or fails", []prover.Status{prover.Valid, Pending}},
		"let":        {transfer, "let got = 0\n" + properties, []prover.Status{Pending, Pending}},
		"assumption": {transfer, "assume $n > 0\n" + let + properties, []prover.Status{Pending, Pending}},
		"script":     {"\n" + transfer, let + properties, []prover.Status{Pending, Pending}},
	} {
		if got := statuses(engine.Load(subjectOf("x", test.script, test.props))); !slices.Equal(got, test.want) {
			t.Errorf("after editing a %s: %v, want %v", name, got, test.want)
		}
	}

	copied := engine.Load(subjectOf("y", transfer, "\n"+let+properties)).Report().Verdicts[1]
	got := []string{copied.Property.Location(), copied.Blame().Location(), copied.Example.Outcome.Failure.Span.File.Path}
	if want := []string{"y.props:4:1", "y.num:2:1", "y.num"}; !slices.Equal(got, want) {
		t.Errorf("a cached verdict is at %q, want %q", got, want)
	}
}

func TestTimeoutIsNotCached(t *testing.T) {
	engine := testEngine(t, Options{Timeout: time.Nanosecond})
	subject := subjectOf("x", transfer, "prop p: $from != @world and before($from) >= 0 => after($from) >= 0")
	if got := statuses(proved(t, engine, subject)); got[0] != prover.Unknown {
		t.Fatalf("got %v with no time", got)
	}
	if got := statuses(engine.Load(subject)); got[0] != Pending {
		t.Errorf("got %v from the cache", got)
	}
}

func TestFixesThatHarmAreWithheld(t *testing.T) {
	const debited = "prop debited: success => delta($from) == -$n\n"
	const premise, assume = "Add premise $from != $to", "Add assume $from != $to"
	for name, test := range map[string]struct {
		others, condition string
		want              []string
	}{
		"harmless":          {"find fine: success", "$from != $to", []string{premise, assume}},
		"already empty":     {"find never: $n != $n", "$from != $to", []string{premise, assume}},
		"empties a find":    {"find loop: $from == $to", "$from != $to", []string{premise}},
		"empties a premise": {"prop loop: $from == $to => delta($to) == 0", "$from != $to", []string{premise}},
		"contradicts":       {"assume $from == $to", "$from != $to", nil},
		"does not help":     {"", "$n > 5", nil},
		"vacuous":           {"", "$n < 0", nil},
		"does not check":    {"", "$nobody != $to", nil},
		"about the outcome": {"", "success and $from != $to", []string{"Add premise success and $from != $to"}},
	} {
		t.Run(name, func(t *testing.T) {
			check := proved(t, testEngine(t, Options{Jobs: 1}), subjectOf("x", transfer, debited+test.others))
			var got []string
			report := check.Report()
			for fix := range check.placed(report.Verdicts[0], []string{test.condition}) {
				if check.open(&check.engine.searches).mends(t.Context(), report.Verdicts[0], fix) {
					got = append(got, fix.Title)
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
