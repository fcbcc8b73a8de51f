package mutate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/mutate"
	"github.com/numprove/numprove/source"
)

const vars = "vars { monetary $m number $n portion $p } "

func parse(t *testing.T, file *source.File) *script.Script {
	t.Helper()
	tree, diagnostics := script.Parse(file)
	if source.HasErrors(diagnostics) {
		t.Fatalf("%s: %s", file.Text, diagnostics[0].Message)
	}
	return tree
}

func TestMutants(t *testing.T) {
	for text, wanted := range map[string][]string{
		"send [USD 5] (source = @a destination = @b)": {
			"[USD 6]", "[USD 4]", "source = @b destination = @a", "source = @b destination = @b",
			"{\nremaining kept\n}", "@a allowing unbounded overdraft destination",
		},
		"send $m (source = { max [USD $n] from @a @b allowing overdraft up to $m - [USD 2] } destination = @c)": {
			"send $m + $m", "[USD $n + 1]", "{ @a @b allowing", "@a @b }", "@b allowing unbounded overdraft }",
			"up to $m }", "$m - [USD 3]", "[USD 2] max [USD $n] from @a }",
		},
		"send [USD *] (source = @a destination = { max $m to @b max [USD 1] kept remaining to @c })": {
			"{ remaining to @b }", "max $m kept max", "{ max [USD 1] kept max $m to @b", "max [USD 1] to @c remaining kept",
		},
		"send $m (source = { 1/3 from @a 2/3 from @b } destination = { 0.5% to @c $p to @d remaining to @e })": {
			"103/300 from @a 197/300 from @b", "2/3 from @b 1/3 from @a", "1/3 from @b 2/3 from @a",
			"1.5% to @c", "0.25% to @c", "0% to @d", "remaining kept",
		},
		`save $m from @a set_tx_meta("k", 1) send ($m) (source = @a \ "RED" allowing unbounded overdraft destination = @b)`: {
			"}  set_tx_meta", "from @a  send", "save $m from @b", `"RED" destination`, "($m) + ($m)",
		},
	} {
		file := source.NewFile("x.num", vars+text)
		mutants, _ := mutate.All(parse(t, file))
		texts := []string{file.Text}
		for _, m := range mutants {
			changed := file.Apply([]source.Edit{m.Edit})
			if parse(t, changed); slices.Contains(texts, changed.Text) {
				t.Errorf("%s repeats %s", m.Title, changed.Text)
			}
			texts = append(texts, changed.Text)
		}
		for _, want := range wanted {
			if !slices.ContainsFunc(texts[1:], func(text string) bool { return strings.Contains(text, want) }) {
				t.Errorf("no mutant of %s has %s", text, want)
			}
		}
	}
}

func TestLimit(t *testing.T) {
	for count, want := range map[int]bool{mutate.Limit: true, mutate.Limit + 1: false} {
		var text strings.Builder
		for i := range count {
			text.WriteString(`set_tx_meta("k", "` + strings.Repeat("x", i%2) + "\")\n")
		}
		if _, ok := mutate.All(parse(t, source.NewFile("x.num", text.String()))); ok != want {
			t.Errorf("%d mutants: ok = %v", count, ok)
		}
	}
}
