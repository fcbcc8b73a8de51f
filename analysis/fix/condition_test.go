package fix

import (
	"slices"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

func parsed(t *testing.T, text, condition string) (*props.File, *props.Expr) {
	t.Helper()
	file, diagnostics := props.Parse(source.NewFile("x.props", text))
	e, more := props.ParseExpr(source.NewFile("", condition))
	props.Walk(e, func(part *props.Expr) bool {
		if part.Name == "success" {
			part.Op = props.Success
		}
		return true
	})
	if all := append(diagnostics, more...); len(all) > 0 {
		t.Fatal(all[0].Message)
	}
	return file, e
}

func TestPremiseFix(t *testing.T) {
	for _, test := range []struct{ formula, condition, want string }{
		{"a", "c", "c => a"},
		{"a or b", "c or d", "c or d => a or b"},
		{"a <=> b", "c", "c => (a <=> b)"},
		{"(a <=> b)", "c", "c => (a <=> b)"},
		{"a", "c => d", "(c => d) => a"},
		{"a => b", "c", "a and c => b"},
		{"a => b", "success", "success and a => b"},
		{"a => b", "c or d", "a and (c or d) => b"},
		{"a or b => q", "c", "(a or b) and c => q"},
		{"(a or b) => q", "c", "(a or b) and c => q"},
		{"(a) or (b) => q", "c", "((a) or (b)) and c => q"},
		{"(a => b)", "c", "(a and c => b)"},
		{"a // why\n  => b", "c", "a and c // why\n  => b"},
		{"forall x in accounts: a => b", "c", "forall x in accounts: a and c => b"},
		{"forall x in accounts: b", "c", "forall x in accounts: c => b"},
		{"a => b", "forall x in accounts: c", "a and (forall x in accounts: c) => b"},
		{"a by { assert b }", "c", "c => a by { assert b }"},
	} {
		file, condition := parsed(t, "prop p: "+test.formula, test.condition)
		if got := file.Source.Apply(premiseFix(file.Properties[0], condition).Edits).Text; got != "prop p: "+test.want {
			t.Errorf("%q with %q: got %q, want %q", test.formula, test.condition, got, test.want)
		}
	}
}

func TestAssumeFix(t *testing.T) {
	for text, want := range map[string]string{
		"prop p: a":                              "assume c\n\nprop p: a",
		"\ufeff// why\r\nprop p: a\r\n":          "\ufeffassume c\r\n\r\n// why\r\nprop p: a\r\n",
		"// file\n\n// one\n// two\nprop p: a":   "// file\n\nassume c\n\n// one\n// two\nprop p: a",
		"let x = 1 // of x\n  prop p: a":         "let x = 1 // of x\n  assume c\n\n  prop p: a",
		"assume a // why\r\nprop p: a":           "assume a // why\r\nassume c\r\nprop p: a",
		"prop p: a\n\tassume b /* 1\n2 */ // no": "prop p: a\n\tassume b /* 1\n2 */ // no\n\tassume c",
	} {
		file, _ := parsed(t, text, "c")
		edit, _ := besideDeclarations(&file.Block, file.Comments, "assume c")
		if got := file.Source.Apply([]source.Edit{edit}).Text; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFixesThatHarmAreWithheld(t *testing.T) {
	const debited = "prop debited: success => delta($from) == -$n\n"
	const premise, assume = "Add premise $from != $to", "Require of callers: $from != $to"
	for name, test := range map[string]struct {
		others, condition string
		want              []string
	}{
		"harmless":          {"find fine: success", "$from != $to", []string{premise, assume}},
		"already empty":     {"find never: $n != $n", "$from != $to", []string{premise, assume}},
		"empties a find":    {"find loop: $from == $to", "$from != $to", []string{premise}},
		"empties a premise": {"prop loop: $from == $to => delta($to) == 0", "$from != $to", []string{premise}},
		"contradicts":       {"assume $from == $to", "$from != $to", nil},
		"does not help":     {"", "$n > 5", nil},
		"vacuous":           {"", "$n < 0", nil},
		"does not check":    {"", "$nobody != $to", nil},
		"about the outcome": {"", "success and $from != $to", []string{"Add premise success and $from != $to"}},
	} {
		t.Run(name, func(t *testing.T) {
			check := enginetest.Proved(t, enginetest.Start(t, engine.Options{Jobs: 1}), enginetest.Subject("x", enginetest.Transfer, debited+test.others))
			var got []string
			report := check.Report()
			for _, fix := range offered(t, check, report.Verdicts[0], test.condition) {
				got = append(got, fix.Title)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestConditionsGoWhereTheyRestrictOneUnit(t *testing.T) {
	for _, test := range []struct {
		properties, verdict, condition string
		want                           []string
	}{
		{"prop p: success", "MINT.p", "$n >= 0", []string{"prop p: $n >= 0 => success", "prop p: success\n\nfor MINT {\n  assume $n >= 0\n}\n"}},
		{
			"prop p: success\nfor MINT {}\nfor PAY { assume $n < 0 }", "MINT.p", "$n >= 0",
			[]string{"prop p: success\nfor MINT {\n  assume $n >= 0\n}\nfor PAY { assume $n < 0 }"},
		},
		{
			"scenario s { run MINT prop p: success }", "s.p", "$n >= 0",
			[]string{"scenario s { run MINT prop p: $n >= 0 => success }", "scenario s { run MINT assume $n >= 0 prop p: success }"},
		},
		{"for MINT, FEE { prop p: success }\n", "MINT.p", "$n >= 0", []string{"for MINT, FEE { prop p: success }\n\nfor MINT {\n  assume $n >= 0\n}\n"}},
		{"invariant i: balance(@fees, COIN) <= 0\n", "FEE.i", "$n == 0", []string{"invariant i: balance(@fees, COIN) <= 0\n\nfor FEE {\n  assume $n == 0\n}\n"}},
	} {
		check := enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(enginetest.Ledger, test.properties))
		verdict := enginetest.Verdict(t, check, test.verdict)
		var got []string
		for _, fix := range offered(t, check, verdict, test.condition) {
			got = append(got, check.Parsed.Source.Apply(fix.Edits).Text)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s:\n got %q\nwant %q", test.properties, got, test.want)
		}
	}
}

// offered gives the placings of a condition that are found to mend a verdict.
func offered(t *testing.T, check *engine.Check, verdict engine.Verdict, condition string) (fixes []source.Fix) {
	_, e := parsed(t, "", condition)
	if err := check.Engine.Aside(t.Context(), 0, func(solver *kernel.Solver) error {
		g := gateOfCheck(check, solver)
		variants := targetsOf(t.Context(), g.before[0], verdict)
		fixes = slices.DeleteFunc(variants[0].placed(e), func(fix source.Fix) bool {
			return !g.admits(t.Context(), verdictAim{variants, variants[0]}, &fix)
		})
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return fixes
}

func TestIDsAreHeldToTheChart(t *testing.T) {
	for pattern, want := range map[string]string{
		`^u[0-9]+$`:   `$user matches "u[0-9]+"`,
		`^\d{4}$`:     `$user matches "\d{4}"`,
		`^(eu|us)_.$`: `$user matches ".*(^(eu|us)_.$).*"`,
	} {
		schema := "chart:\n  bank: {}\n  users:\n    $id:\n      .pattern: " + pattern + "\ntransactions:\n  PAY:\n    runtime: experimental-interpreter\n    script: |\n" +
			"      #![feature(\"experimental-account-interpolation\")]\n      vars { string $user }\n      send [USD 10] (source = @bank destination = @users:$user)\n"
		check := enginetest.Proved(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(schema, "assume plain_ids\nprop p: success => in_chart\n"))
		fixes, err := Find(t.Context(), check, enginetest.Verdict(t, check, "PAY.p"))
		if !slices.ContainsFunc(fixes, func(fix source.Fix) bool { return fix.Title == "Require of callers of PAY: "+want }) {
			t.Errorf("%s: got %v, %v", pattern, fixes, err)
		}
	}
}
