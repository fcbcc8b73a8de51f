package prover_test

import (
	"maps"
	"testing"
	"time"

	"github.com/numprove/numprove/internal/generate"
	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

func leaveSameBalances(a, b replay.Outcome) bool {
	gaps := map[replay.Holding]num.Num{}
	for i, outcome := range []replay.Outcome{a, b} {
		for _, posting := range outcome.Postings {
			from, to := replay.Ends(posting)
			amount := num.FromInt(posting.Amount).Mul(num.Int(int64(1 - 2*i)))
			gaps[from] = gaps[from].Sub(amount)
			gaps[to] = gaps[to].Add(amount)
		}
	}
	maps.DeleteFunc(gaps, func(_ replay.Holding, gap num.Num) bool { return gap.Is(0) })
	return len(gaps) == 0
}

func TestVerdictsOnBalancesAgreeWithRuns(t *testing.T) {
	// It shows in the totals and the metadata, and in no balance.
	const detour = "send [USD 3] (source = @world destination = @detour)\n" +
		"send [USD 3] (source = @detour allowing unbounded overdraft destination = @world)\nset_tx_meta(\"detour\", 1)\n"
	random := seeded.Random(15)
	p := &kernel.Solver{Pool: solvertest.Pool(t), Timeout: time.Second / 4}
	counts := map[prover.Status]int{}
	for i := range scripts {
		text := generate.Script(random, generate.Options{NoMistakes: true}) + "set_tx_meta(\"done\", 1)\n"
		changed := edited(random, text)
		if i%2 == 0 {
			changed += detour
		}
		if program, _ := provertest.Load(source.NewFile("new.num", changed)); program == nil || changed == text {
			continue
		}
		a, b := provertest.Open(t, p, text, ""), provertest.Open(t, p, changed, "")
		result, err := prover.Compare(t.Context(), p, [2]*program.Program{a.Program, b.Program}, [2]*props.Spec{a.Spec, b.Spec}, prover.Likeness{Balances: true})
		if counts[result.Status()]++; err != nil || result.Status() == prover.ToolBug {
			t.Fatalf("%v %s\n%s\n---\n%s", err, result.Reason, text, changed)
		} else if example := result.Example; example != nil && leaveSameBalances(example.Steps[0].Outcome, example.Steps[1].Outcome) {
			t.Fatalf("called different on %+v\n%s\n---\n%s", example, text, changed)
		}
		for i := 0; i < 100 && result.Status() == prover.Valid; i++ {
			if input := generate.Input(random, a.Program.Script); !leaveSameBalances(a.Run(input).Outcomes[0], b.Run(input).Outcomes[0]) {
				t.Fatalf("called equal, but they differ on %+v\n%s\n---\n%s", input, text, changed)
			}
		}
	}
	t.Log(counts)
	if counts[prover.Valid] < scripts/20 || counts[prover.Counterexample] < scripts/20 {
		t.Errorf("too few verdicts to mean anything: %v", counts)
	}
}
