package prover_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// longScript has sends of four sources and four shares each, over eight accounts.
func longScript(sends int, sigil string) (script, properties string) {
	random := rand.New(rand.NewPCG(1, 6))
	var text strings.Builder
	if sigil == "$" {
		text.WriteString("vars { account $a0 account $a1 account $a2 account $a3 account $a4 account $a5 account $a6 account $a7 }\n")
	}
	for range sends {
		from, to := random.Perm(8), random.Perm(8)
		fmt.Fprintf(&text, "send [USD %d] (source = { @a%d max [USD %d] from @a%d @a%d @a%d } "+
			"destination = { %d%% to @a%d 1/7 to @a%d 2.5%% to @a%d remaining to @a%d })\n",
			1+random.IntN(999), from[0], random.IntN(99), from[1], from[2], from[3], random.IntN(30), to[0], to[1], to[2], to[3])
	}
	spell := strings.NewReplacer("@a", sigil+"a").Replace
	return spell(text.String()), spell(`
		prop valid_solvent: @a0 != @world and before(@a0) >= 0 => after(@a0) >= 0
		prop valid_all_solvent: forall a in accounts: a != @world and before(a) >= 0 => after(a) >= 0
		prop valid_conserved: sum(a in accounts: delta(a)) == 0
		prop false_bound: success => received(@a1) <= 100`)
}

var longScripts = []struct {
	name  string
	sends int
	sigil string
}{{"40 sends over variables", 40, "$"}, {"1000 sends over literals", 1000, "@"}}

func TestLongScriptsAreDecided(t *testing.T) {
	for _, each := range longScripts {
		script, properties := longScript(each.sends, each.sigil)
		t.Run(each.name, func(t *testing.T) {
			checkVerdicts(t, provertest.Open(t, provertest.Prover(solvertest.Pool(t)), script, properties))
		})
	}
}

func BenchmarkLongScripts(b *testing.B) {
	p := provertest.Prover(solvertest.Pool(b))
	for _, each := range longScripts {
		script, properties := longScript(each.sends, each.sigil)
		b.Run(each.name, func(b *testing.B) {
			for b.Loop() {
				session := provertest.Open(b, p, script, properties)
				for _, property := range session.Spec.Properties {
					prover.Prove(b.Context(), session, property)
				}
			}
		})
	}
}

func TestScriptsPastTheModelsLimitsAreRefused(t *testing.T) {
	var variables, sources strings.Builder
	for i := range 400 {
		fmt.Fprintf(&variables, "account $a%d ", i)
		fmt.Fprintf(&sources, "$a%d ", i)
	}
	for want, file := range map[string]*source.File{
		"a source and a destination": source.NewFile("x.num",
			"send [USD 1] (source = { "+strings.Repeat("@a ", 400)+"} destination = { "+strings.Repeat("1/400 to @b ", 400)+"})"),
		"a variable chooses": source.NewFile("x.num", "vars { "+variables.String()+"} send [USD 1] (source = { "+sources.String()+"} destination = @b)"),
		"with scaling":       source.NewFile("x.num", strings.Repeat("send [USD 1] (source = @a with scaling through @s destination = @b)\n", 65)),
		"a pull and a send": source.NewFile("x.ir", `$a = "a" $n = 1 set_current_asset($a) `+
			strings.Repeat("$p = pull_account(account: $a, cap: $n) send_to_account(account: $a, cap: $n)\n", 500)),
	} {
		if program, diagnostics := provertest.Load(file); program != nil || !strings.Contains(diagnostics[0].Message, want) {
			t.Errorf("%s: got %v", want, diagnostics)
		}
	}
}

func TestExpansionPastTheLimitIsUnknown(t *testing.T) {
	script, _ := longScript(9, "@")
	session := provertest.Open(t, provertest.Prover(solvertest.Pool(t)), script, `
		prop p: exists a in accounts, b in accounts, c in accounts, d in accounts, e in accounts, f in accounts, g in accounts:
			before(a) + before(b) + before(c) + before(d) + before(e) + before(f) + before(g) == 1`)
	if result := prover.Prove(t.Context(), session, session.Spec.Properties[0]); result.Status() != prover.Unknown || !strings.Contains(result.Reason, "past the limit") {
		t.Errorf("got %s: %s", result.Status(), result.Reason)
	}
}
