package props

import (
	"testing"

	_ "github.com/numprove/numprove/internal/seeded"
	"pgregory.net/rapid"
)

func TestPrintsMinimalParentheses(t *testing.T) {
	for text, want := range map[string]string{
		"((a)+(b*c))":                       "a + b * c",
		"a-(b-c)":                           "a - (b - c)",
		"(a=>b)=>(c=>d)":                    "(a => b) => c => d",
		"(a==b)==(not c)":                   "(a == b) == (not c)",
		"(a and (exists x in ints:b)) or c": "a and (exists x in ints: b) or c",
		"a=>(forall x in @u:*: (b))":        "a => forall x in @u:*: b",
		"1_000*2.50%+7%2":                   "1_000 * 2.50% + 7 % 2",
		"[(x) (1+2)*3]":                     "[(x) (1 + 2) * 3]",
	} {
		equal(t, text, mustParse(t, text).String(), want)
	}
}

func TestCheckedTreesPrintAsWritten(t *testing.T) {
	spec := mustLoad(t, everything, payout())
	formulas := []*Expr{spec.Lets[0].Value, spec.Assumptions[0].Formula, spec.Assumptions[1].Formula}
	for _, property := range spec.Properties {
		formulas = append(formulas, property.Formula)
	}
	for _, e := range formulas {
		equal(t, e.Text(), e.String(), e.Text())
	}
}

// parenthesised draws any expression, well typed or not.
func parenthesised(t *rapid.T, depth int) string {
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
	sub := func() string { return "(" + parenthesised(t, depth-1) + ")" }
	if depth == 0 {
		return pick("a", "min", "sum", "7", "1_0", "7%", "2.5%", "$v", "@a:$v", "@a:*", "@**", "USD", "USD/2", `"s\""`, "f()")
	}
	switch pick("infix", "infix", "infix", "prefix", "call", "amount", "quantifier", "sum", "if", "leaf") {
	case "infix":
		return sub() + pick("<=>", "=>", "or", "and", "==", "<", "in", "matches", "+", "-", "*", "/", "%", `\`) + sub()
	case "prefix":
		return pick("not", "-") + sub()
	case "call":
		return pick("f", "max") + "(" + sub() + "," + sub() + ")"
	case "amount":
		return "[" + sub() + sub() + "]"
	case "quantifier":
		return pick("forall", "exists") + " a in " + pick("ints", "assets, $i in ids, b in @u:$i:**") + ": " +
			pick("", "#![trigger f(a), g(a)] #![trigger h(a)]", "#![block f(f(_))]") + sub()
	case "if":
		return "if" + sub() + "then" + sub() + "else" + sub()
	case "sum":
		return "sum(a in accounts: " + sub() + ")"
	}
	return parenthesised(t, 0)
}

func TestPrintThenParseGivesTheSameTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := mustParse(t, parenthesised(t, 4))
		if again := mustParse(t, e.String()); tree(again) != tree(e) {
			t.Fatalf("%s\n got: %s\nwant: %s", e, tree(again), tree(e))
		}
	})
}
