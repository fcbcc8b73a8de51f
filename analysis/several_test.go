package analysis

import (
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

const ledger = `transactions:
  MINT:
    script: |
      vars { number $n }
      send [COIN $n] (source = @world destination = @pool)
  PAY:
    script: |
      vars { number $n }
      send [COIN $n] (source = @pool destination = @shop)
  FEE:
    script: |
      vars { number $n }
      send [COIN $n] (source = @shop allowing unbounded overdraft destination = @fees)
`

func schemaSubject(schema, properties string) Subject {
	return Subject{Script: source.NewFile("l.yaml", schema), Props: source.NewFile("l.yaml.props", "runtime interpreter\n"+properties)}
}

func verdictNamed(t *testing.T, check *Check, name string) Verdict {
	t.Helper()
	report := check.Report()
	i := slices.IndexFunc(report.Verdicts, func(v Verdict) bool { return v.Name == name })
	if i < 0 {
		t.Fatalf("no verdict %s: %v", name, errorsIn(report.Problems))
	}
	return report.Verdicts[i]
}

func TestAnEditRechecksOnlyWhatDependsOnIt(t *testing.T) {
	const properties = `prop runs: success
for PAY { assume $n > 0 }
scenario in_out { run MINT  run PAY  prop paid: success  prop even: success => delta(@pool, COIN) == 0 }
scenario charged { run PAY  run FEE  prop paid: success }
invariant funded: balance(@pool, COIN) >= 0
`
	const invariants = " empty_ledger.funded MINT.funded PAY.funded FEE.funded"
	for name, test := range map[string]struct {
		old, edited, pending string
		// proofs counts the new answers, in which the invariant's four verdicts are put together anew.
		proofs int
	}{
		"comment":    {"transactions:", "# note\ntransactions:", "", 0},
		"template":   {"@fees", "@taxes", "FEE.runs charged.paid" + invariants, 3 + 4},
		"for block":  {"$n > 0", "$n > 1", "PAY.runs in_out.paid in_out.even charged.paid" + invariants, 5 + 4},
		"scenario":   {"COIN) == 0", "COIN) <= 0", "in_out.even", 1},
		"invariant":  {"COIN) >= 0", "COIN) > -1", invariants, 4 + 4},
		"runtime":    {"  FEE:\n", "  FEE:\n    runtime: machine\n", "FEE.runs charged.paid" + invariants, 3 + 4},
		"step order": {"run PAY  run FEE", "run FEE  run PAY", "charged.paid", 1},
	} {
		engine := testEngine(t, Options{})
		proved(t, engine, schemaSubject(ledger, properties))
		known := engine.cache.results.entries.Len()
		check := engine.Load(schemaSubject(strings.Replace(ledger, test.old, test.edited, 1), strings.Replace(properties, test.old, test.edited, 1)))
		var pending []string
		for _, verdict := range check.Report().Verdicts {
			if verdict.pending() {
				pending = append(pending, verdict.Name)
			}
		}
		check.Prove(t.Context(), 0, func() {})
		if proofs := engine.cache.results.entries.Len() - known; proofs != test.proofs || !slices.Equal(pending, strings.Fields(test.pending)) {
			t.Errorf("%s: %d proofs for %q, want %d for %q", name, proofs, pending, test.proofs, test.pending)
		}
	}
}

func TestCachedExamplesMoveWithTheirTemplates(t *testing.T) {
	const properties = "scenario s { run FEE  run PAY  prop paid: $n > 0 => success }"
	engine := testEngine(t, Options{})
	proved(t, engine, schemaSubject(ledger, properties))
	example := verdictNamed(t, engine.Load(schemaSubject("\n\n"+ledger, properties)), "s.paid").Example
	if example == nil {
		t.Fatal("it was not cached")
	}
	got := []int{example.Outcome.Failure.Span.Line(), example.Steps[1].Outcome.Failure.Span.Line()}
	if !slices.Equal(got, []int{11, 11}) {
		t.Errorf("the failure is on lines %v", got)
	}
}

func TestAReasonFollowsItsTemplate(t *testing.T) {
	const schema = "transactions:\n  OLD:\n    runtime: machine\n    script: send [COIN 1] (source = @world destination = @a)\n"
	engine := testEngine(t, Options{})
	for _, test := range []struct{ above, line string }{{"", "line 4"}, {"\n\n", "line 6"}} {
		subject := schemaSubject(test.above+schema, "prop p: success")
		if reason := verdictNamed(t, proved(t, engine, subject), "OLD.p").Reason; !strings.Contains(reason, test.line) {
			t.Errorf("%q does not name %s", reason, test.line)
		}
		if !engine.Load(subject).Report().Done {
			t.Error("it was not cached")
		}
	}
}

func TestAnUncheckedScriptKeepsInvariantsFromHelping(t *testing.T) {
	const schema = `transactions:
  MOVE: { script: "send [COIN *] (source = @a destination = @b)" }
  OTHER: { script: "send [COIN 1] (source = @world destination = @c)" }
`
	const properties = "invariant none: balance(@a, COIN) == 0\ninvariant nor: balance(@b, COIN) == 0\n"
	for name, test := range map[string]struct {
		schema, more string
		want         prover.Status
	}{
		"whole":         {schema, "", prover.Valid},
		"broken":        {strings.Replace(schema, "@c", "", 1), "", prover.Counterexample},
		"no script":     {schema + "  THIRD: { script: [] }\n", "", prover.Counterexample},
		"contradictory": {schema, "for OTHER { assume false }", prover.Counterexample},
	} {
		if got := verdictNamed(t, proved(t, testEngine(t, Options{}), schemaSubject(test.schema, properties+test.more)), "MOVE.nor").Status; got != test.want {
			t.Errorf("%s: %s, want %s", name, got, test.want)
		}
	}
}

func TestConditionsGoWhereTheyRestrictOneUnit(t *testing.T) {
	for _, test := range []struct {
		properties, verdict, condition string
		want                           []string
	}{
		{"prop p: success", "MINT.p", "$n >= 0", []string{"prop p: $n >= 0 => success", "prop p: success\n\nfor MINT {\n  assume $n >= 0\n}\n"}},
		{
			"prop p: success\nfor MINT {}\nfor PAY { assume $n < 0 }", "MINT.p", "$n >= 0",
			[]string{"prop p: success\nfor MINT {\n  assume $n >= 0\n}\nfor PAY { assume $n < 0 }"},
		},
		{
			"scenario s { run MINT prop p: success }", "s.p", "$n >= 0",
			[]string{"scenario s { run MINT prop p: $n >= 0 => success }", "scenario s { run MINT assume $n >= 0 prop p: success }"},
		},
		{"invariant i: balance(@fees, COIN) <= 0\n", "FEE.i", "$n == 0", []string{"invariant i: balance(@fees, COIN) <= 0\n\nfor FEE {\n  assume $n == 0\n}\n"}},
	} {
		check := proved(t, testEngine(t, Options{}), schemaSubject(ledger, test.properties))
		verdict := verdictNamed(t, check, test.verdict)
		var got []string
		for fix := range check.placed(verdict, []string{test.condition}) {
			if check.open(&check.engine.searches).mends(t.Context(), verdict, fix) {
				got = append(got, strings.TrimPrefix(check.file.Source.Apply(fix.Edits).Text, "runtime interpreter\n"))
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s:\n got %q\nwant %q", test.properties, got, test.want)
		}
	}
}
