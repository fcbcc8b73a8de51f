// Package corpus gives tests the scripts and cases of the official module.
package corpus

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/prover/replay"
)

// The size of the corpus, so that no test passes on part of it.
const (
	scriptCount = 243
	caseCount   = 279
)

// Entry is a script, named by its path in the corpus.
type Entry struct {
	Name, Text string
	Cases      []Case
}

// Case is one input that the official tests run a script on.
type Case struct {
	Name  string
	Input replay.Input
}

var moduleDir = sync.OnceValues(func() ([]byte, error) {
	list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/formancehq/numscript")
	list.Stderr = os.Stderr
	return list.Output()
})

// Load reads the corpus from the module cache, in order of name.
func Load(t testing.TB) []Entry {
	t.Helper()
	dir, err := moduleDir()
	if err != nil {
		t.Fatalf("finding the official module: %v", err)
	}
	files := os.DirFS(filepath.Join(strings.TrimSpace(string(dir)), "internal", "interpreter", "testdata"))
	var entries []Entry
	cases := 0
	err = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".num" {
			return err
		}
		entry, err := read(files, name)
		entries = append(entries, entry)
		cases += len(entry.Cases)
		return err
	})
	if err != nil {
		t.Fatalf("reading the corpus: %v", err)
	}
	if len(entries) != scriptCount || cases != caseCount {
		t.Fatalf("the corpus has %d scripts and %d cases, want %d and %d", len(entries), cases, scriptCount, caseCount)
	}
	return entries
}

func read(files fs.FS, name string) (Entry, error) {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return Entry{}, err
	}
	data, err := fs.ReadFile(files, name+".specs.json")
	if err != nil {
		return Entry{}, err
	}
	var specs struct {
		replay.Input
		TestCases []struct {
			replay.Input
			It string
		}
	}
	if err := json.Unmarshal(data, &specs); err != nil {
		return Entry{}, fmt.Errorf("the cases of %s: %w", name, err)
	}
	entry := Entry{Name: name, Text: string(text)}
	for _, c := range specs.TestCases {
		entry.Cases = append(entry.Cases, Case{Name: c.It, Input: merge(specs.Input, c.Input)})
	}
	return entry, nil
}

// merge lets the input of a case override the one that all cases share.
func merge(shared, own replay.Input) replay.Input {
	variables := map[string]string{}
	maps.Copy(variables, shared.Variables)
	maps.Copy(variables, own.Variables)
	return replay.Input{
		Variables: variables,
		Balances: override(shared.Balances, own.Balances, func(row numscript.BalanceRow) numscript.BalanceRow {
			row.Amount = nil
			return row
		}),
		Metadata: override(shared.Metadata, own.Metadata, func(row numscript.AccountMetadataRow) numscript.AccountMetadataRow {
			row.Value = ""
			return row
		}),
	}
}

func override[Row comparable](shared, own []Row, key func(Row) Row) (rows []Row) {
	for _, row := range slices.Concat(shared, own) {
		if at := slices.IndexFunc(rows, func(old Row) bool { return key(old) == key(row) }); at >= 0 {
			rows[at] = row
		} else {
			rows = append(rows, row)
		}
	}
	return rows
}
