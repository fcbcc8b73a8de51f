package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/solvertest"
	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in the transcripts")

// programs are what the test binary stands in for on PATH.
var programs = map[string]func(){"numprove": main}

func TestMain(m *testing.M) {
	// Every program that a test starts must find a solver on a machine without z3.
	if err := os.Setenv("NUMPROVE_Z3_WASM", solvertest.EmbeddedFolder()); err != nil {
		panic(err)
	}
	testscript.Main(m, programs)
}

func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "../../testdata/cli",
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "indent": indent, "replace": replace, "unescape": unescape},
		Setup: func(env *testscript.Env) error {
			env.Setenv("NUMPROVE_Z3_WASM", solvertest.EmbeddedFolder())
			return os.CopyFS(env.WorkDir+"/examples", os.DirFS("../../examples"))
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

var duration = regexp.MustCompile(`"durationMs":[0-9.]+`)

// indent sets the last command's JSON reports for reading, with no times.
func indent(ts *testscript.TestScript, _ bool, _ []string) {
	var out bytes.Buffer
	for line := range strings.Lines(duration.ReplaceAllString(ts.ReadFile("stdout"), `"durationMs":0`)) {
		ts.Check(json.Indent(&out, []byte(line), "", "  "))
	}
	_, err := out.WriteTo(ts.Stdout())
	ts.Check(err)
}

// replace FILE OLD NEW edits the one place that has a text. In both, \n is a line break and \\ a backslash.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text, escapes := ts.ReadFile(args[0]), strings.NewReplacer(`\n`, "\n", `\\`, `\`)
	if count := strings.Count(text, escapes.Replace(args[1])); count != 1 {
		ts.Fatalf("the text occurs %d times", count)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, escapes.Replace(args[1]), escapes.Replace(args[2]), 1)), 0o644))
}

// unescape FILE TEXT writes text with Go's escapes, for what an archive cannot hold.
func unescape(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}
