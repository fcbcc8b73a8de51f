package audit_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

// host remembers nothing, and does some number of jobs at a time.
type host struct{ jobs int }

func (host) Recall(kernel.Key) (prover.Result, bool) { return prover.Result{}, false }
func (host) Remember(kernel.Key, prover.Result)      {}
func (host) Settle(string, []invariant.Verdict)      {}

func (h host) Each(ctx context.Context, count int, job func(context.Context, int)) {
	var running sync.WaitGroup
	places := make(chan struct{}, h.jobs)
	for i := range count {
		places <- struct{}{}
		running.Go(func() { job(ctx, i); <-places })
	}
	running.Wait()
}

var variable = regexp.MustCompile(`(:?)(\$\w+)`)

// scriptOf takes "SEND; SEND", with each send as "AMOUNT, SOURCE, DESTINATION" and `!` for an unbounded overdraft.
func scriptOf(sends string) string {
	var vars []string
	for _, use := range variable.FindAllStringSubmatch(sends, -1) {
		declared := map[string]string{":": "account ", "": "monetary "}[use[1]] + use[2]
		if !slices.Contains(vars, declared) {
			vars = append(vars, declared)
		}
	}
	text := "vars { " + strings.Join(vars, " ") + " }\n"
	for send := range strings.SplitSeq(strings.ReplaceAll(sends, "!", " allowing unbounded overdraft"), "; ") {
		parts := strings.Split(send, ", ")
		text += "send " + parts[0] + " (source = " + parts[1] + " destination = " + parts[2] + ")\n"
	}
	return text
}

// ledgerOf makes a closed ledger of some scripts, each as "NAME: SENDS".
func ledgerOf(t *testing.T, solver *kernel.Solver, scripts []string) audit.Ledger {
	ledger := audit.Ledger{Closed: true, Taken: func(string) bool { return false }}
	ledger.Empty = search.Open(solver, props.NoScript(), kernel.EmptyLedger)
	for _, line := range scripts {
		name, sends, _ := strings.Cut(line, ": ")
		session := provertest.Open(t, solver, scriptOf(sends), "")
		ledger.Scripts = append(ledger.Scripts, invariant.Script{Name: name, Session: session})
	}
	return ledger
}

func run(t *testing.T, solver *kernel.Solver, scripts ...string) *audit.Result {
	return audit.Run(t.Context(), ledgerOf(t, solver, scripts), host{1})
}

func historyOf(f audit.Finding) (names []string) {
	for _, step := range f.Example.Steps {
		names = append(names, step.Script)
	}
	return names
}

func findingsOf(result *audit.Result, check string) []audit.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f audit.Finding) bool { return f.ID != check })
}

func TestAFindingHasEveryPartAndTheWorstSeverity(t *testing.T) {
	result := run(t, provertest.Prover(solvertest.Pool(t)),
		"LEND: $m, @loans:$id:owed!, @bank; $fee, @cards:$id:spent!, @bank",
		"REPAY: $fee, @bank!, @cards:$id:spent; $m, @bank!, @loans:$id:owed")
	found := findingsOf(result, "sign-flip")
	if len(found) != 1 || len(found[0].Parts) != 2 {
		t.Fatalf("got %+v", found)
	}
	parts := found[0].Parts
	for _, each := range []struct {
		finding  audit.Finding
		severity source.Severity
		at, says string
	}{
		{found[0], source.Warning, "@loans:$id:owed", "so `@cards:*:spent` and `@loans:*:owed` can"},
		{audit.Merge(parts[:1]), source.Information, "@cards:$id:spent", "so `@cards:*:spent` can"},
		{audit.Merge(parts[1:]), source.Warning, "@loans:$id:owed", "so `@loans:*:owed` can"},
	} {
		f := each.finding
		if f.Severity != each.severity || f.Span.Text() != each.at ||
			!strings.Contains(f.Message, each.says) || !f.Example.FromEmpty {
			t.Errorf("want %v at %s, got %v at %s: %s", each.severity, each.at, f.Severity, f.Span.Text(), f.Message)
		}
	}
}

func TestEachSuspicionIsShownRuledOutOrUndecided(t *testing.T) {
	lending := func(lent, repaid int) []string {
		return []string{
			fmt.Sprintf("LEND: [USD %d], @loans:$id:owed!, @out", lent),
			fmt.Sprintf("REPAY: [USD %d], @bank!, @loans:$id:owed", repaid),
		}
	}
	solver := provertest.Prover(solvertest.Pool(t))
	for name, each := range map[string]struct {
		scripts     []string
		check, want string
	}{
		"a call is repeated":           {lending(100, 30), "sign-flip", "LEND REPAY REPAY REPAY REPAY"},
		"the history is too long":      {lending(1000, 30), "sign-flip", "undecided"},
		"payments end at exactly zero": {lending(90, 30), "sign-flip", "ruled out"},
		"only the solver finds amounts": {
			[]string{"LEND: $m - [USD 7777777], @loans:$id:owed!, @out", lending(0, 30)[1]},
			"sign-flip", "LEND REPAY",
		},
		"ids have other names": {
			[]string{"LEND: $m, @loans:$who:1:owed!, @out", "REPAY: $m, @bank!, @loans:$id:$part:owed"},
			"sign-flip", "LEND REPAY",
		},
		"no other asset gets in": {
			[]string{"MINT: [USD 5], @bank!, @a:$id", "MOVE: $m, @a:$id, @b:$id", "CLOSE: [USD *], @b:$id, @out"},
			"stranded-asset", "ruled out",
		},
		"names share only their folder and language": {
			[]string{"src/fee.ts#charge: $m, @bank!, @shop", "src/order.ts#cancel: $m, @bank!, @shop"},
			"undo-repeats", "ruled out",
		},
		"names share a word": {
			[]string{"src/order.ts#pay: $m, @bank!, @shop", "src/order.ts#cancel: $m, @bank!, @shop"},
			"undo-repeats", "src/order.ts#cancel",
		},
		"the script can never commit": {
			[]string{"STUCK: [USD *], @a, @b; [USD 5], @b, @c; $m, @bank!, { max $fee to @a remaining to @c }"},
			"amount-clamped", "ruled out",
		},
		"a send is never funded, and the script commits": {
			[]string{"PAY: [USD *], @typo, @shop; [USD 5], @bank!, @shop"}, "never-funded", "PAY",
		},
	} {
		result, got := run(t, solver, each.scripts...), "ruled out"
		if found := findingsOf(result, each.check); len(found) > 0 {
			got = strings.Join(historyOf(found[0]), " ")
		}
		if slices.ContainsFunc(result.Questions, func(q audit.Question) bool { return q.Check == each.check }) {
			got = "undecided"
		}
		if got != each.want || result.Transient {
			t.Errorf("%s: got %s, want %s", name, got, each.want)
		}
	}
}

func TestATimeoutLeavesAQuestion(t *testing.T) {
	solver := &kernel.Solver{Pool: solvertest.Pool(t), Timeout: time.Nanosecond}
	result := run(t, solver, "LEND: $m, @loans:$id:owed!, @out", "REPAY: $m, @bank!, @loans:$id:owed")
	at := slices.IndexFunc(result.Questions, func(q audit.Question) bool { return q.Check == "sign-flip" })
	if at < 0 || !result.Transient {
		t.Fatalf("got %+v", result)
	}
	q := result.Questions[at]
	if q.Script != 1 || q.Span.Text() != "@loans:$id:owed" || !slices.Equal(q.Families, []string{"@loans:*:owed"}) {
		t.Errorf("got %+v", q)
	}
}

// summaryOf lists what an audit says of the scripts whose names start with T.
func summaryOf(ledger audit.Ledger, result *audit.Result) (lines []string) {
	for _, f := range result.Findings {
		for _, each := range append([]audit.Finding{f}, f.Parts...) {
			name := ledger.Scripts[each.Script].Name
			line := fmt.Sprint(name, " ", each.ID, each.Severity, each.Span.Start, each.Families, each.Message)
			lines = append(lines, line)
		}
	}
	for _, q := range result.Questions {
		if q.Script != audit.WholeLedger {
			name := ledger.Scripts[q.Script].Name
			lines = append(lines, fmt.Sprint(name, " undecided ", q.Check, q.Span.Start, q.Families))
		}
	}
	slices.Sort(lines)
	return slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "T") })
}

func TestFindingsDependOnTheScriptsAlone(t *testing.T) {
	random := seeded.Random(1)
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	accounts := []string{"@users:$u:main", "@users:$u:card:main", "@orders:$o:escrow", "@loans:$u:owed", "@fees"}
	send := func(amount string) string {
		from, to := pick(append(accounts, "@bank", "@bank")...), pick(accounts...)
		if from == "@bank" || strings.Contains(from, "owed") {
			from += "!"
		} else {
			amount = pick(amount, amount, "[USD *]")
		}
		return amount + ", " + from + ", " + pick(to, to, "{ max $fee to @revenue remaining to "+to+" }")
	}
	var unrelated []string
	for i := range 30 {
		unrelated = append(unrelated, fmt.Sprintf("A%d: [EUR 5], @in%[1]d!, @other%[1]d:$id", i))
	}
	var solvers []*kernel.Solver
	for _, name := range solvertest.Names() {
		solvers = append(solvers, provertest.Prover(solvertest.Named(t, name)))
	}
	findings := 0
	for round := range seeded.Times(3) {
		scripts := []string{"T0: $m, @bank!, @users:$u:main"}
		for i := range 4 {
			scripts = append(scripts, fmt.Sprintf("T%d: %s", i+1, send("$m")+pick("", "; "+send("$n"))))
		}
		plain := ledgerOf(t, solvers[0], scripts)
		want := summaryOf(plain, audit.Run(t.Context(), plain, host{1}))
		findings += len(want)

		moved := slices.Concat(scripts, unrelated)
		random.Shuffle(len(moved), func(i, j int) { moved[i], moved[j] = moved[j], moved[i] })
		other := ledgerOf(t, solvers[round%len(solvers)], moved)
		if got := summaryOf(other, audit.Run(t.Context(), other, host{4})); !slices.Equal(got, want) {
			t.Errorf("%s\ngives\n%s\nand moved\n%s",
				strings.Join(scripts, "\n"), strings.Join(want, "\n"), strings.Join(got, "\n"))
		}
	}
	if findings == 0 {
		t.Error("no ledger had a finding")
	}
}

func TestALedgerTooLargeForGuaranteesKeepsItsFindings(t *testing.T) {
	scripts := []string{"PAY: $m, @typo:$id, @shop"}
	for i := range 30 {
		var sends []string
		for j := range 9 {
			sends = append(sends, fmt.Sprintf("[USD 1], @from%d_%d!, @to%[1]d_%[2]d", i, j))
		}
		scripts = append(scripts, fmt.Sprintf("OTHER%d: %s", i, strings.Join(sends, "; ")))
	}
	result := run(t, provertest.Prover(solvertest.Pool(t)), scripts...)
	if len(findingsOf(result, "never-funded")) != 1 || len(result.Questions) != 1 ||
		result.Questions[0].Check != audit.GuaranteeCheck {
		t.Errorf("got %+v and %+v", result.Findings, result.Questions)
	}
}
