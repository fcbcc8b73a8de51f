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

func TestEachStepIsMarkedInItsOwnScript(t *testing.T) {
	const fill = ": send [USD 1] (source = @world destination = @vault)"
	ledger := ledgerOf("ONE"+fill, "TWO"+fill, "SWEEP: send [EUR *] (source = @vault destination = @vendor)", "OTHER: send [USD 1] (source = @world destination = @x)")
	c := enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(ledger,
		"scenario s { run TWO run ONE run SWEEP run OTHER prop p: success => delta(@vault, USD) == 0 }"))
	if lines, _ := markedLines(enginetest.Verdict(t, c, "s.p")); !slices.Equal(lines, []int{3, 2, 4}) {
		t.Errorf("marked lines %v", lines)
	}
}

// provedScript has a send on each line, and a property that fixes what each account sends and receives.
func provedScript(random *rand.Rand) (text, property string) {
	accounts := []string{"@a", "@b", "@c", "@d", "@e", "@f"}
	sent, received := map[string]int{}, map[string]int{}
	for range 2 + random.IntN(3) {
		order, amount := random.Perm(len(accounts)), 100*(1+random.IntN(9))
		from, to, fee := accounts[order[0]], accounts[order[1]], accounts[order[2]]
		destination, share := to, 0
		switch random.IntN(3) {
		case 0:
			destination, share = fmt.Sprintf("{ 10%% to %s remaining to %s }", fee, to), amount/10
		case 1:
			destination, share = fmt.Sprintf("{ max [USD 30] to %s remaining to %s }", fee, to), 30
		}
		text += fmt.Sprintf("send [USD %d] (source = %s allowing unbounded overdraft destination = %s)\n", amount, from, destination)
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
	}
	return text, "prop p: " + strings.Join(claims, " and ")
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
