package dialect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/generate"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/dialect"
	"github.com/numprove/numprove/source"
)

// parse reads ";" as a line break.
func parse(t *testing.T, text string) *script.Script {
	t.Helper()
	s, diagnostics := script.Parse(source.NewFile("x.num", strings.ReplaceAll(text, ";", "\n")))
	if source.HasErrors(diagnostics) {
		t.Fatalf("%s: %v", text, diagnostics[0].Message)
	}
	return s
}

func wantRefusal(t *testing.T, judge func(*script.Script) *dialect.Refusal, text, construct, at string) {
	t.Helper()
	got, place := "", ""
	if refusal := judge(parse(t, text)); refusal != nil {
		got, place = refusal.Construct, strings.ReplaceAll(refusal.Text(), "\n", ";")
	}
	if got != construct || place != at {
		t.Errorf("%s: got %q at %q, want %q at %q", text, got, place, construct, at)
	}
}

func TestWhatTheMachineRefuses(t *testing.T) {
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

		{`#![feature("experimental-oneof")];` + to("@a"), "a `#![feature]` header", `#![feature("experimental-oneof")]`},
		{"", "a script with no statement", ""},
		{`vars {;};set_tx_meta("k", 1)`, "an empty `vars` block", "vars {;}"},
		{declare("number $b = 1"), "a computed variable", "1"},
		{declare("monetary $b = overdraft($a, USD)"), "the function `overdraft`", "overdraft($a, USD)"},
		{declare("number $b = meta($a, $s)"), "a metadata key that is not a literal", "$s"},
		{send("balance(@a, USD)", "@a", "@b"), "a function call inside an expression", "balance(@a, USD)"},
		{send("($m)", "@a", "@b"), "parentheses", "($m)"},
		{send("[USD 1_0]", "@a", "@b"), "`_` in a number", "1_0"},
		{send("[USD $n]", "@a", "@b"), "a monetary whose amount is not a plain number", "$n"},
		{send("[USD -1]", "@a", "@b"), "a minus sign", "-1"},
		{send("[USD *]", "{;@a;@world;}", "@b"), "sending all of an unbounded source", "@world"},
		{send("[USD *]", "{;1/1 from @a;}", "@b"), "sending all of a source with shares", "{;1/1 from @a;}"},
		{from("@u:$a"), "an interpolated account", "@u:$a"},
		{from(`@a \ "RED"`), "a colour", `"RED"`},
		{from("@a with scaling through @b"), "asset scaling", "@a with scaling through @b"},
		{from("oneof {;@a;}"), "`oneof`", "oneof {;@a;}"},
		{from("{;}"), "an empty list of sources", "{;}"},
		{from("@world allowing unbounded overdraft"), "an overdraft on @world", "@world allowing unbounded overdraft"},
		{from("{;{;@world;};@a;}"), "an unbounded source that is not the last", "{;@world;}"},
		{from("{;{;@b;max $m from $a;};$a;@b;}"), "a source that lists @b twice", "@b"},
		{from("{;{;1/1 from @a;};}"), "shares inside another source", "{;1/1 from @a;}"},
		{from("{;@a @b;}"), "a clause that does not start a line", "@b"},
		{from("{;@a }"), "a clause that does not start a line", "}"},
		{from("max $m;from @a"), "a line break inside a clause", "from"},
		{to("oneof {;max $m to @a;remaining kept;}"), "`oneof`", "oneof {;max $m to @a;remaining kept;}"},
		{to("{;$n/2 to @a;remaining kept;}"), "a division", "$n/2"},
		{to("{;1/2 to @a;}"), "shares that do not add up to 100%", "{;1/2 to @a;}"},
		{to("{;$p to @a;}"), "a variable share with no `remaining`", "{;$p to @a;}"},
		{to("{;100% to @a;remaining kept;}"), "`remaining` after shares that add up to 100%", "{;100% to @a;remaining kept;}"},
		{`set_tx_meta("k", 150%)`, "a portion above 100%", "150%"},
	} {
		wantRefusal(t, dialect.Machine, c.script, c.construct, c.at)
	}
}

func TestWhatTheOthersRefuse(t *testing.T) {
	const backwards, scoped = "send [USD 1] (destination = @b source = @a)", `set_tx_meta("k", scoped(@a, "eu"))`
	for _, judge := range []func(*script.Script) *dialect.Refusal{dialect.Numscript, dialect.Interpreter, dialect.Ledger3} {
		wantRefusal(t, judge, backwards, "`destination` before `source`", "@b")
		wantRefusal(t, judge, "print 1", "`print`", "print 1")
		wantRefusal(t, judge, "fail", "`fail`", "fail")
	}
	wantRefusal(t, dialect.Numscript, scoped, "", "")
	wantRefusal(t, dialect.Interpreter, scoped, "`scoped`", `scoped(@a, "eu")`)
	wantRefusal(t, dialect.Interpreter, `set_tx_meta("a key", USD/256)`, "", "")
	wantRefusal(t, dialect.Ledger3, `set_tx_meta("k", USD/255)`, "", "")
	wantRefusal(t, dialect.Ledger3, `set_tx_meta("k", USD/256)`, "the asset USD/256", "USD/256")
}

func TestTheLayoutFixChangesNoTokenAndSuitsTheMachine(t *testing.T) {
	words := func(file *source.File) (texts []string) {
		tokens, _ := script.Lexemes(file)
		for _, token := range tokens {
			texts = append(texts, token.Text())
		}
		return texts
	}
	random, mended := seeded.Random(1), 0
	gaps := []string{" ", "  ", "\n", "\n \n", "\r\n", " // note\n", " /* note */ ", "\n// note\n", "\n/* note */\n"}
	for range 500 {
		tidy := parse(t, generate.Script(random, generate.Options{NoScaling: true, NoScopes: true, ForMachine: true}))
		if dialect.Machine(tidy) != nil {
			continue
		}
		var text strings.Builder
		for line := range strings.Lines(tidy.File.Text) {
			text.WriteString(strings.TrimSpace(line) + gaps[random.IntN(len(gaps))])
		}
		untidy := parse(t, text.String())
		refusal := dialect.Machine(untidy)
		if refusal == nil {
			continue
		} else if refusal.Layout == nil {
			t.Fatalf("no fix for %s in\n%s", refusal.Construct, untidy.File.Text)
		}
		fixed := untidy.File.Apply([]source.Edit{*refusal.Layout})
		if dialect.Machine(parse(t, fixed.Text)) != nil || !slices.Equal(words(fixed), words(tidy.File)) || strings.Count(fixed.Text, "note") != strings.Count(text.String(), "note") {
			t.Fatalf("%s\nbecame\n%s", untidy.File.Text, fixed.Text)
		}
		mended++
	}
	if mended < 100 {
		t.Errorf("only %d scripts were mended", mended)
	}
}
