package repair_test

import (
	"slices"
	"testing"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/repair"
)

func TestConditions(t *testing.T) {
	const transfer = "vars { account $from  account $to  monetary $amount } send $amount (source = $from destination = $to)"
	const fee = "vars { monetary $amount } send $amount (source = @world destination = { 3% to @fees  remaining to @shop })"
	const wallets = "vars { string $a  string $b } send [USD 5] (source = @users:$a destination = @users:$b)"
	p := provertest.Prover(solvertest.Pool(t))
	for _, each := range []struct{ script, formula, want string }{
		{transfer, "success => delta($from) == -$amount", "$from != $to"},
		{transfer, "received($to) == $amount", "success"},
		{transfer, "before($from) >= $amount => success", "$amount >= 0"},
		{transfer, "success", "$amount >= 0 and before($from) >= $amount"},
		{transfer, "after($from) >= 0", "$from != @world and before($from) >= 0"},
		{fee, "received(@fees) <= 30", "$amount <= 1000"},
		{wallets, "success => delta(@users:$a) == -5", "$a != $b"},
		// Only runs that move nothing satisfy these.
		{transfer, "received($to) == 0", ""},
		{fee, "received(@fees) + received(@shop) < 1", ""},
	} {
		session := provertest.Open(t, p, each.script, "prop p: "+each.formula)
		got := props.Texts(repair.Conditions(t.Context(), session, session.Spec.Properties[0]))
		if append(slices.Clone(got), "")[0] != each.want {
			t.Errorf("%s: got %q, want %q first", each.formula, got, each.want)
		}
	}
}
