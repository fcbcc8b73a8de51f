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
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/dialect"
	"github.com/numprove/numprove/source"
)

// busyScript is long enough for summaries, and short enough for the exact question.
func busyScript(random *rand.Rand) string {
	one := func(choices ...string) string { return oneOf(random, choices...) }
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

// shortcut is a family of scripts and claims that one shortcut is for. In a claim, K stands for a small change that may make it false.
type shortcut struct {
	script func(*rand.Rand) string
	// assumed shapes the model. The exact question has it as a premise, which does not.
	assumed string
	claims  []string
	fired   func(*search.Session, kernel.Proof) bool
}

func by(methods ...kernel.Method) func(*search.Session, kernel.Proof) bool {
	return func(_ *search.Session, proof kernel.Proof) bool { return slices.Contains(methods, proof.By()) }
}

func oneOf(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func walletScript(random *rand.Rand) string {
	account := func() string {
		return oneOf(random, "@users:$id:main", "@users:$id:holds:$hold", "@users:$other:main", "@users:$other", "@bank:$other", "@fees")
	}
	text := "vars { account $id account $other string $hold monetary $m monetary $fee }\n"
	for range 1 + random.IntN(2) {
		text += fmt.Sprintf("send %s (source = %s%s destination = %s)\n", oneOf(random, "$m", "$fee"), account(),
			oneOf(random, "", "", "", " allowing unbounded overdraft"), oneOf(random, account(), "{ 3% to @fees remaining to "+account()+" }"))
	}
	return text
}

func kept(invariant string) string {
	return "(" + strings.ReplaceAll(invariant, "balance", "before") + ") => (" + strings.ReplaceAll(invariant, "balance", "after") + ")"
}

func eachHas(amount string) string {
	claim := "$n > 0"
	for i := range 5 {
		claim += fmt.Sprintf(" and before($a%d) >= %s", i, amount)
	}
	return claim + " => success"
}

const plainIDs = `$id matches "[a-z]+" and $other in @* and $hold matches "[a-z0-9]+"`

var shortcuts = map[string]shortcut{
	"lean": {walletScript, "true", []string{
		kept("forall a in @users:**, x in assets: balance(a, x) >= K"),
		kept("forall x in assets: sum(a in @users:**: balance(a, x)) + balance(@fees, x) == K - sum(a in @bank:**: balance(a, x))"),
	}, by(kernel.ByLean)},
	"signs": {walletScript, "true", []string{
		"(forall a in @users:**, x in assets: before(a, x) >= K) and success => (forall x in assets: sum(a in @users:**: after(a, x)) >= 0)",
	}, by(kernel.BySigns)},
	"narrowed names": {walletScript, plainIDs, []string{
		kept("forall a in @users:*:holds:*, x in assets: balance(a, x) >= K"),
		"sum(a in @users:*: delta(a, asset($m))) <= delta(@users:$other, asset($m)) + K",
		"delta(@users:$id:holds:$hold, asset($m)) <= sum(a in @users:*:holds:*: delta(a, asset($m))) + K",
	}, func(s *search.Session, _ kernel.Proof) bool { return len(s.Narrowed) == 3 }},
	"pinned assets": {walletScript, "asset($m) == USD and asset($fee) == EUR", []string{
		"success => received(@fees, USD) <= 2 * max($m, 0) + K", "received(@fees, EUR) <= K",
	}, func(s *search.Session, _ kernel.Proof) bool { return len(s.Pins) == 2 }},
	"bounded shares": {func(random *rand.Rand) string {
		return "vars { portion $p portion $q number $n }\n" + strings.Repeat(fmt.Sprintf("send [USD $n] (source = @world destination = { %s to @fees remaining to @shop })\n",
			oneOf(random, "$p", "$p", "$q")), 1+random.IntN(2))
	}, "true", []string{"$p <= 5% and success => 10 * received(@fees) <= $n + 19 + 9 * K", "$p >= 50% and success => 2 * received(@fees) >= $n + K"}, by(kernel.ByBounds)},
	// Splitting on which accounts are the same would take more than the budget.
	"any aliasing": {func(random *rand.Rand) string {
		text := "vars { account $a0 account $a1 account $a2 account $a3 account $a4 number $n }\n"
		for i := range 10 {
			text += fmt.Sprintf("send [USD $n] (source = $a%d destination = $a%d)\n", i%5, random.IntN(5))
		}
		return text
	}, "true", []string{
		eachHas("10 * $n + K"), eachHas("2 * $n + K"),
	}, by(kernel.ByCases, kernel.ByTotals)},
}

func TestEachShortcutAgreesWithTheExactQuestion(t *testing.T) {
	fast := &kernel.Solver{Pool: solvertest.Pool(t), Timeout: 4 * time.Second}
	exact := &kernel.Solver{Pool: fast.Pool, Timeout: fast.Timeout, ExactOnly: true}
	for name, each := range shortcuts {
		random, fired, refuted := seeded.Random(8), 0, 0
		for i := 0; i < seeded.Times(4) || i < 40 && min(fired, refuted) == 0; i++ {
			text := each.script(random)
			shaped, plain := provertest.Open(t, fast, text, "assume "+each.assumed), provertest.Open(t, exact, text, "")
			for _, claim := range each.claims {
				claim = strings.ReplaceAll(claim, "K", fmt.Sprintf("(%d)", random.IntN(3)-1))
				proof := shaped.Pose(t.Context(), kernel.Goal{False: []*props.Expr{shaped.Spec.Read(claim)}}).Shortcut(t.Context(), fast)
				ctx, cancel := exact.Briefly(t.Context())
				answer := plain.Search(ctx, kernel.Goal{False: []*props.Expr{plain.Spec.Read(each.assumed + " => (" + claim + ")")}})
				cancel()
				switch found := shaped.Search(t.Context(), kernel.Goal{False: []*props.Expr{shaped.Spec.Read(claim)}}); {
				case answer.IsFault() || found.IsFault():
					t.Fatalf("%s%s\n%s\n%s", answer.Reason, found.Reason, text, claim)
				case answer.Trial != nil && proof.Holds():
					t.Fatalf("proved by %s, but false on %+v\n%s\n%s", proof.By(), answer.Trial.Input, text, claim)
				case answer.Trial != nil:
					refuted++
				case answer.None() && proof.Holds() && each.fired(shaped, proof):
					fired++
				}
			}
		}
		if t.Log(name, fired, refuted); fired == 0 || refuted == 0 {
			t.Errorf("%s closed %d proofs that the exact question confirms, and %d claims were false", name, fired, refuted)
		}
	}
}

// The model covers only what the assumptions leave, so the sampled runs must lie there, or nothing would check it.
func TestSamplesLieWithinAShapedModel(t *testing.T) {
	const text = "vars { account $a account $b string $s monetary $m } send $m (source = $b destination = $a) set_tx_meta(\"k\", $s)"
	for _, assumed := range []string{
		"$a in @users:*", "$a in @users:** and $b in @users:*:main", `$s matches "[0-9]+"`, "asset($m) == GBP/2", `$a in @x:* and $a matches "x:[0-9]+"`,
	} {
		session := provertest.Open(t, provertest.Prover(solvertest.Pool(t)), text, "assume "+assumed)
		for trial := range session.Samples(t.Context()) {
			if len(session.Narrowed)+len(session.Pins) == 0 || !session.Admits()(trial) {
				t.Fatalf("%s: %v", assumed, trial.Input.Variables)
			}
		}
	}
}
