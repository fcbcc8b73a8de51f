package engine_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/replay"
)

const withFee = `vars { monetary $amount monetary $fee }
send $amount (source = @world destination = @shop)
send $fee (source = @world destination = @fees)`

func TestAFeeIsSmallUnlessTheFaultNeedsMore(t *testing.T) {
	e := enginetest.Start(t, engine.Options{})
	for formula, want := range map[string]string{
		"received(@fees, asset($fee)) == 0": "USD/2 10",
		"$amount <= 0 or $fee < $amount":    "USD/2 100",
	} {
		v := enginetest.Verdict(t, enginetest.Proved(t, e, enginetest.Subject("x", withFee, "prop p: "+formula)), "p")
		if got := v.Example.Input.Variables; got["fee"] != want || got["amount"] != "USD/2 100" {
			t.Errorf("%s: %v", formula, got)
		}
	}
}

func TestAnExampleHasOneAssetIfThatWillDo(t *testing.T) {
	subject := enginetest.Subject("x", withFee, "prop p: asset($amount) != JPY or $fee != 77")
	v := enginetest.Verdict(t, enginetest.Proved(t, enginetest.Start(t, engine.Options{}), subject), "p")
	if got := v.Example.Input.Variables; !strings.HasPrefix(got["fee"], "JPY ") {
		t.Error(got)
	}
}

func TestIDsFitTheChartUnlessTheFaultNeedsOthers(t *testing.T) {
	schema := "chart: { bank: {}, members: { $id: { .pattern: '^m[0-9]{3}$' } } }\n" +
		ledgerOf("LOAD: vars { string $id monetary $sum } send $sum (source = @bank allowing unbounded overdraft destination = @members:$id)")
	c := enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(schema, `
		prop small: success => $sum < 50
		prop charted: success => in_chart
		scenario twice { run LOAD as one run LOAD as two prop small: success => $sum < 50 }
		invariant idle: balance(@bank, USD/2) == 0`))
	for name, want := range map[string]bool{"LOAD.small": true, "twice.small": true, "LOAD.idle": true, "LOAD.charted": false} {
		paid := enginetest.Verdict(t, c, name).Example.Outcome.Postings[0].Destination
		if regexp.MustCompile(`^members:m[0-9]{3}$`).MatchString(paid) != want {
			t.Errorf("%s pays @%s", name, paid)
		}
	}
}

func TestAnExampleHasNoScopeUnlessTheFaultNeedsOne(t *testing.T) {
	// Each solver leaves other names for us to make up, and none may be one that the property has.
	for _, solver := range solvertest.Names() {
		e := enginetest.Start(t, engine.Options{Solver: solver})
		for formula, want := range map[string]bool{
			"before(@users:a) == 0 or sum(a in @users:*: before(a)) == before(@users:a)": false,
			"sum(a in @shop: before(a)) == before(@shop)":                                true,
		} {
			subject := enginetest.Subject("x", "vars { account $from monetary $m } send $m (source = $from destination = @shop)", "prop p: "+formula)
			changes := enginetest.Verdict(t, enginetest.Proved(t, e, subject), "p").Example.Changes
			if slices.ContainsFunc(changes, func(c replay.Change) bool { return c.Account.Scope != "" }) != want {
				t.Errorf("%s, on %s: %v", formula, solver, changes)
			}
		}
	}
}

// startOf gives an account's balance before a counterexample.
func startOf(t *testing.T, c *engine.Check, name, account string) string {
	t.Helper()
	v := enginetest.Verdict(t, c, name)
	if v.Status() != prover.Counterexample {
		t.Fatalf("%s is %s", name, v.Status())
	}
	return fmt.Sprint(v.Example.Input.Lookup()(replay.Holding{Account: replay.Account{Name: account}, Asset: replay.Asset{Name: "USD"}}))
}

const (
	deposit  = "IN: vars { number $n } send [USD $n] (source = @bank allowing unbounded overdraft destination = @pool)"
	withdraw = "OUT: vars { number $n } send [USD $n] (source = @pool destination = @bank)"
)

func TestAnExampleStartsWithTheSignsThatTheLedgerKeeps(t *testing.T) {
	const properties = "for OUT { prop fresh: success => before(@bank) == 0  prop owed: success => before(@bank) <= 0 }"
	e := enginetest.Start(t, engine.Options{})
	// One engine sees both, so the example must follow an edit of another script.
	for _, each := range []struct{ other, want string }{
		{deposit, "-100"}, {"IN: send [USD 5] (source = @world destination = @pool)", "100"}, {deposit, "-100"},
	} {
		subject := enginetest.Schema(ledgerOf(withdraw, each.other), properties)
		c := enginetest.Proved(t, e, subject)
		if fresh, owed := startOf(t, c, "OUT.fresh", "bank"), startOf(t, c, "OUT.owed", "bank"); fresh != each.want || owed != "100" {
			t.Errorf("beside %s, @bank starts at %s and at %s", each.other, fresh, owed)
		}
		if again := e.Load(subject); !again.Report().Done || startOf(t, again, "OUT.fresh", "bank") != each.want {
			t.Errorf("beside %s, the example is not cached", each.other)
		}
	}
}

func TestAnExampleStartsAsOnlyProvedInvariantsAllow(t *testing.T) {
	e := enginetest.Start(t, engine.Options{})
	for invariant, want := range map[string]string{
		"balance(@pool, USD) == -balance(@bank, USD)":              "-100",
		"sum(a in @pool: balance(a, USD)) == -balance(@bank, USD)": "-100",
		"balance(@pool, USD) == -2 * balance(@bank, USD)":          "0",
	} {
		c := enginetest.Proved(t, e, enginetest.Schema(ledgerOf(deposit, withdraw), "invariant mirror: "+invariant+"\nfor OUT { prop idle: success => $n == 0 }"))
		if rows := enginetest.Verdict(t, c, "OUT.idle").Example.Input.Balances; len(rows) > 2 {
			t.Errorf("under %s, there are %d balances", invariant, len(rows))
		}
		if bank, pool := startOf(t, c, "OUT.idle", "bank"), startOf(t, c, "OUT.idle", "pool"); bank != want || pool != "100" {
			t.Errorf("under %s, @bank starts at %s and @pool at %s", invariant, bank, pool)
		}
	}
}
