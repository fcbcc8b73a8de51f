package prover_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
	"github.com/rogpeppe/go-internal/txtar"
)

// Each archive holds scripts, each followed by its properties. A property's
// name starts with its verdict, and "// only when ..." after one gives its OnlyWhen.
func TestVerdicts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, name := range solvertest.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := provertest.Prover(solvertest.Named(t, name))
			for _, path := range paths {
				archive, err := txtar.ParseFile(path)
				if err != nil {
					t.Fatal(err)
				}
				var script *source.File
				if len(archive.Files) < 2 {
					t.Errorf("%s has no script with properties", path)
				}
				for _, file := range archive.Files {
					if !strings.HasSuffix(file.Name, ".props") {
						script = source.NewFile(file.Name, string(file.Data))
						continue
					}
					t.Run(file.Name, func(t *testing.T) { checkVerdicts(t, provertest.OpenFile(t, p, script, string(file.Data))) })
				}
			}
		})
	}
}

func checkVerdicts(t *testing.T, session *search.Session) {
	if survey := prover.Inspect(t.Context(), session); len(survey.Conflict)+len(survey.Warnings) > 0 {
		t.Errorf("survey: %+v", survey)
	}
	for _, property := range session.Spec.Properties {
		result := prover.Prove(t.Context(), session, property)
		got := strings.Replace(string(result.Status()), "counterexample", "false", 1)
		if result.Vacuous {
			got = "vacuous"
		}
		if want, _, _ := strings.Cut(property.Name, "_"); got != want || len(result.Warnings) > 0 {
			t.Errorf("%s is %s %s %v %+v", property.Name, got, result.Reason, result.Warnings, result.Example)
			continue
		}
		line := property.File.Line(property.File.LineOf(property.End)).Text()
		if _, want, stated := strings.Cut(line, "// only when "); stated && result.Example.OnlyWhen != want {
			t.Errorf("%s is false only when %q, want %q", property.Name, result.Example.OnlyWhen, want)
		}
	}
}

func TestConflictIsASmallestSet(t *testing.T) {
	session := provertest.Open(t, provertest.Prover(solvertest.Pool(t)),
		"vars { number $a number $b } send [USD $a] (source = @world destination = @x)", `
		assume low: $a < 5
		assume same: $a == $b
		assume high: $b > 9
		assume idle: $b != 77
		assume odd: $a > 7`)
	var names []string
	for _, assumption := range prover.Inspect(t.Context(), session).Conflict {
		names = append(names, assumption.Name)
	}
	if got := strings.Join(names, " "); got != "low odd" {
		t.Errorf("conflict is %q", got)
	}
}

func TestCounterexamplesAreRoundAndOrdinary(t *testing.T) {
	session := provertest.Open(t, provertest.Prover(solvertest.Pool(t)), `
		vars { account $payer  monetary $amount }
		send $amount (source = $payer destination = { 3% to @fees  remaining to @shop })`,
		"prop p: received(@fees) <= 123_456")
	example := prover.Prove(t.Context(), session, session.Spec.Properties[0]).Example
	if got := example.Input.Variables; got["payer"] != "payer" || got["amount"] != "USD/2 10000000" {
		t.Errorf("variables are %v", got)
	}
	if rows := example.Input.Balances; len(rows) != 1 || rows[0].Amount.String() != "10000000" || example.OnlyWhen != "" {
		t.Errorf("balances are %v, only when %q", rows, example.OnlyWhen)
	}
}

func TestARelationForEachIDIsKeptWithNoSolver(t *testing.T) {
	const paired = "(forall $a in ids, $b in ids, x in assets: balance(@loans:$a:l:$b:owed, x) + balance(@loans:$a:l:$b:memo, x) == 0)"
	session := provertest.Open(t, provertest.Prover(nil), `
		vars { account $who  account $loan  monetary $sum }
		send $sum (source = @loans:$who:l:$loan:memo destination = @loans:$who:l:$loan:owed)`,
		"assume plain_ids prop p: "+strings.ReplaceAll(paired, "balance", "before")+" => "+strings.ReplaceAll(paired, "balance", "after"))
	if !session.Glance(t.Context(), kernel.GoalOf(session.Spec.Properties[0])).None() {
		t.Error("it needs the solver")
	}
}
