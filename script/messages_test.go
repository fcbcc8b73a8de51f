package script_test

import (
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected messages")

// Each section of the fixture is named by a script, as the inside of a Go
// string with ' for ", and holds all that Parse says about it.
func TestMessages(t *testing.T) {
	const path = "testdata/messages.txtar"
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, section := range archive.Files {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(section.Name, "'", `\"`) + `"`)
		if err != nil {
			t.Fatalf("%s: %v", section.Name, err)
		}
		_, diagnostics := parse(text)
		got := strings.ToValidUTF8(render(diagnostics), "?")
		if *update {
			archive.Files[i].Data = []byte(got)
		} else if diff := cmp.Diff(strings.TrimSpace(string(section.Data)), got); diff != "" {
			t.Errorf("%s\n%s", section.Name, diff)
		}
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
