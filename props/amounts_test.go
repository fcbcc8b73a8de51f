package props

import (
	"strings"
	"testing"
)

func TestAmountsPrintAsWritten(t *testing.T) {
	for _, text := range []string{
		"$amount == [USD/2 5]",
		"not $amount > [USD/2 5]",
		"($amount != [USD/2 5]) == success",
		"success or $amount <= min($n, [USD/2 5]) and distinct($amount, [USD/2 5])",
	} {
		formula := mustLoad(t, "prop p: "+text, payout()).Properties[0].Formula
		equal(t, text, Contains(formula, func(e *Expr) bool { return e.Op == AssetOf }), true)
		equal(t, text, formula.String(), text)
	}
}

func TestTooManyAmounts(t *testing.T) {
	sum := "prop p: $amount == $n" + strings.Repeat(" + [USD/2 1] + $amount", 4*MaxAmounts)
	mustLoad(t, sum, payout())
	branches := strings.Repeat("if success then [USD/2 1] else ", MaxAmounts)
	_, diagnostics := load("prop p: $amount == "+branches+"0", payout())
	if len(diagnostics) != 1 || diagnostics[0].Code != CodeLimit {
		t.Errorf("got %.200s", render(diagnostics))
	}
}
