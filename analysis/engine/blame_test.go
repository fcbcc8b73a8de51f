package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/mutate"
	"github.com/numprove/numprove/source"
)

func markedLines(v engine.Verdict) (lines []int, role string) {
	statements, role := v.Marks()
	for _, statement := range statements {
		lines = append(lines, statement.Line())
	}
	return lines, role
}

func TestOnlyEvidenceMarksAStatement(t *testing.T) {
	const text = `vars { number $n }
send [USD $n] (source = @world destination = @a)
send [USD 5] (source = @world destination = @b)
save [USD 1] from @a
send [USD *] (source = @a destination = @c)
set_tx_meta("k", 1)
set_account_meta(@b, "k", 1)
send [USD 9] (source = @b destination = @d)`
	e := enginetest.Start(t, engine.Options{})
	for formula, want := range map[string]string{
		"$n > 5":                            "[] involved",
		"success => $n > 5":                 "[] involved",
		"success => before(@a) > 5":         "[] involved",
		"success => received(@a) == 7":      "[2] involved",
		"success => received(@c) == 7":      "[2 4 5] involved",
		"received(@b) > 0 => $n > 5":        "[3] involved",
		`success => tx_meta("k") == "2"`:    "[6] responsible",
		`success => meta_after(@b,"k")==""`: "[7] responsible",
		"$n >= 0 => success":                "[3 8] involved",
		"$n < 0 => success":                 "[2] responsible",
	} {
		v := enginetest.Verdict(t, enginetest.Proved(t, e, enginetest.Subject("x", text, "prop p: "+formula)), "p")
		if lines, role := markedLines(v); fmt.Sprint(lines, " ", role) != want {
			t.Errorf("%s marks %v %s, want %s", formula, lines, role, want)
		}
	}
}

func TestASendIsResponsibleOnlyIfNothingElseCouldBe(t *testing.T) {
	const pay = "send $m (source = @a destination = @b)\n"
	for _, test := range []struct{ script, formula, want string }{
		{"send [USD 1] (source = @pot destination = @out)\nsend [USD 1] (source = @world destination = @pot)", "success", "[1] involved"},
		{"vars { monetary $m }\n" + pay + "save $m from @a", "success => after(@a) >= $m", "[2] involved"},
		{"vars { monetary $m = balance(@wrong, USD) }\n" + pay, "success => after(@a) == 0", "[2] involved"},
		// The ledger refuses a run with no postings, which is the failure of no one place.
		{"vars { monetary $m }\n" + pay, "before(@a) >= $m and $m >= 0 => success", "[2] responsible"},
	} {
		v := enginetest.Verdict(t, enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Subject("x", test.script, "prop p: "+test.formula)), "p")
		if lines, role := markedLines(v); fmt.Sprint(lines, " ", role) != test.want {
			t.Errorf("%s marks %v %s, want %s", test.formula, lines, role, test.want)
		}
	}
}

func TestEachStepIsMarkedInItsOwnScript(t *testing.T) {
	const fill = ": send [USD 1] (source = @world destination = @vault)"
	ledger := ledgerOf("ONE"+fill, "TWO"+fill, "SWEEP: send [EUR *] (source = @vault destination = @vendor)", "OTHER: send [USD 1] (source = @world destination = @x)")
	c := enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(ledger,
		"scenario s { run TWO run ONE run SWEEP run OTHER prop p: success => delta(@vault, USD) == 0 }"))
	if lines, _ := markedLines(enginetest.Verdict(t, c, "s.p")); !slices.Equal(lines, []int{3, 2, 4}) {
		t.Errorf("marked lines %v", lines)
	}
}

func TestAccountsAreMatchedByTheirValues(t *testing.T) {
	const sweep = "\nsend [USD *] (source = @pot:main destination = @out)"
	const pay = "\nsend [USD 1] (source = @world destination = @out)"
	const swept = "success and before(@pot:main) == 5 => received(@out) == 77"
	e := enginetest.Start(t, engine.Options{})
	for _, each := range []struct{ text, formula, want string }{
		{"save [USD 1] from @pot" + sweep, swept, "[2]"},
		{"vars { account $a } save [USD 1] from $a" + sweep, "$a == @pot:main and " + swept, "[1 2]"},
		{"vars { string $id } send [USD 1] (source = @pot:$id destination = { remaining kept })" + pay, `success and $id == "x" => sent(@pot:x) == 1`, "[1]"},
		{"vars { string $id } send [USD 1] (source = max [USD 1] from @pot:$id destination = { remaining kept })" + pay, `success and $id == "x" => sent(@pot:y) == 1`, "[]"},
		{"send [USD 1] (source = @pot destination = @out)\nsend [USD 1] (source = @pot destination = { remaining kept })", "before(@pot) == 1 => success", "[1 2]"},
	} {
		v := enginetest.Verdict(t, enginetest.Proved(t, e, enginetest.Subject("x", each.text, "prop p: "+each.formula)), "p")
		if lines, _ := markedLines(v); fmt.Sprint(lines) != each.want || v.Example == nil {
			t.Errorf("%s is %s and marks %v, want %s, in\n%s", each.formula, v.Status(), lines, each.want, each.text)
		}
	}
}

func TestABalanceThatIsReadLeadsToWhatChangedIt(t *testing.T) {
	ledger := ledgerOf("FILL: send [USD 1] (source = @world destination = @pot) save [USD 1] from @pot",
		"OTHER: send [USD 1] (source = @world destination = @x)",
		"MATCH: vars { monetary $held = balance(@pot, USD) monetary $twice = $held + $held } send $twice (source = @world destination = @out)",
		"DRAIN: send [USD 9] (source = @pot allowing unbounded overdraft destination = @x)")
	c := enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(ledger, `
		scenario s {
			run FILL run OTHER run MATCH run DRAIN
			prop paid: success => received(@out, USD) == 0
			prop read: success => MATCH.$held == 0
		}
		scenario owing { run DRAIN run OTHER run MATCH prop runs: before(@pot, USD) == 0 => MATCH.success }`))
	for name, want := range map[string][]int{"s.paid": {2, 4}, "s.read": {2}, "owing.runs": {5, 4}} {
		if lines, _ := markedLines(enginetest.Verdict(t, c, name)); !slices.Equal(lines, want) {
			t.Errorf("%s marks lines %v, want %v", name, lines, want)
		}
	}
}

func TestAVariableReadsItsBalanceBeforeAnyStatement(t *testing.T) {
	const sends = "send [USD 1] (source = @world destination = @pot)\nsend %s (source = @world destination = @out)"
	e := enginetest.Start(t, engine.Options{})
	for text, want := range map[string][]int{
		"vars { monetary $held = balance(@pot, USD) } " + fmt.Sprintf(sends, "$held"): {2},
		fmt.Sprintf(sends, "balance(@pot, USD)"):                                      {1, 2},
	} {
		v := enginetest.Verdict(t, enginetest.Proved(t, e, enginetest.Subject("x", text, "prop p: success => received(@out) == 77")), "p")
		if lines, _ := markedLines(v); !slices.Equal(lines, want) {
			t.Errorf("marked lines %v in\n%s", lines, text)
		}
	}
}

// provedScript has a send on each line, and a property that fixes what each account sends and receives.
// Where an earlier send has paid the source, it may be bounded.
func provedScript(random *rand.Rand) (text, property string) {
	accounts := []string{"@a", "@b", "@c", "@d", "@e", "@f"}
	sent, received := map[string]int{}, map[string]int{}
	for range 2 + random.IntN(3) {
		order, amount := random.Perm(len(accounts)), 100*(1+random.IntN(9))
		from, to, fee := accounts[order[0]], accounts[order[1]], accounts[order[2]]
		// The first account with money, if any, spends all or half of it.
		clause := " allowing unbounded overdraft"
		if at := slices.IndexFunc(order, func(i int) bool { return received[accounts[i]]-sent[accounts[i]] >= 100 }); at >= 0 && random.IntN(3) > 0 {
			from, to, fee = accounts[order[at]], accounts[order[(at+1)%len(order)]], accounts[order[(at+2)%len(order)]]
			amount, clause = (received[from]-sent[from])/(1+random.IntN(2))/10*10, ""
		}
		destination, share := to, 0
		switch random.IntN(3) {
		case 0:
			destination, share = fmt.Sprintf("{ 10%% to %s remaining to %s }", fee, to), amount/10
		case 1:
			destination, share = fmt.Sprintf("{ max [USD 30] to %s remaining to %s }", fee, to), 30
		}
		text += fmt.Sprintf("send [USD %d] (source = %s%s destination = %s)\n", amount, from, clause, destination)
		sent[from] += amount
		received[to] += amount - share
		received[fee] += share
	}
	claims := []string{"success"}
	for _, account := range accounts {
		if sent[account]+received[account] > 0 {
			claims = append(claims, fmt.Sprintf("sent(%s) == %d and received(%[1]s) == %[3]d", account, sent[account], received[account]))
		}
	}
	// The accounts stay named, whatever a fault takes out.
	for _, account := range accounts {
		text += fmt.Sprintf("save [USD 0] from %s ", account)
		property += fmt.Sprintf("assume before(%s) == 0\n", account)
	}
	return text, property + "prop p: " + strings.Join(claims, " and ")
}

func TestASeededFaultIsMarked(t *testing.T) {
	e, random, caught := enginetest.Start(t, engine.Options{}), seeded.Random(14), 0
	verdict := func(text, property string) engine.Verdict {
		return enginetest.Verdict(t, enginetest.Proved(t, e, enginetest.Subject("x", text, property)), "p")
	}
	for range seeded.Times(8) {
		text, property := provedScript(random)
		if verdict(text, property).Grade() != engine.Passed {
			t.Fatalf("%s is not proved of\n%s", property, text)
		}
		file := source.NewFile("x.num", text)
		tree, _ := script.Parse(file)
		faults, _ := mutate.All(tree)
		faults = slices.DeleteFunc(faults, func(m mutate.Mutant) bool { return m.Span.Line() > strings.Count(text, "\n") })
		for range 8 {
			fault := faults[random.IntN(len(faults))]
			faulty := file.Apply([]source.Edit{fault.Edit}).Text
			v := verdict(faulty, property)
			// A statement that is gone cannot be marked, but no other is responsible for that.
			lines, role := markedLines(v)
			if v.Grade() == engine.Failed && fault.Kind != mutate.Statement {
				if caught++; !slices.Contains(lines, fault.Span.Line()) {
					t.Errorf("line %d is at fault, and %v %s, in\n%s", fault.Span.Line(), lines, role, faulty)
				}
			} else if role == "responsible" && strings.Count(faulty, "send") > 1 {
				t.Errorf("line %d was dropped, and %v is responsible, in\n%s", fault.Span.Line(), lines, faulty)
			}
		}
	}
	if caught < 20 {
		t.Errorf("only %d faults broke their property", caught)
	}
}
