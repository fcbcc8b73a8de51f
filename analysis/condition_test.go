package analysis

import (
	"testing"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

func parsed(t *testing.T, text, condition string) (*props.File, *props.Expr) {
	t.Helper()
	file, diagnostics := props.Parse(source.NewFile("x.props", text))
	e, more := props.ParseExpr(source.NewFile("", condition))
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
