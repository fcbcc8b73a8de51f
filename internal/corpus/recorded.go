package corpus

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/prover/replay"
)

// Recording is what a runtime of ledger 2 did with a script. Assets go by their stored names.
type Recording struct {
	Script   string              `json:"script"`
	Features []string            `json:"features,omitempty"`
	Refused  *struct{ Line int } `json:"refused,omitempty"`
	Runs     []RecordedRun       `json:"runs,omitempty"`
}

// RecordedRun is the runtime's own result, before any rule of the ledger.
type RecordedRun struct {
	replay.Input
	Outcome     string                       `json:"outcome,omitempty"`
	Stage       string                       `json:"stage,omitempty"`
	Postings    []replay.Posting             `json:"postings,omitempty"`
	TxMeta      map[string]string            `json:"txMeta,omitempty"`
	AccountMeta map[string]map[string]string `json:"accountMeta,omitempty"`
}

// Stored writes an input as ledger 2 holds it.
func Stored(input replay.Input) RecordedRun {
	input = input.Clone()
	for i, row := range input.Balances {
		input.Balances[i].Asset, input.Balances[i].Color = replay.HoldingOf(row).Asset.Stored(), ""
	}
	return RecordedRun{Input: input}
}

// Given undoes Stored.
func (r RecordedRun) Given() replay.Input {
	input := r.Clone()
	for i, row := range input.Balances {
		asset := replay.StoredAs(row.Asset)
		input.Balances[i].Asset, input.Balances[i].Color = asset.Name, asset.Color
	}
	return input
}

// Committed gives the outcome of a success.
func (r RecordedRun) Committed() replay.Outcome {
	outcome := replay.Outcome{Postings: slices.Clone(r.Postings), TxMeta: r.TxMeta}
	for i, p := range r.Postings {
		asset := replay.StoredAs(p.Asset)
		outcome.Postings[i].Asset, outcome.Postings[i].Color = asset.Name, asset.Color
	}
	for _, account := range slices.Sorted(maps.Keys(r.AccountMeta)) {
		for _, key := range slices.Sorted(maps.Keys(r.AccountMeta[account])) {
			outcome.AccountMeta = append(outcome.AccountMeta, numscript.SetAccountMetadataRow{Account: account, Key: key, Value: r.AccountMeta[account][key]})
		}
	}
	return outcome
}

func inProject(path string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", filepath.FromSlash(path))
}

// MachineRuns reads the recordings of ledger 2.4.12's machine, or those in the file that NUMPROVE_MACHINE_RUNS names.
func MachineRuns(t testing.TB) []Recording {
	t.Helper()
	packed, err := os.ReadFile(cmp.Or(os.Getenv("NUMPROVE_MACHINE_RUNS"), inProject("testdata/machine-runs.jsonl.gz")))
	if err != nil {
		t.Fatal(err)
	}
	text, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	return decode(t, text)
}

// OnInterpreter24 has numscript v0.0.24 fill in the results of some runs.
func OnInterpreter24(t testing.TB, asked []Recording) []Recording {
	t.Helper()
	var lines, problems bytes.Buffer
	for _, each := range asked {
		if err := json.NewEncoder(&lines).Encode(each); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), "go", "run", ".")
	command.Dir, command.Stdin, command.Stderr = inProject("internal/interpreter24"), &lines, &problems
	text, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &problems)
	}
	answers := decode(t, bytes.NewReader(text))
	for i, each := range asked {
		for j := range answers[i].Runs {
			answers[i].Runs[j].Input = each.Runs[j].Input
		}
	}
	return answers
}

func decode(t testing.TB, text io.Reader) (recordings []Recording) {
	t.Helper()
	for decoder := json.NewDecoder(text); ; {
		var each Recording
		if err := decoder.Decode(&each); errors.Is(err, io.EOF) {
			return recordings
		} else if err != nil {
			t.Fatal(err)
		}
		recordings = append(recordings, each)
	}
}
