package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/prover"
)

func ledgerOf(scripts ...string) string {
	text := "transactions:\n"
	for _, each := range scripts {
		name, script, _ := strings.Cut(each, ": ")
		text += "  " + name + ": { runtime: experimental-interpreter, script: '" + script + "' }\n"
	}
	return text
}

func TestInferredHelpersCloseOnlyWhatIsTrue(t *testing.T) {
	const lend = "LEND: vars { account $who monetary $m } send $m (source = @loans:$who:owed allowing unbounded overdraft destination = @loans:$who:memo)"
	const properties = "assume plain_ids invariant is_debt: forall a in @loans:*:owed: balance(a, USD/2) <= 0"
	e := enginetest.Start(t, engine.Options{})
	for memo, want := range map[string]prover.Status{"$who": prover.Valid, "$other": prover.Counterexample} {
		forgive := "FORGIVE: vars { account $who account $other monetary $m } send $m (source = @loans:" + memo + ":memo destination = @loans:$who:owed)"
		v := enginetest.Verdict(t, enginetest.Proved(t, e, enginetest.Schema(ledgerOf(lend, forgive), properties)), "FORGIVE.is_debt")
		if v.Status() != want || (len(v.Inferred) == 1) != (want == prover.Valid) {
			t.Errorf("from the memo of %s it is %s, by %q", memo, v.Status(), v.Inferred)
		}
	}
}

func TestAnInvariantThatLeavesScriptsOutHelpsOnlyItsLike(t *testing.T) {
	ledger := ledgerOf("FILL: send [USD 1] (source = @world destination = @source)",
		"PASS: send [USD *] (source = @source destination = @sink) send [USD 1] (source = @world destination = @tick)")
	c := enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(ledger, `
		invariant source_empty except FILL: balance(@source, USD) == 0
		invariant sink_empty_without except FILL: balance(@sink, USD) == 0
		invariant sink_empty: balance(@sink, USD) == 0
		for PASS { prop idle: source_empty => received(@sink, USD) == 0 }`))
	var got []string
	for _, v := range c.Report().Verdicts {
		if v.Script != "" {
			got = append(got, strings.Join(append([]string{v.Name, string(v.Status())}, v.Unproved...), " "))
		}
	}
	const want = "PASS.idle valid source_empty, PASS.source_empty valid, PASS.sink_empty_without valid, FILL.sink_empty valid, PASS.sink_empty counterexample"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestInferredHelpersLeaveTheSameScriptsOut(t *testing.T) {
	ledger := ledgerOf("IN: send [USD 5] (source = @bank allowing unbounded overdraft destination = @pool)",
		"BACK: send [USD 5] (source = @pool destination = @bank)", "GIFT: send [USD 5] (source = @world destination = @pool)")
	e := enginetest.Start(t, engine.Options{})
	for _, other := range []string{"", "invariant whole: balance(@pool, USD) >= 0"} {
		properties := "invariant owes except GIFT: balance(@bank, USD) <= 0\n" + other
		v := enginetest.Verdict(t, enginetest.Proved(t, e, enginetest.Schema(ledger, properties)), "BACK.owes")
		pasted := enginetest.Proved(t, e, enginetest.Schema(ledger, properties+"\n"+strings.Join(v.Inferred, "\n"))).Report()
		if v.Status() != prover.Valid || v.Inferred == nil || pasted.Grade() != engine.Passed {
			t.Errorf("%s, by %q", v.Status(), v.Inferred)
		}
	}
}

// No seeded call of FUND succeeds, and the question with all the helpers is too large to ask.
func TestABrokenMirrorAmongManyInvariantsHasItsHistory(t *testing.T) {
	const vars, stages = "vars { account $id account $leg number $n } ", 24
	scripts := []string{
		"FUND: " + vars + "send [USD $n - 77777] (source = @bank:$id allowing unbounded overdraft destination = @s0:$id:$leg)",
		"LEAK: vars { account $id account $leg monetary $a monetary $b monetary $c } send $a (source = @s0:$id:$leg destination = @lost) " +
			"send $b (source = @s0:$id:$leg destination = @s1:$id:$leg) send $c (source = @s0:$id:$leg destination = @s2:$id:$leg)",
	}
	mirror, signs := "sum(a in @bank:*: balance(a, x))", ""
	for i := range stages {
		scripts = append(scripts, fmt.Sprintf("MOVE%d: %ssend [USD $n] (source = @s%[1]d:$id:$leg destination = @s%[3]d:$id:$leg)", i, vars, (i+1)%stages))
		mirror += fmt.Sprintf(" + sum(a in @s%d:*:*: balance(a, x))", i)
		signs += fmt.Sprintf("invariant s%d: forall a in @s%[1]d:*:*, x in assets: balance(a, x) >= 0\n", i)
	}
	properties := "assume plain_ids\n" + signs + "invariant mirror: forall x in assets: " + mirror + " == 0"
	e := enginetest.Start(t, engine.Options{Timeout: time.Minute})
	v := enginetest.Verdict(t, enginetest.Proved(t, e, enginetest.Schema(ledgerOf(scripts...), properties)), "LEAK.mirror")
	if v.Example == nil || len(v.Example.Steps) != 2 || v.Example.Steps[0].Script != "FUND" {
		t.Errorf("it is %s, with no history from FUND: %s", v.Status(), v.Reason)
	}
}
