package props

import (
	"fmt"
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

func TestPrecedenceAndTokens(t *testing.T) {
	for text, want := range map[string]string{
		"a <=> b => c => d or e and not f":      "(<=> a (=> b (=> c (or d (and e (not f))))))",
		"not a == b + c * -d":                   "(not (== a (+ b (* c (- d)))))",
		"a - b - c / d % e":                     "(- (- a b) (% (/ c d) e))",
		"-a * b":                                "(* (- a) b)",
		"a and forall x in ints: b or c <=> d":  "(and a (forall x:int (<=> (or b c) d)))",
		"sum(a in @u:*: f(a)) + 1":              "(+ (sum a:account (pattern 'u' *) (f a)) 1)",
		"a in @u:$id or a == @u-1:$id":          "(or (in a (pattern 'u' $id)) (== a (account 'u-1' $id)))",
		`USD/2 \ "RED" == x`:                    `(== (\ USD/2 'RED') x)`,
		"[USD/2 -5] - [asset($m) 1 + 2]":        "(- (amount USD/2 (- 5)) (amount (asset $m) (+ 1 2)))",
		"[COIN (1)]":                            "(amount COIN 1)",
		"7%2":                                   "(% 7 2)",
		"7% /* c */ 2":                          "(% 7 2)",
		"7%(2)":                                 "(% 7 2)",
		"7%min(2, 3)":                           "(% 7 (min 2 3))",
		"7 % k":                                 "(% 7 k)",
		"7%":                                    "7%",
		"7%*$x":                                 "(* 7% $x)",
		"7% -1":                                 "(- 7% 1)",
		"7% matches x":                          "(matches 7% x)",
		`"a\"b\\" /* a /* nested */ comment */`: `'a\"b\\'`,
	} {
		equal(t, text, tree(mustParse(t, text)), want)
	}
}

func TestRecovery(t *testing.T) {
	for text, want := range map[string]string{
		"prop a: x\nprop b: x +\nprop c: x":                    "prop a, prop b!, prop c",
		"prop a: f(x,\nassume y\nprop c: x":                    "assume, prop a!, prop c",
		"prop a: x\nprop\nprop c: x":                           "prop a, prop!, prop c",
		"prop a: x\npro\nprop c: x":                            "prop a, prop c",
		"prop\nassume n: y":                                    "assume n, prop!",
		"prop assume $x\nprop c: x":                            "prop assume!, prop c",
		"prop prop: x find let: x assume find: x":              "assume find, prop prop, prop let",
		"prop\nassume\n:\nx prop USD: x":                       "prop assume, prop USD",
		"prop a: x\n  annd y\nprop c: x":                       "prop a!, prop c",
		"assume $x >\nprop c: x":                               "assume!, prop c",
		"assume\nprop c: x":                                    "assume!, prop c",
		"prop a: x\nassme $x > 0\nprop c: x":                   "assume!, prop a, prop c",
		"prop a: (\nassuming $x > 0":                           "assume!, prop a!",
		"prop a: x\n/* assume y":                               "assume!, prop a",
		"prop a: x == \"open\nprop c: x":                       "prop a!, prop c",
		"prop a: x by { assert\nprop c: x":                     "prop a!, prop c",
		"let find = 1\nfn f(\nlet g = 1":                       "let find!, let g, fn f!",
		"for A { assume x prop b: y }\nprop c: x":              "prop c",
		") }\nprop c: x":                                       "prop c",
		"prop a: " + strings.Repeat("(", 5000) + "\nlet b = 1": "let b, prop a!",
	} {
		file, _ := Parse(source.NewFile("", text))
		equal(t, text, outline(&file.Block), want)
	}
}

func TestWaysOfSavingChangeNothing(t *testing.T) {
	trees := func(text string) (all string) {
		for _, property := range mustLoad(t, text, payout()).Properties {
			all += tree(property.Formula)
		}
		return all
	}
	for _, text := range []string{
		source.ByteOrderMark + everything,
		strings.ReplaceAll(everything, "\n", "\r\n"),
		strings.ReplaceAll(everything, "\n", "\r"),
		strings.ReplaceAll(everything, " ", "\t"),
		everything + "// déjà",
	} {
		equal(t, text, trees(text), trees(everything))
	}
}

func TestSpans(t *testing.T) {
	const text = "/* a */ prop p: ($n + 1) * 2 > 0 by { assert true } // b"
	file, _ := Parse(source.NewFile("", text))
	p := file.Properties[0]
	sum := p.Formula.Args[0].Args[0]
	got := []string{p.Text(), p.NameSpan.Text(), p.Formula.Text(), sum.Text(), sum.NameSpan.Text(), p.By.Text(), p.Asserts[0].Text(), file.Comments[1].Text()}
	equal(t, text, strings.Join(got, "|"), "prop p: ($n + 1) * 2 > 0 by { assert true }|p|($n + 1) * 2 > 0|($n + 1)|+|by { assert true }|assert true|// b")
}

func TestParseProperty(t *testing.T) {
	for text, want := range map[string]string{
		"success":                    "prop1 success ",
		"find: success":              "find success ",
		"forall a in accounts: true": "prop1 forall a in accounts: true ",
		"":                           "prop1 ? «» syntax: expected an expression",
		"true assume false":          "prop1 true «assume» syntax: expected an operator, found `assume`",
	} {
		p, diagnostics := ParseProperty(source.NewFile("", text), "prop1")
		equal(t, text, fmt.Sprint(p.Name, " ", p.Formula, " ", render(diagnostics)), want)
		equal(t, text, p.Broken, len(diagnostics) > 0)
	}
}

func TestLimits(t *testing.T) {
	lets := func(first, step string, count int) string {
		text := "let a0 = " + first
		for i := range count {
			text = fmt.Sprintf("let a%d = %s\n", i+1, strings.ReplaceAll(step, "x", fmt.Sprint("a", i))) + text
		}
		return text + fmt.Sprintf("\nassume a%d > 0", count)
	}
	for name, text := range map[string]string{
		"size":         strings.Repeat(" ", MaxBytes+1),
		"parentheses":  "assume " + strings.Repeat("(", 100_000),
		"negations":    "assume " + strings.Repeat("not ", 100_000) + "true",
		"left chain":   "assume true" + strings.Repeat(" and true", MaxDepth),
		"right chain":  "assume true" + strings.Repeat(" => true", 100_000),
		"digits":       "assume 0 < " + strings.Repeat("9", MaxDigits+1),
		"regex":        `assume $id matches "` + strings.Repeat("a", MaxRegex+1) + `"`,
		"repeats":      `assume $id matches "(abcde){1000}"`,
		"doubled lets": lets("$n", "x + x", 100),
		"squared lets": lets("99", "x * x", 12),
		"chained lets": lets("$n", "x", 2*MaxDepth),
	} {
		spec, diagnostics := load(text, payout())
		if len(diagnostics) == 0 || diagnostics[0].Code != CodeLimit || !spec.Assumptions[0].Broken {
			t.Errorf("%s is not refused: %.200s", name, render(diagnostics))
		}
	}
	mustLoad(t, "assume true"+strings.Repeat(" and true", MaxDepth-1)+" assume 0 < "+strings.Repeat("9", MaxDigits), payout())
}

func FuzzParse(f *testing.F) {
	f.Add(everything)
	f.Add(ledger)
	for _, c := range ledgerFaults {
		f.Add(c.text)
	}
	for _, c := range messages {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		requireResolved(t, text)
		file, diagnostics := Parse(source.NewFile("", text))
		spec, more := Check(&file.Block, payout())
		diagnostics = append(diagnostics, more...)
		for _, d := range diagnostics {
			for _, fix := range d.Fixes {
				file.Source.Apply(fix.Edits)
			}
		}
		if strings.Contains(outline(&spec.Block), "!") && !source.HasErrors(diagnostics) {
			t.Fatal("broken without an error")
		}
		for i, parsed := range file.Properties {
			if !parsed.Broken {
				equal(t, text, tree(mustParse(t, parsed.Formula.String())), tree(parsed.Formula))
			}
			if checked := spec.Properties[i]; !checked.Broken {
				Walk(checked.Formula, func(e *Expr) bool {
					if e.Kind == Bad || e.Kind == Word || e.Type == "" {
						t.Fatalf("%s is not resolved", e)
					}
					return true
				})
				if _, errs := spec.CheckExpr(mustParse(t, checked.Formula.String()), nil); source.HasErrors(errs) {
					t.Fatal(render(errs))
				}
			}
		}
	})
}
