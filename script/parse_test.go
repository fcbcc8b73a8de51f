package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/formancehq/numscript"
	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

const everything = `#![feature("experimental-oneof")]
vars { account $a  monetary $m = balance($a, USD/2) } // why
send -$m + [USD/2 1] (
  source = { 1/2 from oneof { @u:$a \ "RED" allowing overdraft up to $m  max $m from @b with scaling through @c } remaining from @d allowing unbounded overdraft }
  destination = { max ($m) to { 10% kept remaining to @e } remaining kept }
)
/* why */ save [USD/2 *] from $a
set_tx_meta("k", 1)
`

func render(diagnostics []source.Diagnostic) string {
	var lines []string
	for _, d := range diagnostics {
		severity := map[source.Severity]string{source.Error: "error", source.Warning: "warning"}[d.Severity]
		lines = append(lines, fmt.Sprintf("%s «%s» %s[%s]: %s", d.Span.Location(), d.Span.Text(), severity, d.Code, d.Message))
		for _, related := range d.Related {
			lines = append(lines, fmt.Sprintf("  %s: %s", related.Span.Location(), related.Message))
		}
		for _, fix := range d.Fixes {
			lines = append(lines, fmt.Sprintf("  %s: %q", fix.Title, d.Span.File.Apply(fix.Edits).Text))
		}
	}
	return strings.Join(lines, "\n")
}

func TestInspectVisitsEveryNodeInOrder(t *testing.T) {
	s, diagnostics := parse(everything)
	if len(diagnostics) > 0 {
		t.Fatal(render(diagnostics))
	}
	var got []string
	s.Inspect(func(node script.Node) bool {
		e, ok := node.(script.Expr)
		if ok {
			got = append(got, e.Where().Text()+" "+string(script.TypeOf(e)))
		}
		return !ok
	})
	want := []string{
		"balance($a, USD/2) monetary", "-$m + [USD/2 1] monetary", "1/2 portion", "@u:$a account", `"RED" string`,
		"$m monetary", "$m monetary", "@b account", "@c account", "@d account", "($m) monetary", "10% portion",
		"@e account", "USD/2 asset", "$a account", `set_tx_meta("k", 1) any`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSpans(t *testing.T) {
	s, _ := parse(everything)
	send := s.Statements[0].(*script.Send)
	to := send.Destination.(*script.ToList)
	var got []string
	for _, node := range []script.Node{
		s.VarsBlock, s.Vars[1], s.Vars[1].NameSpan, s.Comments[0], s.Comments[1], send.Source.(*script.FromShares).Shares[1],
		to, to.Clauses[0], to.Clauses[0].Limit.(*script.Variable).NameSpan, to.Clauses[1], s.Statements[1], s.Statements[1].(*script.Save).Sent,
	} {
		got = append(got, node.Where().Text())
	}
	want := []string{
		"vars { account $a  monetary $m = balance($a, USD/2) }", "monetary $m = balance($a, USD/2)", "$m", "// why", "/* why */",
		"remaining from @d allowing unbounded overdraft", "{ max ($m) to { 10% kept remaining to @e } remaining kept }",
		"max ($m) to { 10% kept remaining to @e }", "$m", "remaining kept", "save [USD/2 *] from $a", "[USD/2 *]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestVariablesUseTheLatestEarlierDeclaration(t *testing.T) {
	s, _ := parse(`vars { number $n  number $n = $n } set_tx_meta("k", $n)`)
	if s.Vars[1].Origin.(*script.Variable).Decl != s.Vars[0] {
		t.Error("an origin does not see the earlier declaration")
	}
	if s.Statements[0].(*script.Call).Args[1].(*script.Variable).Decl != s.Vars[1] {
		t.Error("a statement does not see the later declaration")
	}
}

func TestParsingGoesOnAfterErrors(t *testing.T) {
	s, _ := parse("vars { number $a =\n account $b }\nsend [USD ] (source = { $b destination = )\nsave $a from $b")
	want := `(script [] [(var number $a ?) (var account $b _)] [(send (monetary USD ?) (list [(from $b _)]) ?) (save $a $b)])`
	if got := ourReading(s); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEveryPrefixGivesATree(t *testing.T) {
	for end := range len(everything) {
		agree(t, everything[:end])
	}
}

func TestRunnableKeepsLinesAndColumns(t *testing.T) {
	s, _ := parse("\ufeff/* é */ /* é\n/* 😀 */ */ set_tx_meta(\"é\", 1) // é")
	if got, want := s.Runnable(), "/* é */ /* ?\n/* ? */ */ set_tx_meta(\"é\", 1) // é\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func nested(open, middle, end string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(end, depth)
}

func sendOf(from, to string) string {
	return "send [USD/2 100] (\n  source = " + from + "\n  destination = " + to + "\n)\n"
}

var wideSend = sendOf("{ @users:1234:main  max [USD/2 10] from @users:1234:bonus  @users:1234:credit allowing overdraft up to [USD/2 50]  @world }",
	"{ 10% to @platform:fees  1/5 to @platform:taxes  2.5% to @partners:42:commission  remaining to @merchants:5678:main }")

// limits has, for each limit, a text of a given size and the largest size allowed.
var limits = []struct {
	name    string
	text    func(size int) string
	largest int
	message string
}{
	{"size", func(n int) string { return strings.Repeat(" ", n) }, script.MaxFileSize,
		"this script has 1048577 bytes, and the limit is 1048576"},
	{"parentheses", func(n int) string { return `set_tx_meta("k", ` + nested("(", "1", ")", n) + ")" }, script.MaxNesting - 1, tooDeep},
	{"negations", func(n int) string { return `set_tx_meta("k", ` + nested("-", "1", "", n) + ")" }, script.MaxNesting - 1, tooDeep},
	{"sources", func(n int) string { return sendOf(nested("oneof {", "@a", "}", n), "@b") }, script.MaxNesting - 2, tooDeep},
	{"destinations", func(n int) string { return sendOf("@a", nested("{ remaining to ", "@b", "}", n)) }, script.MaxNesting - 2, tooDeep},
	{"remaining first", func(n int) string { return strings.Repeat(sendOf("@a", "{ remaining to @b }"), n) }, script.MaxRereadTokens / 4,
		"the destinations that start with `{ remaining` hold more than 50000 tokens, which is the limit"},
	{"operators", func(n int) string { return `set_tx_meta("k", 1` + strings.Repeat(" - 1", n) + ")" }, script.MaxOperators,
		"this expression has more than 256 operators, which is the limit"},
	{"operators in a monetary", func(n int) string { return `save [USD 1` + strings.Repeat(" - 1", n) + "] from @a" }, script.MaxOperators,
		"this expression has more than 256 operators, which is the limit"},
	{"comments", func(n int) string { return nested("/* ", "", "*/ ", n+1) }, script.MaxNestedComments, tooManyComments},
	{"open comments", func(n int) string { return "/* " + strings.Repeat("/* */ ", n) }, script.MaxNestedComments, tooManyComments},
	{"digits", func(n int) string { return `set_tx_meta("k", ` + strings.Repeat("9", n) + ")" }, script.MaxDigits,
		"this number has 1001 digits, and the limit is 1000"},
	{"decimals", func(n int) string { return `set_tx_meta("k", 0.` + strings.Repeat("9", n-1) + "%)" }, script.MaxDigits,
		"this number has 1001 digits, and the limit is 1000"},
	{"interpolation", func(n int) string {
		text := "vars { account $a0 "
		for i := range n {
			text += fmt.Sprintf(`account $a%d = scoped(@$a%d:$a%[2]d, "") `, i+1, i)
		}
		return text + "}"
	}, 11, "this account name expands to more than 4096 characters, which is the limit"},
}

const (
	tooDeep         = "this is nested more than 32 levels deep, which is the limit"
	tooManyComments = "this comment holds more than 100 `/*`, which is the limit"
)

func TestLimits(t *testing.T) {
	for _, limit := range limits {
		t.Run(limit.name, func(t *testing.T) {
			if _, diagnostics := parse(limit.text(limit.largest)); source.HasErrors(diagnostics) {
				t.Errorf("at the limit: %s", render(diagnostics))
			}
			_, diagnostics := parse(limit.text(limit.largest + 1))
			if len(diagnostics) != 1 || diagnostics[0].Code != script.CodeLimit || diagnostics[0].Message != limit.message {
				t.Errorf("past the limit: %s", render(diagnostics))
			}
		})
	}
}

func TestLargeFiles(t *testing.T) {
	if s, diagnostics := parse(strings.Repeat(wideSend, 1000)); len(diagnostics) > 0 || len(s.Statements) != 1000 {
		t.Errorf("%d statements, %s", len(s.Statements), render(diagnostics))
	}
	for _, piece := range []string{"(", "{", "[A -", "$x ", "send ", "set_tx_meta([A -(", "f($x)", "/*", "\"", "é"} {
		_, diagnostics := parse("send " + strings.Repeat(piece, (script.MaxFileSize-5)/len(piece)))
		if !source.HasErrors(diagnostics) || len(diagnostics) > source.MaxDiagnostics {
			t.Errorf("a file full of %q has %d diagnostics", piece, len(diagnostics))
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, sends := range []int{1, 1000} {
		file := source.NewFile("a.num", strings.Repeat(wideSend, sends))
		b.Run(fmt.Sprint(sends, " sends"), func(b *testing.B) {
			b.SetBytes(int64(len(file.Text)))
			for b.Loop() {
				script.Parse(file)
			}
		})
	}
}

// BenchmarkOfficialParserAtTheLimits shows what the limits let through.
func BenchmarkOfficialParserAtTheLimits(b *testing.B) {
	for _, limit := range limits {
		text := limit.text(limit.largest)
		b.Run(limit.name, func(b *testing.B) {
			for b.Loop() {
				numscript.Parse(text)
			}
		})
	}
}

func TestAnErrorThatReadsNothingIsSaidOnce(t *testing.T) {
	if _, diagnostics := parse("set_tx_meta { }"); len(diagnostics) != 1 {
		t.Errorf("got %s", render(diagnostics))
	}
}
