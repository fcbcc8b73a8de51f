package engine_test

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/prover"
)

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
		// proofs counts the new answers until the last verdict. Examples are chosen again after that.
		proofs int
	}{
		"comment":   {"transactions:", "# note\ntransactions:", "", 0},
		"template":  {"@fees", "@taxes", "FEE.runs charged.paid" + invariants, 3},
		"for block": {"$n > 0", "$n > 1", "PAY.runs in_out.paid in_out.even charged.paid" + invariants, 5},
		"scenario":  {"COIN) == 0", "COIN) <= 0", "in_out.even", 1},
		"invariant": {"COIN) >= 0", "COIN) > -1", invariants, 4},
		// The first script on a ledger changes how the whole file spells assets.
		"runtime":    {"  FEE:\n", "  FEE:\n    runtime: experimental-interpreter\n", "MINT.runs PAY.runs FEE.runs in_out.paid in_out.even charged.paid" + invariants, 10},
		"step order": {"run PAY  run FEE", "run FEE  run PAY", "charged.paid", 1},
	} {
		e := enginetest.Start(t, engine.Options{})
		enginetest.Proved(t, e, enginetest.Schema(enginetest.Ledger, properties))
		known := e.CachedResults()
		check := e.Load(enginetest.Schema(strings.Replace(enginetest.Ledger, test.old, test.edited, 1), strings.Replace(properties, test.old, test.edited, 1)))
		var pending []string
		for _, verdict := range check.Report().Verdicts {
			if verdict.IsPending() {
				pending = append(pending, verdict.Name)
			}
		}
		var mu sync.Mutex
		answers := 0
		check.Prove(t.Context(), 0, func() { mu.Lock(); answers = e.CachedResults(); mu.Unlock() })
		if proofs := cmp.Or(answers, e.CachedResults()) - known; proofs != test.proofs || !slices.Equal(pending, strings.Fields(test.pending)) {
			t.Errorf("%s: %d proofs for %q, want %d for %q", name, proofs, pending, test.proofs, test.pending)
		}
	}
}

func TestCachedExamplesMoveWithTheirTemplates(t *testing.T) {
	const properties = "scenario s { run FEE  run PAY  prop paid: $n > 0 => success }"
	e := enginetest.Start(t, engine.Options{})
	enginetest.Proved(t, e, enginetest.Schema(enginetest.Ledger, properties))
	example := enginetest.Verdict(t, e.Load(enginetest.Schema("\n\n"+enginetest.Ledger, properties)), "s.paid").Example
	if example == nil {
		t.Fatal("it was not cached")
	}
	got := []int{example.Outcome.Failure.Span.Line(), example.Steps[1].Outcome.Failure.Span.Line()}
	if !slices.Equal(got, []int{11, 11}) {
		t.Errorf("the failure is on lines %v", got)
	}
}

func TestAnUncheckedScriptKeepsInvariantsFromBeingValid(t *testing.T) {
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
		"broken":        {strings.Replace(schema, "@c", "", 1), "", prover.Unknown},
		"no script":     {schema + "  THIRD: { script: [] }\n", "", prover.Unknown},
		"contradictory": {schema, "for OTHER { assume false }", prover.Unknown},
	} {
		if got := enginetest.Verdict(t, enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(test.schema, properties+test.more)), "MOVE.nor").Status(); got != test.want {
			t.Errorf("%s: %s, want %s", name, got, test.want)
		}
	}
}
