package infer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/infer"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/internal/corpus"
	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover"
	draft "github.com/numprove/numprove/prover/infer"
	"github.com/numprove/numprove/source"
)

func TestInferredFilesProveOnTheCorpus(t *testing.T) {
	t.Setenv("NUMPROVE_Z3_WASM", solvertest.EmbeddedFolder())
	// The second engine shares no cached verdict with the first.
	e, judge := engine.New(engine.Options{Jobs: 1}), engine.New(engine.Options{Jobs: 1})
	defer e.Close()
	defer judge.Close()
	path := filepath.Join(t.TempDir(), "script.num")
	var succeeding, exact int
	var times []time.Duration
	for _, entry := range corpus.Load(t) {
		script := source.NewFile(path, entry.Text)
		if program, _ := provertest.Load(script); program == nil {
			continue
		}
		if err := os.WriteFile(path, []byte(entry.Text), 0o600); err != nil {
			t.Fatal(err)
		}
		start := time.Now()
		starter, err := infer.Write(t.Context(), e, project.Open(project.Disk{}).Subject(path, ""))
		if err != nil {
			t.Errorf("%s: %v", entry.Name, err)
			continue
		}
		times = append(times, time.Since(start))
		check := judge.Load(project.Subject{Main: script.Path, Script: script, Props: starter.File})
		check.Prove(t.Context(), 0, func() {})
		report := check.Report()
		never := strings.Contains(starter.Text, "prop never_succeeds: fails")
		if report.Grade() != engine.Passed || len(report.Verdicts) == 0 || never != (report.Survey.Success == prover.Unreachable) {
			t.Errorf("%s: %v\n%s", entry.Name, report.Results().Diagnostics(), starter.Text)
		}
		if never {
			continue
		}
		succeeding++
		if slices.ContainsFunc(report.Verdicts, func(v engine.Verdict) bool { return slices.Contains(draft.ExactOutcomes, v.Name) }) {
			exact++
		} else {
			t.Logf("%s has no exact success condition", entry.Name)
		}
	}
	slices.Sort(times)
	t.Logf("%d scripts, %d can succeed, %d with an exact condition; median %s, longest %s",
		len(times), succeeding, exact, times[len(times)/2], times[len(times)-1])
	if exact*4 < succeeding*3 {
		t.Errorf("only %d of %d scripts have an exact success condition", exact, succeeding)
	}
}
