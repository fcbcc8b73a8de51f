package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

const orders = `chart:
  world: {}
  shop: {}
  orders:
    $order:
      .metadata:
        state: {default: "new"}
transactions:
  HOLD:
    script: |
      vars { account $order monetary $amount }
      send $amount (source = @world destination = @orders:$order)
  TAKE:
    script: |
      vars { account $order number $n }
      send [COIN $n] (source = @orders:$order destination = @shop)
      set_account_meta(@orders:$order, "state", "taken")
  TICK:
    script: |
      send [COIN 1] (source = @world destination = @shop)
`

func provedOrders(t *testing.T, properties string) []engine.Verdict {
	t.Helper()
	report := enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(orders, properties)).Report()
	if source.HasErrors(report.Problems) || len(report.Verdicts) == 0 {
		t.Fatal(source.Errors(report.Problems))
	}
	return report.Verdicts
}

// A property's name starts with its verdict, and ends with the steps of its example, if it lists any.
func TestScenarioVerdicts(t *testing.T) {
	for _, v := range provedOrders(t, `runtime interpreter
assume plain_ids
for HOLD {
  prop false_unchanged: meta_after(@orders:$order, "state") == meta(@orders:$order, "state")
  prop valid_old: before(@orders:$order) != 0 => meta_after(@orders:$order, "state") == meta(@orders:$order, "state")
}
for TAKE { assume $n <= 5 }
for HOLD, TAKE { prop valid_own: forall a in @orders:*: a != @orders:$order => delta(a) == 0 }
scenario zero from empty {
  run TAKE
  prop valid_none: $n > 0 => fails(missing_funds)
  prop valid_total: sum(a in accounts: before(a)) == 0
}
scenario some { run TAKE  prop false_none: $n > 0 => fails }
scenario chosen {
  vars { monetary $a  monetary $b }
  run HOLD as first with $amount = if $a > 0 then $b else [COIN 1]
  run TAKE as second
  prop valid_asset: asset(first.$amount) == (if $a > 0 then asset($b) else COIN)
  prop valid_carried: first.meta_after(@orders:$order, "state") == second.meta(@orders:$order, "state")
  prop false_whole: first.meta_after(@orders:$order, "state") == meta_after(@orders:$order, "state")
}
scenario shared from empty {
  run HOLD
  run any of TAKE, TICK up to 3 times sharing $order
  prop valid_each_assumed: after(@shop, COIN) <= 15
  prop false_free__HOLD_TAKE_TAKE_TAKE: after(@shop, COIN) < 15
  prop false_short__HOLD_TAKE_TAKE: after(@shop, COIN) < 7
  prop false_none__HOLD: after(@shop, COIN) > 0 or fails
  prop valid_shared: forall a in @orders:*: a != @orders:$order => meta_after(a, "state") == meta(a, "state")
  find witness_skips__HOLD: success and after(@shop, COIN) == 0
}
scenario apart from empty {
  assume distinct_accounts
  run any of HOLD, TAKE up to 2 times
  prop false_same_order__HOLD_TAKE: after(@shop, COIN) == 0
  find impossible_without_funds: after(@shop, COIN) > 0 and sent(@world, COIN) == 0
}
scenario twice {
  run any of TICK up to 2 times
  run TAKE
  run any of TICK up to 1 times
  prop valid_most: sent(@world) <= 3
  prop false_all__TICK_TICK_TAKE_TICK: sent(@world) < 3
}`) {
		name, steps, listed := strings.Cut(v.Property.Name, "__")
		want, _, _ := strings.Cut(strings.Replace(name, "false", "counterexample", 1), "_")
		if v.Label() != want || len(v.Warnings) > 0 {
			t.Errorf("%s is %s %s %v", v.Name, v.Label(), v.Reason, v.Warnings)
			continue
		}
		var ran []string
		for i := 0; listed && i < len(v.Example.Steps); i++ {
			ran = append(ran, v.Example.Steps[i].Label)
		}
		if got := strings.Join(ran, "_"); got != steps {
			t.Errorf("%s runs %s", v.Name, got)
		}
	}
}

func TestRunAnyIsValidJustWhenEachSequenceIs(t *testing.T) {
	var claims string
	for i, claim := range []string{
		"success", "not fails(missing_funds)", "not fails(asset_mismatch)", "fails => fails(missing_funds) or fails(negative_amount)",
		"delta(@shop, COIN) <= 1", "delta(@shop, COIN) <= 2 or sent(@orders:$order, COIN) > 0", "in_chart", "delta(@shop, COIN) >= 1",
		"sent(@orders:$order, COIN) > 0 => sent(@world, COIN) <= 2", "sent(@orders:$order, COIN) > 0 => sent(@world, COIN) <= 1",
		`sent(@orders:$order, COIN) > 0 => meta_after(@orders:$order, "state") == "taken"`,
	} {
		claims += fmt.Sprintf("prop p%d: %s\n", i, claim)
	}
	file := "assume plain_ids\nscenario all { run TICK run any of TAKE, TICK up to 2 times sharing $order\n" + claims + "}\n"
	const one, two = "run TAKE with $n = $a ", "run TAKE with $n = $b "
	for i, runs := range []string{"", one, "run TICK ", one + two, one + "run TICK ", "run TICK " + two, "run TICK run TICK "} {
		file += fmt.Sprintf("scenario s%d { vars { account $order number $a number $b } run TICK %s\n%s}\n", i, runs, claims)
	}
	whole, broken := map[string]prover.Status{}, map[string]bool{}
	for _, v := range provedOrders(t, file) {
		if v.Unit.Name == "all" {
			whole[v.Property.Name] = v.Status()
		} else if v.Status() != prover.Valid {
			broken[v.Property.Name] = true
		}
	}
	for name, status := range whole {
		if want := map[bool]prover.Status{false: prover.Valid, true: prover.Counterexample}[broken[name]]; status != want {
			t.Errorf("%s is %s, and %s sequence by sequence", name, status, want)
		}
	}
	if len(broken) < 3 || len(broken) > len(whole)-3 {
		t.Errorf("%d of %d claims are false", len(broken), len(whole))
	}
}
