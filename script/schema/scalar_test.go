package schema

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/source"
	"go.yaml.in/yaml/v3"
)

const head = "transactions:\n  é: # 😀\n    script: "

// spellings each hold the words ONE, TWO and END once.
var spellings = map[string]string{
	"literal.yaml":     head + "|\n      ONE é😀\n\n        TWO\t\n      END\n    description: x\n",
	"strip.yaml":       head + "|- # ONE?\n\n      ONE\n      \n       \n      TWO END\n",
	"keep.yaml":        head + "|+\n      ONE\n      TWO END\n\n\nchart: {}\n",
	"indicator.yaml":   head + "|2\n         ONE\n      TWO END",
	"folded.yaml":      head + ">\n      ONE a\n      b\n\n      TWO\n        c\n\n\n      d \n      END\n",
	"folded-more.yaml": head + ">-1\n       ONE\n\n     TWO\n     END\n",
	"plain.yaml":       head + "ONE a  \n      TWO\n\n\n       END # c\n",
	"single.yaml":      head + "' ONE ''é''\n\n      TWO \n      END '\n",
	"double.yaml":      head + `"ONE \"\x41\u00e9\U0001F600\L\n\t \` + "\n\n      \\ TWO\n\n      \\ a\n      END\"\n",
	"tagged.yaml":      head + "!!str &a # c\n      |\n      ONE\n      TWO END\n",
	"alias.yaml":       "x: &a |\n  ONE\n  TWO END\n" + head + "*a\n",
	"merged.yaml":      "x: &a\n  script: ONE TWO END\ntransactions:\n  A:\n    <<: *a\n",
	"flow.yaml":        `{é: "😀", transactions: {A: {script: "ONE\nTWO END"}}}`,
	"separator.yaml":   "x: \"a\u2028 b\u0085 c\"\n" + head + "|\n      ONE\n      TWO END\n",
	"tabs.json":        "\t{\n\t\"x\": [1, {}],\n\t\"transactions\"\n: {\"A\": {\"script\":\t\"ONE \\/ \\ud83d\\ude00 \\ud83d \u2028 é\\r\\nTWO END\"}}}",
}

func eachSpelling(t *testing.T, test func(t *testing.T, host, script *source.File)) {
	for name, text := range spellings {
		for ending, text := range map[string]string{"lf": text, "bom-crlf": source.ByteOrderMark + strings.ReplaceAll(text, "\n", "\r\n")} {
			t.Run(name+"/"+ending, func(t *testing.T) {
				host := source.NewFile(name, text)
				test(t, host, onlyScript(t, host))
			})
		}
	}
}

func onlyScript(t *testing.T, host *source.File) *source.File {
	t.Helper()
	schema, diagnostics := Parse(host)
	if schema == nil || len(schema.Templates) != 1 || len(diagnostics) > 0 {
		t.Fatalf("got %v and %v from %q", schema, diagnostics, host.Text)
	}
	return schema.Templates[0].Script
}

func word(file *source.File, text string) source.Span {
	at := strings.LastIndex(file.Text, text)
	return file.Span(at, at+len(text))
}

func TestPlacesInsideAScalarAreExact(t *testing.T) {
	eachSpelling(t, func(t *testing.T, host, script *source.File) {
		checkOrigins(t, script)
		for _, text := range []string{"ONE", "TWO", "END"} {
			inner, outer := word(script, text), word(host, text)
			if inner.Outer() != outer || inner.Location() != outer.Location() || inner.Line() != outer.Line() {
				t.Errorf("%s is at %s, want %s", text, inner.Location(), outer.Location())
			}
			if at, ok := script.Inner(outer.End); !ok || at != inner.End {
				t.Errorf("the end of %s maps back to %d, %t, want %d", text, at, ok, inner.End)
			}
		}
		if _, ok := script.Inner(word(host, "transactions").Start); ok {
			t.Error("a key is inside the script")
		}
	})
}

func TestEditsAreWrittenInTheScalarsStyle(t *testing.T) {
	eachSpelling(t, func(t *testing.T, host, script *source.File) {
		two := word(script, "TWO")
		for _, edit := range []source.Edit{
			{Span: two, NewText: `it's "é" \`},
			{Span: two, NewText: "a\nb\n\nc"},
			{Span: script.Span(two.Start, two.Start), NewText: "new\n"},
			{Span: two.To(word(script, "END")), NewText: "x"},
		} {
			outer, ok := source.Outer(edit)
			if !ok {
				t.Errorf("cannot write %q", edit.NewText)
				continue
			}
			edited := host.Apply([]source.Edit{outer})
			if got, want := onlyScript(t, edited).Text, script.Apply([]source.Edit{edit}).Text; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if host.Newline() == "\r\n" && strings.Count(edited.Text, "\n") != strings.Count(edited.Text, "\r\n") {
				t.Errorf("mixed line endings in %q", edited.Text)
			}
		}
	})
}

func TestWholeLinesOfABlockAreEdited(t *testing.T) {
	host := source.NewFile("x.yaml", head+"|\n      a\n\n      b\n    runtime: machine\n")
	script := onlyScript(t, host)
	for want, edit := range map[string]source.Edit{
		"\n      b\n":                     {Span: script.Span(0, 2)},
		"      a\n\n":                     {Span: script.Span(3, 5)},
		"      a\n      c\n      b\n":     {Span: script.Span(2, 2), NewText: "c"},
		"      a\n\n      b\n        c\n": {Span: script.Span(5, 5), NewText: "  c\n"},
	} {
		outer, _ := source.Outer(edit)
		if got := host.Apply([]source.Edit{outer}).Text; got != head+"|\n"+want+"    runtime: machine\n" {
			t.Errorf("got %q, want the lines %q", got, want)
		}
	}
}

func TestAnEditThatWouldEndTheScalarIsRefused(t *testing.T) {
	script := onlyScript(t, source.NewFile("x.yaml", spellings["plain.yaml"]))
	if edit, ok := source.Outer(source.Edit{Span: word(script, "END"), NewText: "a # b"}); ok {
		t.Errorf("got %q", edit.NewText)
	}
}

// checkOrigins holds each character against what it is said to be spelled by.
func checkOrigins(t *testing.T, script *source.File) {
	t.Helper()
	end := 0
	for at, c := range script.Text {
		char := string(c)
		outer := script.Span(at, at+len(char)).Outer()
		written, unescaped := outer.Text(), ""
		if quoted := []byte(`"` + written + `"`); json.Unmarshal(quoted, &unescaped) != nil {
			_ = yaml.Unmarshal(quoted, &unescaped)
		}
		isBreak := (c == ' ' || c == '\n') && lineBreak(written) == len(written)
		if outer.Start < end || written != char && unescaped != char && !isBreak && char+written != "'''" {
			t.Fatalf("%q at %d of %q is spelled %q at %d", char, at, script.Text, written, outer.Start)
		}
		if back, ok := script.Inner(outer.Start); !ok || back != at {
			t.Fatalf("%d of %q maps back to %d, %t", at, script.Text, back, ok)
		}
		end = outer.End
	}
}

func FuzzOffsets(f *testing.F) {
	for name, text := range spellings {
		f.Add(text, strings.HasSuffix(name, ".json"))
	}
	for _, text := range []string{"|+\n\n      \n", "|1\n       \n", ">\n      a\u2028\n      b", `""`, "|", "\"\\\n\""} {
		f.Add(head+text, false)
	}
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		checkFile(t, source.NewFile(map[bool]string{true: "x.json", false: "x.yaml"}[isJSON], text))
	})
}

// checkFile counts the scripts that it checks.
func checkFile(t *testing.T, file *source.File) int {
	schema, diagnostics := Parse(file)
	for _, d := range diagnostics {
		if strings.Contains(d.Message, "cannot be located") || d.Span.End > len(file.Text) {
			t.Fatalf("%q: %s", file.Text, d.Message)
		}
	}
	if schema == nil {
		return 0
	}
	for _, template := range schema.Templates {
		checkOrigins(t, template.Script)
	}
	return len(schema.Templates)
}

func TestOffsetsOfGeneratedScalars(t *testing.T) {
	const indent = "      "
	random := seeded.Random(2)
	openers := []string{"", `"`, "'", "|\n", "|+\n", "|-2\n", ">\n", ">+\n", ">1\n"}
	pieces := []string{"a", "é", " ", "\t", "''", `\n`, `\ `, `\`, "\n", "\n" + indent, "\n" + indent, "\r\n" + indent, "\r" + indent, "\u0085" + indent, "\u2028" + indent}
	checked := 0
	for range 20_000 {
		opener := openers[random.IntN(len(openers))]
		text := head + opener + indent
		for range random.IntN(9) {
			text += pieces[random.IntN(len(pieces))]
		}
		if len(opener) == 1 {
			text += opener
		}
		checked += checkFile(t, source.NewFile("x.yaml", text))
	}
	if checked < 10_000 {
		t.Errorf("only %d were valid", checked)
	}
}

func BenchmarkParse(b *testing.B) {
	text := "transactions:\n"
	for i := range 50 {
		text += "  T" + strconv.Itoa(i) + ":\n    script: |\n" + strings.Repeat("      send $amount (source = @a destination = @b)\n", 8)
	}
	file := source.NewFile("x.yaml", text)
	for b.Loop() {
		Parse(file)
	}
}
