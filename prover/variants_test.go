package prover_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

var variantsOfPay = []string{
	`vars { number $n }
	send [USD/2 $n] (source = @client destination = @shop)`,
	`vars { number $n monetary $fee monetary $left = balance(@client, USD/2) }
	send [USD/2 $n] (source = @client destination = @shop)
	send $fee (source = @client destination = @fees)`,
}

// verdictsOnVariants gives a line for each variant, and for each combination of each scenario.
func verdictsOnVariants(t *testing.T, text string) string {
	t.Helper()
	var programs []*program.Program
	var subjects []props.Subject
	for i, script := range variantsOfPay {
		loaded, _ := program.LoadScript(source.NewFile("pay.num", script))
		programs = append(programs, loaded.On([]props.Runtime{props.Machine, props.Numscript}, nil))
		subjects = append(subjects, props.Subject{Name: "PAY", Env: loaded.Env, Variant: i + 1})
	}
	file, syntax := props.Parse(source.NewFile("pay.props", text))
	checked, problems := props.CheckFile(file, subjects)
	var lines []string
	for _, problem := range append(syntax, problems...) {
		lines = append(lines, problem.Message)
	}
	solver := provertest.Prover(solvertest.Named(t, solvertest.Names()[0]))
	for i, spec := range slices.Concat(checked.Scripts, checked.Scenarios) {
		if spec == nil || len(spec.Properties) == 0 {
			continue
		}
		var variants []int
		var runs []*program.Program
		for _, step := range spec.Steps {
			variants = append(variants, step.Variant)
		}
		if spec.Scenario == nil {
			variants = []int{i + 1}
		}
		for _, variant := range variants {
			runs = append(runs, programs[variant-1])
		}
		line, session := fmt.Sprint(variants), search.Open(solver, spec, kernel.AnyLedger, runs...)
		for _, property := range spec.Properties {
			if !property.Broken {
				line += " " + string(prover.Prove(t.Context(), session, property).Status())
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestVariants(t *testing.T) {
	const capped = "for PAY { assume $fee <= 10 and $fee >= 0 }\n"
	for _, c := range []struct{ name, text, want string }{
		{"a rule is for each", "prop p: received(@fees, USD/2) == 0", "[1] valid\n[2] counterexample"},
		{"a variable that one lacks has any value",
			"for PAY { prop p: success => $fee >= 0  prop q: success => $left == before(@client, USD/2) }",
			"[1] counterexample counterexample\n[2] valid valid"},
		{"an assumption is for each", capped + "prop p: received(@fees, USD/2) <= $fee", "[1] valid\n[2] valid"},
		{"an error is given once, and stops all", "for PAY { prop p: $m > 0 }",
			"the script has no variable `$m`; it has $fee, $left, $n\n[1]\n[2]"},
		{"an error in one stops all", "for PAY { prop p: sent(@client) >= 0 }",
			"`sent` needs an asset here, because the script moves USD/2 and asset($fee)\n[1]\n[2]"},
		{"each combination", capped + `scenario s { run PAY as a  run PAY as b
				prop p: received(@fees, USD/2) <= $fee + b.$fee  prop q: received(@fees, USD/2) <= $fee }`,
			"[1 1] valid valid\n[1 2] valid valid\n[2 1] valid valid\n[2 2] valid counterexample"},
		{"a step's own", capped + `scenario s { run PAY as a with $fee = [USD/2 3]
				prop p: a.$fee <= 10  prop q: a.$fee == 3  prop r: success => a.$left >= 0 }`,
			"[1] valid counterexample counterexample\n[2] valid valid valid"},
		{"any takes each", capped + `scenario s { run any of PAY up to 2 times
				prop p: received(@fees, USD/2) <= 20  prop q: received(@fees, USD/2) <= 19 }`,
			"[1 2 1 2] valid counterexample"},
		{"an error in a scenario is given once", "scenario s { run PAY  prop p: nothing }",
			"unknown name `nothing`\n[1]\n[2]"},
		{"too many combinations", "scenario s {" + strings.Repeat(" run PAY", 5) + " prop p: true }",
			"the variants of this scenario's scripts combine in more than 16 ways; run fewer scripts that have variants"},
		{"except", "invariant i except PAY: balance(@fees, USD/2) >= 0", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := verdictsOnVariants(t, c.text); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}
