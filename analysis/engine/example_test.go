package engine_test

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/enginetest"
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
