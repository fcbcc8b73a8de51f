package specs

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

const payment = "vars { number $n }\nsend [USD $n] (source = oneof { @a @b } destination = @c)\nset_tx_meta(\"n\", $n)\n"

func TestOfficialRunnerPassesSavedCases(t *testing.T) {
	tools := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	tree, _ := script.Parse(source.NewFile("x.num", payment))
	for _, text := range []string{
		"", "{}", `{"testCases":[],"featureFlags":[]}`,
		"{\r\n\t\"balances\": [{\"account\": \"a\", \"asset\": \"USD\", \"amount\": 100000000000000000000001}]\r\n}",
	} {
		file := source.NewFile("x.num"+Extension, text)
		for _, n := range []string{"5", "0", "50", "-1"} {
			input := replay.Input{Variables: map[string]string{"n": n}}
			input.AddBalance(replay.Holding{Account: replay.Account{Name: "b"}, Asset: replay.Asset{Name: "USD"}}, num.Int(9))
			edits, err := Add(file, "same", tree, input)
			if err != nil {
				t.Fatal(err)
			}
			for _, edit := range edits {
				if edit.Span.Text() != "" {
					t.Errorf("%q was replaced", edit.Span.Text())
				}
			}
			file = file.Apply(edits)
		}
		folder := t.TempDir()
		for name, content := range map[string]string{"x.num": payment, file.Path: file.Text} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		run := exec.CommandContext(t.Context(), filepath.Join(tools, "numprove", "bin", "numscript"), "test", folder)
		run.Env = append(os.Environ(), "NUMSCRIPT_NO_TELEMETRY=1")
		if out, err := run.CombinedOutput(); err != nil || !strings.Contains(string(out), "4 passed") || !strings.Contains(file.Text, `"same (4)"`) {
			t.Errorf("%v (`.ci/install numscript` installs the runner)\n%s\n%s", err, out, file.Text)
		}
	}
}

func TestRefusesWhatIsNoSpecsFile(t *testing.T) {
	tree, _ := script.Parse(source.NewFile("x.num", payment))
	for text, want := range map[string]string{"{\n,}": "line 2 is not valid JSON", "[]": "JSON array", "null": "not a JSON object"} {
		if _, err := Add(source.NewFile("", text), "x", tree, replay.Input{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAddsNoDuplicateAndNoCaseToSkip(t *testing.T) {
	tree, _ := script.Parse(source.NewFile("x.num", payment))
	file, input := source.NewFile("", ""), replay.Input{Variables: map[string]string{"n": "5"}}
	input.AddBalance(replay.Holding{Account: replay.Account{Name: "b"}, Asset: replay.Asset{Name: "USD"}}, num.Int(9))
	edits, err := Add(file, "first", tree, input)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Add(file.Apply(edits), "second", tree, input); err == nil || !strings.Contains(err.Error(), `"first" has this input`) {
		t.Errorf("a duplicate: got %v", err)
	}
	if _, err := Add(file, "no variable", tree, replay.Input{}); err == nil || !strings.Contains(err.Error(), "can expect no failure") {
		t.Errorf("another failure: got %v", err)
	}
}
