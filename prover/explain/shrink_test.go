package explain_test

import (
	"testing"

	"github.com/numprove/numprove/prover/explain"
)

func TestAChargeIsAWholeWordOfAName(t *testing.T) {
	for name, want := range map[string]bool{
		"fee": true, "fees_due": true, "fee2": true, "fx_spread": true, "markup": true, "surcharges": true, "tips": true, "interest_due": true, "discount": true,
		"amount": false, "coffee": false, "private": false, "reserved": false,
	} {
		if explain.IsCharge(name) != want {
			t.Errorf("IsCharge(%q) is not %t", name, want)
		}
	}
}
