package props

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/source"
)

func formatted(t *testing.T, text string) string {
	t.Helper()
	file := source.NewFile("", text)
	edits, diagnostics := Format(file)
	if len(diagnostics) > 0 {
		t.Fatalf("%q: %s", text, diagnostics[0].Message)
	}
	return file.Apply(edits).Text
}

func TestFormat(t *testing.T) {
	for text, want := range map[string]string{
		"":        "",
		" \n\t\n": "",
		"\n\n  prop  a :success=>sent ( $a , USD/2 )>=- 1":                           "prop a: success => sent($a, USD/2) >= -1\n",
		"let a=7%2+7% *$x-7 %$x- -1-(- - 2)":                                         "let a = 7 % 2 + 7% * $x - 7 % $x - -1 - (- -2)\n",
		"let a=USD /2+[ USD/2  -5 ]+[$a(1)]":                                         "let a = USD / 2 + [USD/2 -5] + [$a (1)]\n",
		"fn f ( int,int ) :int":                                                      "fn f(int, int): int\n",
		"assume not(a)and(first . $x>sum (a in @b:* :1))":                            "assume not (a) and (first.$x > sum(a in @b:*: 1))\n",
		"assume forall x in ints:#! [ trigger f(x) ]f(x)":                            "assume forall x in ints: #![trigger f(x)] f(x)\n",
		"let a = \"x  ,y\"//b  c \t\n\n\n\n   /* d\n  e */\n\n":                      "let a = \"x  ,y\" //b  c\n\n/* d\n  e */\n",
		"\ufeff let a=1\r\n\r\n\r\nlet b=\r\n2":                                      "\ufefflet a = 1\r\n\r\nlet b =\r\n  2\r\n",
		"prop a:\nb\n// c\nand f(\nd,\ne\n)\n// f\nprop g: h":                        "prop a:\n  b\n    // c\n    and f(\n      d,\n      e\n    )\n// f\nprop g: h\n",
		"for A{\nprop a: b\n=>c by{\nassert d\nor e\n// f\n}\n}\nfor B{ }":           "for A {\n  prop a: b\n    => c by {\n    assert d\n      or e\n    // f\n  }\n}\nfor B {}\n",
		"let a=if(b)then-1 else(c)\nfor A ,B{}\ninvariant i except A ,B :true":       "let a = if (b) then -1 else (c)\nfor A, B {}\ninvariant i except A, B: true\n",
		"scenario s  from  empty{\nrun any of A ,B\nup to 2 times sharing $a ,$b\n}": "scenario s from empty {\n  run any of A, B\n    up to 2 times sharing $a, $b\n}\n",
		"prop a: b\nby {\nassert c\n}":                                               "prop a: b\n  by {\n    assert c\n  }\n",
		"scenario s\n{\nvars{\nnumber $n\n}\nrun A\nwith $a=-1,$b=2\n\tfind f:x}":    "scenario s\n{\n  vars {\n    number $n\n  }\n  run A\n    with $a = -1, $b = 2\n  find f: x }\n",
	} {
		if got := formatted(t, text); got != want {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
		requireFaithful(t, text)
	}
}

func TestFormatLeavesWhatItCannotRead(t *testing.T) {
	wide := "let a = " + strings.Repeat("(\n", 900) + "1" + strings.Repeat("\n)", 900)
	for text, code := range map[string]string{"prop  a: 1 +": CodeSyntax, "let  a = 1 /* b": CodeSyntax, wide: CodeLimit} {
		edits, diagnostics := Format(source.NewFile("", text))
		if edits != nil || len(diagnostics) != 1 || diagnostics[0].Code != code {
			t.Errorf("%.20q: %d edits, %v", text, len(edits), diagnostics)
		}
	}
}

// meaning spells out a file's formulas and comments.
func meaning(file *File) (parts []string) {
	blocks := []*Block{&file.Block}
	for _, block := range file.Fors {
		blocks = append(blocks, &block.Block)
	}
	for _, scenario := range file.Scenarios {
		blocks = append(blocks, &scenario.Block)
	}
	for _, block := range blocks {
		parts = append(parts, outline(block))
		for _, let := range slices.Concat(block.Lets, file.Invariants) {
			parts = append(parts, let.Value.String())
		}
		for _, assumption := range block.Assumptions {
			parts = append(parts, assumption.Formula.String())
		}
		for _, property := range block.Properties {
			parts = append(parts, property.Formula.String())
		}
	}
	for _, comment := range file.Comments {
		parts = append(parts, strings.TrimRight(comment.Text(), " \t"))
	}
	return parts
}

// requireFaithful reports whether the text could be read at all.
func requireFaithful(t *testing.T, text string) bool {
	t.Helper()
	before, diagnostics := Parse(source.NewFile("", text))
	if source.HasErrors(diagnostics) {
		return false
	}
	once := formatted(t, text)
	if twice := formatted(t, once); twice != once {
		t.Fatalf("%q became %q, then %q", text, once, twice)
	}
	if after, _ := Parse(source.NewFile("", once)); !slices.Equal(meaning(before), meaning(after)) {
		t.Fatalf("%q means something else as %q", text, once)
	}
	return true
}

func exampleTexts(t testing.TB) (texts []string) {
	paths, err := filepath.Glob("../examples/*/*.props")
	if err != nil || len(paths) == 0 {
		t.Fatal("no examples", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

func TestFormatForgetsSpacing(t *testing.T) {
	r := seeded.Random(1)
	for _, text := range exampleTexts(t) {
		var spread strings.Builder
		end := 0
		for _, p := range piecesOf(source.NewFile("", text)) {
			spread.WriteString(strings.ReplaceAll(text[end:p.start], "\n  ", "\n") + strings.Repeat("\t ", r.IntN(3)) + p.text)
			end = p.end()
		}
		if got, want := formatted(t, spread.String()), formatted(t, text); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestFormatWithAnyGaps(t *testing.T) {
	r := seeded.Random(2)
	gaps := []string{"", "  ", "\t", "\n", "\r\n\r\n\r\n", "\r", " /* a */", "/* b\n*/", " // c \n"}
	read := 0
	for _, text := range slices.Repeat(append(exampleTexts(t), everything, ledger), 20) {
		var changed strings.Builder
		end := 0
		for _, p := range piecesOf(source.NewFile("", text)) {
			gap := text[end:p.start]
			if r.IntN(6) == 0 {
				gap += gaps[r.IntN(len(gaps))]
			}
			changed.WriteString(gap + p.text)
			end = p.end()
		}
		if requireFaithful(t, changed.String()) {
			read++
		}
	}
	if read < 500 {
		t.Errorf("only %d texts could be read", read)
	}
}

func FuzzFormat(f *testing.F) {
	f.Add(everything)
	f.Add(ledger)
	for _, c := range messages {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) { requireFaithful(t, text) })
}
