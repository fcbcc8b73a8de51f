package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/numprove/numprove/lsp"
	"github.com/numprove/numprove/lsp/lsptest"
)

func writeFiles(t testing.TB, files map[string]string) string {
	folder := filepath.Join(t.TempDir(), "grand livre é")
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// launch starts the real server with the JSON of its settings.
func launch(t testing.TB, folder, settings string, env ...string) (*lsptest.Client, *os.Process) {
	server := exec.Command("numprove", "lsp")
	server.Env = append(os.Environ(), env...)
	c := lsptest.Launch(t, folder, server)
	t.Cleanup(c.Stop)
	c.Initialize(`{"initializationOptions": ` + settings + `}`)
	return c, server.Process
}

// verdicts has the status of each property, by its file's name and its own.
type verdicts map[string]string

func (v verdicts) add(props, name, status string, vacuous bool) {
	if vacuous {
		status = "vacuous"
	}
	v[filepath.Base(props)+" "+name] = status
}

func (v verdicts) addStatus(status lsp.Status) verdicts {
	for _, result := range status.Results {
		// The command line gives the error, and no result.
		if result.Status != "unchecked" {
			v.add(status.URI.FsPath(), result.Name, result.Status, result.Vacuous)
		}
	}
	return v
}

// proveIn runs the command line on scripts whose properties are beside them.
func proveIn(t *testing.T, folder string, env []string, args ...string) verdicts {
	t.Helper()
	command := exec.CommandContext(t.Context(), "numprove", append([]string{"prove", "-o", "json"}, args...)...)
	command.Dir, command.Env = folder, append(os.Environ(), env...)
	out, exit := command.Output()
	found := verdicts{}
	for line := range bytes.Lines(out) {
		var report struct {
			Script  string
			Results []struct {
				Name, Status string
				Vacuous      bool
				HoldsOn      []string
			}
		}
		if err := json.Unmarshal(line, &report); err != nil {
			t.Fatalf("%v, %v in %s", exit, err, line)
		}
		for _, result := range report.Results {
			if result.Status == "impossible" && result.HoldsOn != nil {
				result.Status = "impossible on some"
			}
			found.add(report.Script+".props", result.Name, result.Status, result.Vacuous)
		}
	}
	return found
}
