package script

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

func TestOlderRuntimeRefusal(t *testing.T) {
	// ";" stands for a line break.
	const vars = "vars {;account $a;portion $p;number $n;string $s;monetary $m;"
	send := func(amount, from, to string) string {
		return vars + "};send " + amount + " (;source = " + from + ";destination = " + to + ";);"
	}
	from := func(from string) string { return send("$m", from, "@z") }
	to := func(to string) string { return send("$m", "@y", to) }
	declare := func(decl string) string { return vars + decl + `;};set_tx_meta("k", 1)` }
	for _, c := range []struct{ script, construct, at string }{
		{from("{;@a;max [USD 1] + $m from @world;$a allowing overdraft up to $m;@b allowing unbounded overdraft;}"), "", ""},
		{from("{;1/2 from @a;50% from @a;}"), "", ""},
		{to("{;$p to @a;1 / 3 kept;remaining to {;max $m to @b;remaining kept;};}"), "", ""},
		{send("[USD *]", "max $m from @world", "@z") + "// done;save [USD *] from $a;", "", ""},
		{declare(`monetary $b = balance($a, USD);account $o = meta(@a, "k")`), "", ""},

		{`#![feature("experimental-oneof")];` + to("@a"), "a `#![feature]` header", `"experimental-oneof"`},
		{"", "a script with no statement", ""},
		{`vars {;};set_tx_meta("k", 1)`, "an empty `vars` block", "vars {;}"},
		{declare("number $b = 1"), "a computed variable", "1"},
		{declare("monetary $b = overdraft($a, USD)"), "the function overdraft()", "overdraft($a, USD)"},
		{declare("number $b = meta($a, $s)"), "a metadata key that is not a literal", "$s"},
		{send("balance(@a, USD)", "@a", "@b"), "a function call inside an expression", "balance(@a, USD)"},
		{send("($m)", "@a", "@b"), "parentheses", "($m)"},
		{send("[USD 1_0]", "@a", "@b"), "`_` in a number", "1_0"},
		{send("[USD $n]", "@a", "@b"), "a monetary whose amount is not a literal", "$n"},
		{send("[USD -1]", "@a", "@b"), "a minus sign", "-1"},
		{send("[USD *]", "{;@a;@world;}", "@b"), "sending all of an unbounded source", "{;@a;@world;}"},
		{send("[USD *]", "{;1/1 from @a;}", "@b"), "sending all of a source with shares", "{;1/1 from @a;}"},
		{from("@u:$a"), "an interpolated account", "@u:$a"},
		{from(`@a \ "RED"`), "a coloured asset", `"RED"`},
		{from("@a with scaling through @b"), "asset scaling", "@a with scaling through @b"},
		{from("oneof {;@a;}"), "`oneof`", "oneof {;@a;}"},
		{from("{;}"), "an empty list of sources", "{;}"},
		{from("@world allowing unbounded overdraft"), "an overdraft on @world", "@world allowing unbounded overdraft"},
		{from("{;{;@world;};@a;}"), "an unbounded source that is not last", "{;@world;}"},
		{from("{;$a;{;@b;max $m from $a;};}"), "an account listed twice in a source", "$a"},
		{from("{;{;1/1 from @a;};}"), "shares inside another source", "{;1/1 from @a;}"},
		{from("{;@a @b;}"), "a missing line break", "@"},
		{from("{;@a }"), "a missing line break", "}"},
		{from("max $m;from @a"), "a line break inside a clause", "from"},
		{to("oneof {;max $m to @a;remaining kept;}"), "`oneof`", "oneof {;max $m to @a;remaining kept;}"},
		{to("{;$n/2 to @a;remaining kept;}"), "a division", "$n/2"},
		{to("{;1/2 to @a;}"), "shares that do not add up to 100%", "{;1/2 to @a;}"},
		{to("{;$p to @a;}"), "a variable share with no `remaining`", "{;$p to @a;}"},
		{to("{;100% to @a;remaining kept;}"), "`remaining` after shares that add up to 100%", "{;100% to @a;remaining kept;}"},
		{`set_tx_meta("k", 150%)`, "a portion above 100%", "150%"},
	} {
		s, diagnostics := Parse(source.NewFile("x.num", strings.ReplaceAll(c.script, ";", "\n")))
		if source.HasErrors(diagnostics) {
			t.Errorf("%s: %v", c.script, diagnostics[0].Message)
			continue
		}
		construct, at := OlderRuntimeRefusal(s)
		if text := strings.ReplaceAll(at.Text(), "\n", ";"); construct != c.construct || text != c.at {
			t.Errorf("%s: got %q at %q, want %q at %q", c.script, construct, text, c.construct, c.at)
		}
	}
}
