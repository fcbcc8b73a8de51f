package host

import (
	"testing"

	"github.com/numprove/numprove/source"
)

func TestTheQuickLookMissesNoScript(t *testing.T) {
	for _, test := range []struct{ path, text string }{
		{"a.ts", "x = `send $m (source\n= @a destination\r\n= @b)`"},
		{"a.ts", `x = "send\t$m\t(\n\tsource\t=\t@a\n\tdestination\t=\t@b)"`},
		{"a.ts", `x = "send $m (source \u003d @a destination \x3d @b)"`},
		{"a.ts", `x = "send " + m + " (" + "source = @a"`},
		{"a.ts", "x = `send $m ( // who // pays\n // now\n source = @a`"},
		{"a.ts", "x = `send $m (/* who */ source = @a`"},
		{"a.ts", "x = `vars { } sned $m (source = @a destination = @b)`"},
		{"a.ts", "x = `send $m (sorce = @outlet destination = @b)`"},
		{"a.ts", "x = `sned [COIN 1] (source = @a destination = @b)`"},
		{"a.ts", "x = `send\u00a0$m (\u00a0source\u00a0= @a`"},
		{"a.go", "var x = fmt.Sprintf(`send %s (source = @a destination = @b)`, m)"},
		{"a.go", "var x = `set_account_meta(@a, \"k\", 1)`"},
		{"a.py", "x = f'send {m} (source = @a destination = @b)'"},
		{"a.md", "```NumScript\nsned 1 (source = @a destination = @b)\n```"},
		{"a.json", `{"script": {"plain": "oops"}}`},
	} {
		if len(Find(test.path, source.NewFile(test.path, test.text)).Scripts) != 1 {
			t.Errorf("missed %q", test.text)
		}
	}
}

func TestTheQuickLookSparesOrdinaryCode(t *testing.T) {
	for _, text := range []string{
		"send(source = 1, destination = 2)",
		"log('send {0}');\n// Next.\nsource = next;\n const destination = a.destination == b",
		"log('send {0}'); all.map((source => source))",
	} {
		if MayHold("a.ts", []byte(text)) {
			t.Errorf("would parse %q", text)
		}
	}
}
