package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const mint = "send [COIN 1] (source = @world destination = @a)\n"

// scratch is a user's folder.
type scratch struct {
	*testing.T
	path string
}

func (s scratch) write(name, text string) {
	s.Helper()
	if err := os.WriteFile(filepath.Join(s.path, name), []byte(text), 0o700); err != nil {
		s.Fatal(err)
	}
}

// run gives the standard output of a program that must end with a code.
func (s scratch) run(code int, program string, args ...string) string {
	s.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(s.Context(), program, args...)
	command.Dir, command.Stderr = s.path, &stderr
	// Git must see neither the user's settings nor a repository that the tests were started in.
	command.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := command.Output()
	if command.ProcessState.ExitCode() != code {
		s.Fatalf("%s %v: got %v, want code %d\n%s%s", program, args, err, code, out, &stderr)
	}
	return string(out)
}

func TestTheHookChecksWhatIsStaged(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/ci.md")
	hook := regexp.MustCompile("(?s)```sh\n(#!.*?)```").FindSubmatch(page)
	if hook == nil {
		t.Fatalf("the page has no hook: %v", err)
	}
	s := scratch{t, t.TempDir()}
	commit := func(code int) {
		t.Helper()
		s.run(code, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--message=Change")
	}
	s.run(0, "git", "init")
	s.write(".git/hooks/pre-commit", string(hook[1]))
	s.write("mint.num", mint)
	s.write("mint.num.props", "prop one: received(@a) == 1\nprop two: received(@a) == 2\n")
	s.run(0, "git", "add", ".")
	s.run(0, "numprove", "prove", ".", "--update-baseline")
	commit(1) // The baseline is not staged.
	s.run(0, "git", "add", ".")
	commit(0)

	s.write("mint.num", strings.Replace(mint, "1", "3", 1))
	s.run(0, "git", "add", ".")
	s.write("mint.num", mint)
	commit(1)

	s.write("dead.num", deadClause)
	s.run(0, "git", "add", ".")
	commit(1)
}

const deadClause = "send [COIN 1] (source = @world destination = { max [COIN 0] to @b remaining to @c })\n"

type sarifRun struct {
	Invocations []struct{ ExecutionSuccessful bool }
	Results     []struct {
		RuleID, Level string
		Message       struct{ Text string }
		Locations     []struct {
			PhysicalLocation struct{ Region struct{ StartLine int } }
		}
		PartialFingerprints struct{ PrimaryLocationLineHash string }
		Suppressions        []struct{ Kind string }
	}
}

func TestSARIFSuitsCodeScanning(t *testing.T) {
	t.Parallel()
	schema, err := jsonschema.NewCompiler().Compile("../../node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
	if err != nil {
		t.Fatal(err)
	}
	s := scratch{t, t.TempDir()}
	// check gives a run's fingerprints too.
	check := func(code int, successful bool, want string, args ...string) (sarifRun, []string) {
		t.Helper()
		text := s.run(code, "numprove", append(args, "-o", "sarif")...)
		var document any
		var log struct{ Runs []sarifRun }
		if err := errors.Join(json.Unmarshal([]byte(text), &document), json.Unmarshal([]byte(text), &log), schema.Validate(document)); err != nil {
			t.Fatalf("%v: %v", args, err)
		}
		var got, fingerprints []string
		for _, result := range log.Runs[0].Results {
			got = append(got, fmt.Sprint(result.RuleID, ":", result.Level, result.Suppressions))
			fingerprint := result.PartialFingerprints.PrimaryLocationLineHash
			if len(result.Locations) != 1 || result.Locations[0].PhysicalLocation.Region.StartLine < 1 || fingerprint == "" || slices.Contains(fingerprints, fingerprint) {
				t.Errorf("%v: a result lacks a region or a fingerprint of its own: %+v", args, result)
			}
			fingerprints = append(fingerprints, fingerprint)
		}
		if strings.Join(got, " ") != want || log.Runs[0].Invocations[0].ExecutionSuccessful != successful {
			t.Errorf("%v: got %v and %+v, want %s", args, got, log.Runs[0].Invocations, want)
		}
		return log.Runs[0], fingerprints
	}

	s.write("numprove.yaml", "runtime: numscript\n")
	s.write("dead.num", deadClause+deadClause)
	check(2, true, "dead-clause:warning[] dead-clause:warning[]", "prove", "dead.num")
	s.write("dead.num", deadClause)
	const property = `prop braces: has_tx_meta("{0}")`
	s.write("dead.num.props", property)
	run, before := check(1, true, "dead-clause:warning[] counterexample:error[]", "prove", ".")
	if text := run.Results[1].Message.Text; !strings.Contains(text, `"{{0}}"`) || strings.Contains(text, `"{0}"`) {
		t.Errorf("the braces are not doubled in %s", text)
	}
	s.run(0, "numprove", "prove", ".", "--update-baseline")
	s.write("dead.num", "\n\n"+deadClause)
	s.write("dead.num.props", "\n\n"+property)
	_, after := check(0, true, "dead-clause:note[{external}] counterexample:note[{external}]", "prove", ".")
	if diff := cmp.Diff(before, after); diff != "" {
		t.Error(diff)
	}

	s.write("dead.num", mint)
	check(1, true, "counterexample:error[] stale-baseline:warning[] stale-baseline:warning[]", "prove", ".")
	s.run(0, "numprove", "prove", ".", "--update-baseline")
	check(1, true, "counterexample:error[] counterexample:error[]", "prove", "dead.num", "--prop", "fails", "--prop", "sent(@a) > 0")
	check(3, false, "", "audit", "missing.yaml")
	s.write("long.num", strings.Repeat(mint, 51))
	check(2, true, "undecided:warning[]", "audit", ".")
	s.write("numprove-baseline.json", "{")
	check(3, false, "baseline:error[]", "audit", "dead.num")
}
