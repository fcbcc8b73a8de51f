package history_test

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/history"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/replay"
)

type noMemory struct{}

func (noMemory) Recall(kernel.Key) (prover.Result, bool) { return prover.Result{}, false }
func (noMemory) Remember(kernel.Key, prover.Result)      {}

func TestAStateFollowsItsOutcomes(t *testing.T) {
	random := seeded.Random(1)
	account := func() string { return fmt.Sprint("a", random.IntN(4)) }
	var state history.State
	var want replay.Input
	for i := range seeded.Times(100) {
		outcome := replay.Outcome{
			Postings: []replay.Posting{
				{Source: account(), Destination: account(), Asset: "USD", Amount: big.NewInt(random.Int64N(9))},
			},
			AccountMeta: numscript.SetAccountsMetadata{{Account: account(), Key: "k", Value: fmt.Sprint(i)}},
		}
		state.Apply(outcome)
		want = want.After(outcome)
		for h, balance := range want.Index() {
			meta, _ := state.Input().Meta(h.Account, "k")
			wantMeta, _ := want.Meta(h.Account, "k")
			if state.Balance(h).Cmp(balance) != 0 || meta != wantMeta || !state.Input().HasUsed(h.Account.Name) {
				t.Fatalf("after %d outcomes, got %+v, want %+v", i+1, state.Input(), want)
			}
		}
	}
	if rows := state.Input(); len(rows.Balances)+len(rows.Metadata)+len(rows.Used) > 3*4 {
		t.Errorf("it grows with the events: %+v", rows)
	}
}

func TestHistories(t *testing.T) {
	const fund = "vars { account $who monetary $m } send $m (source = @world destination = @users:$who)"
	const pay = "vars { account $id monetary $m } send $m (source = @users:$id destination = @shop)"
	for name, each := range map[string]struct {
		// Each script is its name, its text and its properties. The last is that of the last call.
		scripts    [][3]string
		goal, want string
		isGuessed  bool
	}{
		"plain values": {
			[][3]string{{"pay.ts#fund", fund}, {"pay.ts#execute", pay}},
			"delta(@shop) > 0", "pay.ts#fund map[m:USD/2 100 who:id1]; pay.ts#execute map[id:id1 m:USD/2 100]", true,
		},
		"the solver's values are rounded": {
			[][3]string{{"FUND", fund}, {"PAY", pay}},
			"success and $m == 4321", "FUND map[m:USD/2 10000 who:id1]; PAY map[id:id1 m:USD/2 4321]", false,
		},
		"assumptions make a call repeat": {
			[][3]string{{"FUND", fund, "assume $m == 7"}, {"PAY", pay}},
			"success and $m == 14",
			"FUND map[m:USD/2 7 who:id1]; FUND map[m:USD/2 7 who:id1]; PAY map[id:id1 m:USD/2 14]", false,
		},
		"scripts on other runtimes": {
			[][3]string{
				{"FUND", "send [USD 100] (\nsource = @world\ndestination = @users:a\n)\n", "runtime machine"},
				{"PAY", pay, "runtime interpreter"},
			},
			"delta(@shop) > 0", "FUND map[]; PAY map[id:a m:USD 100]", true,
		},
		"none": {[][3]string{{"PAY", pay}}, "delta(@shop) > 0", "", false},
	} {
		solver := provertest.Prover(solvertest.Pool(t))
		var scripts []history.Script
		for _, s := range each.scripts {
			scripts = append(scripts, history.Script{Name: s[0], Session: provertest.Open(t, solver, s[1], s[2])})
		}
		last := len(scripts) - 1
		question := history.Question{Script: last, Ordinary: true, Goal: func(call history.Turn) kernel.Goal {
			return kernel.Where(call.Of(scripts[last].Spec.Read(each.goal))...)
		}}
		ledger := history.NewLedger(scripts, noMemory{})
		found := ledger.Guess(t.Context(), question)
		solved, doubt := ledger.Solve(t.Context(), question)
		if (found != nil) != each.isGuessed || (solved == nil) != (each.want == "") ||
			(solved == nil) != (doubt.Cause != "") {
			t.Errorf("%s: guessed %v, solved %v, with the doubt %+v", name, found, solved, doubt)
		}
		var calls []string
		if found = cmp.Or(found, solved); found != nil {
			for _, event := range found.Events {
				calls = append(calls, fmt.Sprint(scripts[event.Script].Name, " ", event.Variables))
			}
		}
		if got := strings.Join(calls, "; "); got != each.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
