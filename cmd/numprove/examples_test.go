package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/prover/checks"
)

// wantRunsAsWritten fails for any error in a folder, and any finding that says that a ledger would refuse a file.
func wantRunsAsWritten(t *testing.T, folder string) (reports int) {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "numprove", "prove", "-o", "json", folder)
	command.Stderr = &stderr
	out, _ := command.Output()
	if strings.Contains(stderr.String(), ": error: ") {
		t.Error(&stderr)
	}
	for line := range bytes.Lines(out) {
		var report struct {
			Findings []struct{ Check, File, Message string }
		}
		if err := json.Unmarshal(line, &report); err != nil {
			t.Fatal(err)
		}
		for _, found := range report.Findings {
			if slices.ContainsFunc(checks.All, func(c *checks.Check) bool { return c.ID == found.Check && c.Scope == checks.File }) {
				t.Errorf("%s: %s", found.File, found.Message)
			}
		}
		reports++
	}
	return reports
}

func TestTheExamplesRunOnALedgerAsWritten(t *testing.T) {
	t.Parallel()
	if wantRunsAsWritten(t, "../../examples") == 0 {
		t.Error("there are no examples")
	}
}

func TestTheManualsScriptsRunOnALedgerAsWritten(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../../docs/*.md")
	folder, snippets := t.TempDir(), 0
	for _, page := range append(pages, "../../README.md", "../../vscode-ext/README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```(\\w*)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			extension := map[string]string{"": "num", "yaml": "yaml"}[block[1]]
			if extension == "" || !regexp.MustCompile(`(?m)^ *send `).MatchString(block[2]) {
				continue
			}
			snippets++
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s.%d.%s", filepath.Base(page), snippets, extension)), []byte(block[2]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	if reports := wantRunsAsWritten(t, folder); reports != snippets || snippets == 0 {
		t.Errorf("%d reports on %d snippets", reports, snippets)
	}
}
