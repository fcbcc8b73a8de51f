package script_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/internal/corpus"
	"github.com/numprove/numprove/internal/generate"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// rounds is how many texts each parity test tries.
var rounds = seeded.Times(2000)

func parse(text string) (*script.Script, []source.Diagnostic) {
	return script.Parse(source.NewFile("a.num", text))
}

func has(diagnostics []source.Diagnostic, codes ...string) bool {
	return slices.ContainsFunc(diagnostics, func(d source.Diagnostic) bool { return slices.Contains(codes, d.Code) })
}

// agree holds our parser to the official one, and reports whether they accept the text.
func agree(t *testing.T, text string) bool {
	t.Helper()
	s, diagnostics := parse(text)
	checkPlaces(t, s, diagnostics)
	if has(diagnostics, script.CodeLimit) {
		return false
	}
	accepted := !has(diagnostics, script.CodeSyntax)
	official := numscript.Parse(text)
	problems := official.GetParsingErrors()
	if strict := accepted && !has(diagnostics, script.CodeByteOrderMark, script.CodeFinalComment); strict != (len(problems) == 0) {
		t.Fatalf("%q\nwe say %s\nthe official parser says %v", text, render(diagnostics), problems)
	}
	if !accepted {
		return false
	}
	sameReading := func(official numscript.ParseResult) {
		if ours, theirs := ourReading(s), officialReading(official); ours != theirs {
			t.Fatalf("%q\nwe read    %s\nthey read  %s", text, ours, theirs)
		}
	}
	if len(problems) == 0 {
		sameReading(official)
	}
	if runnable := s.Runnable(); runnable != text || len(problems) > 0 {
		official = numscript.Parse(runnable)
		if problems := official.GetParsingErrors(); len(problems) > 0 {
			t.Fatalf("%q is not runnable: %v", text, problems)
		}
		sameReading(official)
	}
	return true
}

// checkPlaces holds for broken texts too, since an editor shows them.
func checkPlaces(t *testing.T, s *script.Script, diagnostics []source.Diagnostic) {
	t.Helper()
	within := func(span source.Span) {
		if span.File != s.File || span.Start < 0 || span.Start > span.End || span.End > len(s.File.Text) {
			t.Fatalf("%q has a span from %d to %d", s.File.Text, span.Start, span.End)
		}
	}
	s.Inspect(func(node script.Node) bool {
		within(node.Where())
		if _, bad := node.(*script.Bad); bad && !source.HasErrors(diagnostics) {
			t.Fatalf("%q has a gap but no error", s.File.Text)
		}
		return true
	})
	for _, d := range diagnostics {
		within(d.Span)
		for _, fix := range d.Fixes {
			if s.File.Apply(fix.Edits).Text == s.File.Text {
				t.Fatalf("%q: the fix %q does nothing", s.File.Text, fix.Title)
			}
		}
	}
}

// agreeOnMany also makes sure that the texts fall on both sides.
func agreeOnMany(t *testing.T, count int, text func(*rand.Rand) string) {
	t.Helper()
	r, accepted := seeded.Random(2), 0
	for range count {
		if agree(t, text(r)) {
			accepted++
		}
	}
	t.Logf("%d of %d accepted", accepted, count)
	if accepted < count/20 || accepted == count {
		t.Errorf("%d of %d texts are accepted, which tests too little", accepted, count)
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func soup(r *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(pick(r, pieces...))
	}
	return text.String()
}

func TestParityOnTheCorpus(t *testing.T) {
	for _, entry := range corpus.Load(t) {
		if _, diagnostics := parse(entry.Text); !agree(t, entry.Text) || source.HasErrors(diagnostics) {
			t.Errorf("%s: %s", entry.Name, render(diagnostics))
		}
	}
}

func TestParityOnGeneratedScripts(t *testing.T) {
	r := seeded.Random(2)
	for range rounds / 4 {
		if text := generate.Script(r, generate.Options{}); !agree(t, text) {
			t.Fatalf("rejected:\n%s", text)
		}
	}
}

func mutate(r *rand.Rand, parts, spare []string) string {
	for range 1 + r.IntN(2) {
		if len(parts) == 0 {
			break
		}
		at, other := r.IntN(len(parts)), r.IntN(len(parts))
		switch r.IntN(5) {
		case 0:
			parts = slices.Delete(parts, at, at+1)
		case 1:
			parts = slices.Insert(parts, at, pick(r, spare...))
		case 2:
			parts[at] = pick(r, spare...)
		case 3:
			parts[at] = parts[other]
		default:
			parts[at], parts[other] = parts[other], parts[at]
		}
	}
	return strings.Join(parts, "")
}

func TestParityOnMutations(t *testing.T) {
	entries := corpus.Load(t)
	original := func(r *rand.Rand) string {
		if r.IntN(3) == 0 {
			return generate.Script(r, generate.Options{})
		}
		return pick(r, entries...).Text
	}
	t.Run("tokens", func(t *testing.T) {
		tokens := regexp.MustCompile(`(?:"[^"]*"|[$@]?[\w/:%]+|\S)\s*`)
		spare := strings.SplitAfter(`vars max source destination send from up to remaining allowing unbounded overdraft `+
			`oneof kept save with scaling through feature #! ( ) [ ] { } , = * + - - - / \ : $x @a @$x USD 1 1% "s" f() tox`, " ")
		agreeOnMany(t, rounds, func(r *rand.Rand) string { return mutate(r, tokens.FindAllString(original(r), -1), spare) })
	})
	t.Run("characters", func(t *testing.T) {
		spare := strings.Split("aZ09_-+*/\\\"$@:.%#!,=()[]{} \t\r\n\f\x00é\u00a0\ufeff\xff", "")
		agreeOnMany(t, rounds, func(r *rand.Rand) string { return mutate(r, strings.Split(original(r), ""), spare) })
	})
}

func TestParityOnComments(t *testing.T) {
	agreeOnMany(t, rounds, func(r *rand.Rand) string {
		return pick(r, "/*", "/*", "f()") + soup(r, 12, "/*", "/*", "*/", "*/", "/", "*", "//", "\n", "\r", " ", "é",
			"a()", "b()", "/* c */", `d("*/")`, `e("/*")`) + pick(r, "*/", "*/", "*/g()", "\n", "")
	})
}

func TestParityOnCommentsInsideExpressions(t *testing.T) {
	agreeOnMany(t, rounds, func(r *rand.Rand) string {
		return "f(1" + soup(r, 5, "/", "/", "/**/", "/**/", "/*", "*/", "2", "\n", ")") + pick(r, "2)", ")", "2)\n", "2)//*")
	})
}

func TestParityOnStrings(t *testing.T) {
	agreeOnMany(t, rounds, func(r *rand.Rand) string {
		return `f("` + soup(r, 7, `"`, `\`, `\"`, `\"`, `","`, `\",`, "a", ")", `") g("`, "\n", "é", "\xff\xfe", "//") + `")` + soup(r, 1, ` // "`+"\n")
	})
}

func TestParityOnLiterals(t *testing.T) {
	agreeOnMany(t, rounds, func(r *rand.Rand) string {
		pieces := []string{"1", "0", "_", ".", "%", "/", "A", "$a", "@a", ":", ":b", "-", " ", "$", "/**/"}
		return "f([" + pick(r, "A", "1", "@a", "$a") + soup(r, 5, pieces...) + "])"
	})
}

// A minus may subtract, or start the next of two expressions that stand side by side.
func TestParityOnMinus(t *testing.T) {
	agreeOnMany(t, rounds/5, func(r *rand.Rand) string {
		expr := func() string {
			return pick(r, "$a", "-1", "@b ", "(2)") + soup(r, 3, " - 3", " -$c", " - -4", " + 5", "/6", " - @d:$e ", " - f(7 - 8)", " - [A -9]", " -(1 - 2)")
		}
		from := func() string {
			return expr() + pick(r, "", "", ` \ `+expr(), " with scaling through "+expr(), " allowing unbounded overdraft",
				" allowing overdraft up to "+expr(), ` \ `+expr()+" allowing overdraft up to "+expr())
		}
		send := func(source, destination string) string {
			return "send $m (source = " + source + " destination = " + destination + ")"
		}
		return pick(r,
			"save ["+expr()+pick(r, "", "", " *", " "+expr())+"] from "+expr(),
			send("{"+from()+" "+from()+"}", "@z"),
			send("oneof {"+from()+" max "+expr()+" from "+from()+" "+from()+"}", "@z"),
			send("{"+expr()+" from "+pick(r, "", "max $m from ")+from()+" "+expr()+" from "+from()+"}", "@z"),
			send("@z", "{"+expr()+" to "+expr()+" "+expr()+pick(r, " kept", " to "+expr())+"}"),
			send("@z", "{ max "+expr()+" to "+expr()+pick(r, "", " kept")+" remaining to "+expr()+"}"),
		)
	})
}

var quirks = map[string]string{
	`f([USD/2 -5])`:                `(f [(monetary USD/2 (- 5))])`,
	`f([$a - 5 3])`:                `(f [(monetary (- $a 5) 3)])`,
	`f([$a -5 + 3])`:               `(f [(monetary $a (+ (- 5) 3))])`,
	`f([$a -5 - 3])`:               `(f [(monetary (- $a 5) (- 3))])`,
	`f([$a (1)])`:                  `(f [(monetary $a 1)])`,
	`f(USD/2, USD / 2)`:            `(f [USD/2 (/ USD 2)])`,
	`f(-1/2 - 3 - 4/5)`:            `(f [(- (- (/ (- 1) 2) 3) (/ 4 5))])`,
	`f(@a-1 :to, @$a-1)`:           `(f [@["a-1" "to"] (- @[$a] 1)])`,
	`f(1_000, 010, 2.50%)`:         `(f [1000 10 (% 1/40)])`,
	`f("a\"b", "c\")`:              `(f ["a\\\"b" "c\\"])`,
	`sender() to_() overdraft()`:   `(sender []) (to_ []) (overdraft [])`,
	`/* a /* b */ f() /* c */ g()`: `(g [])`,
	`/* a /* b */ f()`:             `(f [])`,
	"\ufefff() // end":             `(f [])`,
	`f(1//* a */2)`:                `(f [(/ 1 2)])`,
	`f() //* a */`:                 `(f [])`,
	"// a\rf()":                    `(f [])`,
	`send $m (source = { $a $b } destination = { remaining to $c })`:  `(send $m (list [(from $a _) (from $b _)]) (shares [(clause _ $c)]))`,
	`send $m (source = { $p from $a -1/2 from $b } destination = $c)`: `(send $m (shares [(clause $p (from $a _)) (clause (/ (- 1) 2) (from $b _))]) $c)`,
}

func TestQuirks(t *testing.T) {
	for text, want := range quirks {
		s, _ := parse(text)
		if got := readNodes(s.Statements); !agree(t, text) || got != "["+want+"]" {
			t.Errorf("%s\ngot  %s\nwant [%s]", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range quirks {
		f.Add(text)
	}
	f.Add(everything)
	f.Fuzz(func(t *testing.T, text string) { agree(t, text) })
}
