package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestTheTutorialShowsRealOutput follows the page's code blocks as a reader does.
func TestTheTutorialShowsRealOutput(t *testing.T) {
	const path = "../../docs/tutorial.md"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	updated := string(page)
	folder, files, runs := t.TempDir(), map[string]string{}, 0
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		first, rest, _ := strings.Cut(block[2], "\n")
		switch block[1] {
		case "yaml":
			files["ledger.yaml"] = block[2]
		case "props":
			files["ledger.yaml.props"] += block[2]
		case "diff":
			files["ledger.yaml"] = strings.Replace(files["ledger.yaml"], first[1:]+"\n", rest[1:], 1)
		case "console":
			for name, text := range files {
				if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			command := exec.CommandContext(t.Context(), "numprove", strings.Fields(first)[2:]...)
			command.Dir = folder
			out, err := command.CombinedOutput()
			if *update {
				updated = strings.Replace(updated, block[0], "```console\n"+first+"\n"+string(out)+"```", 1)
			} else if diff := cmp.Diff(rest, string(out)); diff != "" {
				t.Errorf("%v (-page +output):\n%s", err, diff)
			}
			runs++
		}
	}
	if runs == 0 {
		t.Error("the page runs nothing")
	}
	if updated != string(page) {
		if err := os.WriteFile(path, []byte(updated), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
