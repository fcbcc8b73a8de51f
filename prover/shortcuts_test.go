package prover_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/dialect"
	"github.com/numprove/numprove/source"
)

// busyScript is long enough for summaries, and short enough for the exact question.
func busyScript(random *rand.Rand) string {
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	account := func() string { return fmt.Sprint("@a", random.IntN(6)) }
	text := "vars { number $n  portion $p }\n"
	for range 2 + random.IntN(14) {
		text += fmt.Sprintf("send [USD %s] (source = { %s max [USD %d] from %s %s%s } destination = { %s to %s remaining %s })\n",
			one("$n", "100", "70"), account(), random.IntN(50), account(), account(), one("", "", "", " allowing overdraft up to [USD 9]"),
			one("10%", "1/3", "1/2"), account(), one("to "+account(), "to "+account(), "kept"))
		if random.IntN(8) == 0 {
			text += "save [USD 5] from " + account() + "\n"
		}
	}
	return text + "send [USD $n] (source = @world destination = { " + one("$p", "3%") + ` to @fee remaining to @out })
		send [USD *] (source = max [USD 40] from { @a0 @a1 } destination = @last)
		send [EUR 1] (source = @world destination = @e)
		send [GBP 1] (source = @world destination = @g)`
}

// forTheMachine respells a busy script so that every runtime takes it.
func forTheMachine(text string) string {
	text = strings.NewReplacer("number $n", "monetary $n", "[USD $n]", "$n").Replace(text)
	text = regexp.MustCompile(`\{ (@a\d) max (.*) from (@a\d) @a\d`).ReplaceAllString(text, "{ $1 max $2 from $3 @z")
	tree, _ := script.Parse(source.NewFile("test.num", text))
	return tree.File.Apply([]source.Edit{*dialect.Machine(tree).Layout}).Text
}

// nearlyTrue are claims that a small change makes false. A stands for an account and K for such a change.
var nearlyTrue = []string{
	"before(A, USD) >= 0 => after(A, USD) >= K",
	"before(A, USD) >= 0 => after(A, USD) >= K - 9",
	"success => received(@last, USD) <= 40 + K",
	"success => received(@fee, USD) <= $n + K",
	"success => received(@fee, USD) + received(@out, USD) <= $n + K",
	"success => sent(A, USD) <= 5 * max($n, 100) + 40 - 400 * K",
	"(forall a in accounts, x in assets: before(a, x) >= 0) => after(A, USD) >= K - 9",
}

// No sampled run is asked, so each shortcut meets false claims too.
func TestShortcutsAgreeWithTheExactQuestion(t *testing.T) {
	random, fired := seeded.Random(7), map[kernel.Method]int{}
	fast := &kernel.Solver{Pool: solvertest.Pool(t), Timeout: 2 * time.Second}
	exact := &kernel.Solver{Pool: fast.Pool, Timeout: fast.Timeout, ExactOnly: true}
	refuted := 0
	idle := func() []kernel.Method {
		all := []kernel.Method{kernel.ByFolding, kernel.ByTotals, kernel.ByCases, kernel.ByBounds, kernel.ByLean}
		return slices.DeleteFunc(all, func(method kernel.Method) bool { return fired[method] > 0 })
	}
	for i := 0; i < seeded.Times(12) || i < 100 && len(idle()) > 0; i++ {
		text, properties := busyScript(random), ""
		if i%3 == 0 {
			text, properties = forTheMachine(text), "runtime machine, interpreter, ledger3 assume asset($n) == USD"
		}
		session := provertest.Open(t, exact, text, properties)
		for _, claim := range nearlyTrue {
			claim = strings.NewReplacer("A", fmt.Sprint("@a", random.IntN(2)), "K", fmt.Sprint(random.IntN(3)-1)).Replace(claim)
			if random.IntN(3) == 0 {
				claim = "$p == 10% => (" + claim + ")"
			}
			goal := kernel.Goal{False: []*props.Expr{session.Spec.Read(claim)}, Direct: random.IntN(4) == 0}
			proof := session.Pose(t.Context(), goal).Shortcut(t.Context(), fast)
			ctx, cancel := exact.Briefly(t.Context())
			answer := session.Search(ctx, goal)
			cancel()
			switch {
			case answer.IsFault():
				t.Fatalf("%s\n%s\n%s", answer.Reason, text, claim)
			case answer.Trial != nil && proof.Holds():
				t.Fatalf("proved by %s, but false on %+v\n%s\n%s", proof.By(), answer.Trial.Input, text, claim)
			case answer.Trial != nil:
				refuted++
			case answer.None():
				fired[proof.By()]++
			}
		}
	}
	t.Log(refuted, fired)
	if len(idle()) > 0 || refuted == 0 {
		t.Errorf("%v closed no proof that the exact question confirms, and %d claims were false", idle(), refuted)
	}
}
