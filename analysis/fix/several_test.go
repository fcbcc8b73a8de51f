package fix

import (
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/source"
)

// titlesIn gives the fixes for a verdict on some JavaScript, one on each line.
func titlesIn(t *testing.T, code, properties, name string) (titles string) {
	t.Helper()
	subject := project.Subject{Main: "a.js", Script: source.NewFile("a.js", code), Props: source.NewFile("a.js.props", properties)}
	check := enginetest.Proved(t, enginetest.Start(t, engine.Options{Jobs: 1}), subject)
	verdict := enginetest.Verdict(t, check, name)
	fixes, err := Find(t.Context(), check, verdict)
	if err != nil || verdict.Grade() != engine.Failed {
		t.Fatalf("%s is %s: %v", name, verdict.Status(), err)
	}
	for _, fix := range fixes {
		titles += fix.Title + "\n"
	}
	return titles
}

func TestNoFixHidesAFault(t *testing.T) {
	const (
		a     = "const A = `vars { account $to }\nsend [USD 100] (source = @a destination = $to)`\n"
		fails = "const B = `vars { account $to }\nsend [USD 50] (source = @a destination = $to)`\n"
		meets = "const B = `vars { account $to }\nsend [USD 10] (source = @b destination = $to)`\n"
	)
	for _, test := range []struct {
		code, props, title string
		offered            bool
	}{
		{a, "prop p: success => delta($to) == 100", "Change the bound", false},
		{a + meets, "prop p: success => received($to) == 10", "Change the bound", false},
		{a + meets, "prop p: success => received($to) <= 10", "Change the bound", false},
		{a + fails, "prop p: success => received($to) <= 10", "is at most 100, not 10", true},
		{a + meets, "let most = 10\nfor A { prop p: received($to) <= most }\nfor B { prop q: received($to) <= most }", "Change the bound", false},
		{a + meets, "for A { prop p: received($to) <= 10 }\nfor B { prop q: received($to) <= 10 }", "is at most 100, not 10", true},
		{a + meets, "prop p: success => delta(@a) != 0 or sent(@b) > 0", "Add premise", false},
		{a + meets, "prop p: success => delta(@a) != 0 or sent(@b) > 0", "Require of callers of A: $to != @a", true},
	} {
		if got := titlesIn(t, test.code, test.props, "A.p"); strings.Contains(got, test.title) != test.offered {
			t.Errorf("%s: want %q offered: %v; got\n%s", test.props, test.title, test.offered, got)
		}
	}
}

func TestNoFixDisturbsAHostsComment(t *testing.T) {
	const shares = `const A = "send [USD 11] (source = @world destination = {\n" +
  " 0% to @fees\n" +
  " 50% to @a\n" +
  " 50% to @b\n" +
  " })\n" +
  "set_tx_meta(\"url\", \"a/b#c\")"`
	for after, offered := range map[string]bool{`{\n" +`: false, `@fees\n" +`: false, `@a\n" +`: false, `})\n" +`: true} {
		got := titlesIn(t, strings.Replace(shares, after, after+" // why", 1), "prop p: received(@fees) == 0", "A.p")
		if strings.Contains(got, "Put the share") != offered {
			t.Errorf("with a comment after %s, got\n%s", after, got)
		}
	}
	e := enginetest.Start(t, engine.Options{})
	for _, test := range []struct{ path, code, comment string }{
		{"a.js", `const A = "send [USD 1] ( " + GAP "source = @a destination = @b )"`, "/* why */"},
		{"a.go", "package a\nconst A = \"send [USD 1] ( \" + GAP\n\"source = @a destination = @b )\"", "// why"},
		{"a.py", "A = (\"send [USD 1] ( \" GAP\n\"source = @a destination = @b )\")", "# why"},
	} {
		for _, comment := range []string{"", test.comment} {
			file := source.NewFile(test.path, strings.Replace(test.code, "GAP", comment, 1))
			var fixes []source.Fix
			for _, f := range enginetest.Proved(t, e, project.Subject{Main: file.Path, Script: file}).Report().Findings {
				fixes = append(fixes, f.PlacedFixes()...)
			}
			if slices.ContainsFunc(fixes, func(fix source.Fix) bool { return strings.HasPrefix(fix.Title, "Lay the script out") }) != (comment == "") {
				t.Errorf("%s: got %v", file.Text, fixes)
			}
		}
	}
}

func TestAScriptEditNamesOneOfSeveralScripts(t *testing.T) {
	const (
		pay   = "`vars { monetary $amount monetary $fee }\nsend $amount (source = @buyer destination = @seller)\nsend $fee (source = @seller destination = @fees)`\n"
		rule  = "assume asset($amount) == asset($fee)\nprop p: success => $fee <= $amount"
		guard = "Make the script fail unless $fee <= $amount\n"
	)
	for _, test := range []struct{ code, verdict, want string }{
		{"const A = " + pay, "A.p", guard},
		{"const A = " + pay + "const B = " + pay, "A.p", "In A: " + guard},
		{"const A = " + pay + "const B = " + pay, "B.p", "In B: " + guard},
	} {
		if got := titlesIn(t, test.code, rule, test.verdict); !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: want %q first, got\n%s", test.verdict, test.want, got)
		}
	}
}
