//go:build !race

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// laidOut is a send as the machine takes it.
func laidOut(amount, source, destination string) string {
	return "send " + amount + " (\n  source = " + source + "\n  destination = " + destination + "\n)\n"
}

func declaring(variables string) string { return "vars {\n" + variables + "}\n" }

// ring has each send go from one of some account variables to another.
func ring(sends, accounts int, source string) string {
	text := declaring(numbered(accounts, "account $a#\n") + "monetary $m\n")
	for i := range sends {
		text += laidOut("$m", fmt.Sprint(source, "$a", i%accounts), fmt.Sprint("$a", (i*7+1+i/accounts)%accounts))
	}
	return text
}

func TestLongInputsAreDecidedUnderCaps(t *testing.T) {
	share := func(portion, rest string) string { return "{\n" + portion + " to @fees\nremaining to " + rest + "\n}" }
	for name, each := range map[string]struct{ script, properties string }{
		"funded": {ring(200, 10, ""), "prop p: $m > 0" + numbered(10, " and $a# != @world and before($a#) >= 20 * $m") + " => success"},
		"signs":  {ring(200, 200, ""), "prop p: forall a in accounts: a != @world and before(a) >= 0 => after(a) >= 0"},
		"fees": {
			declaring(numbered(50, "portion $p#\n")+"monetary $m\n") + numbered(50, laidOut("$m", "@world", share("$p#", "@shop"))),
			numbered(50, "assume $p# <= 5%\n") + "prop p: success => received(@fees) <= 50 * ceil(5% * $m)",
		},
		"steps": {
			declaring("account $from\naccount $to\nmonetary $m\n") + laidOut("$m", "$from", share("3%", "$to")),
			"scenario s {\n" + strings.Repeat("run a\n", 100) + "prop p: forall x in assets: sum(a in accounts: after(a, x)) == sum(a in accounts: before(a, x))\n}",
		},
	} {
		if code, out := capped(t, 1000, map[string]string{"a.num": each.script, "a.num.props": each.properties}, "prove ."); code != 0 || !strings.Contains(out, "1 valid") {
			t.Errorf("%s: exit %d: %.400s", name, code, out)
		}
	}
	pair := map[string]string{"old.num": ring(100, 10, ""), "new.num": ring(100, 10, "max $m from "), "given.txt": "assume $m > 0"}
	if code, out := capped(t, 1000, pair, "diff old.num new.num --props given.txt"); code != 0 {
		t.Errorf("diff: exit %d: %.400s", code, out)
	}
}

func TestALargeLedgerIsProvedUnderCaps(t *testing.T) {
	schema := "transactions:\n"
	for i := range 500 {
		schema += fmt.Sprintf("  T%d:\n    runtime: experimental-interpreter\n    script: '%s vars { account $id monetary $m } "+
			"send $m (source = @f%d:$id destination = { %d/1000 to @fees remaining to @f%d:$id })'\n", i, strings.TrimSpace(flags), i%20, i+1, (i+1)%20)
	}
	spec := "assume plain_ids\n" + numbered(20, "invariant solvent#: forall a in @f#:*, x in assets: balance(a, x) >= 0\n")
	if code, out := capped(t, 500, map[string]string{"a.yaml": schema, "a.yaml.props": spec}, "prove ."); code != 0 || !strings.Contains(out, "10020 valid") {
		t.Errorf("exit %d: %.400s", code, out)
	}
}

var wideSend = declaring(numbered(300, "account $a#\n")+"monetary $m\n") + laidOut("$m", "{\n"+numbered(300, "$a#\n")+"}", "@shop")

func TestWideSendsEndWithTheirTime(t *testing.T) {
	capsOnly := declaring("monetary $m\n") + laidOut("$m", "@a", "{\n"+numbered(4000, "max [USD 9] to @d#\n")+"remaining to @rest\n}")
	for _, script := range []string{wideSend, capsOnly} {
		if code, out := capped(t, 1000, map[string]string{"a.num": script}, "prove . --timeout 200ms"); code > 2 {
			t.Errorf("exit %d: %.400s", code, out)
		}
	}
}

func TestAnAuditSaysWhatIsTooLargeForIt(t *testing.T) {
	for want, script := range map[string]string{
		"more than 100 sources": ring(51, 10, ""), "more than 500 families": numbered(501, laidOut("[USD 1]", "@world", "@a#")),
	} {
		if code, out := capped(t, 1000, map[string]string{"a.num": script}, "audit ."); code != 2 || !strings.Contains(out, want) {
			t.Errorf("exit %d: %.400s", code, out)
		}
	}
}

func TestASignalEndsWorkOutsideTheSolver(t *testing.T) {
	command := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -t 5 && exec numprove prove . --timeout 1h")
	command.Dir = writeFiles(t, map[string]string{
		"a.num": plainSend, "a.num.props": someProp,
		"b.num": wideSend, "b.num.props": numbered(300, "prop p#: success => sent($a#) <= received(@shop) + #\n"),
	})
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	// The first file is reported while the second is at work.
	_, _ = out.Read(make([]byte, 1))
	_ = command.Process.Signal(syscall.SIGTERM)
	if err := command.Wait(); command.ProcessState.ExitCode() != interrupted {
		t.Errorf("it ended with %v", err)
	}
}

func TestNoSolverStartsUnlessAQueryNeedsIt(t *testing.T) {
	solver := filepath.Join(t.TempDir(), "solver")
	if err := os.WriteFile(solver, []byte("#!/bin/sh\n: > \"$0.started\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	const script = "vars { number $a number $b }\nsend [USD $a] (source = @world destination = @a)"
	for _, each := range []struct {
		property string
		starts   bool
	}{{"success => received(@a) == $a", false}, {"$a >= 0 and $b >= 0 => 5 * $a + 7 * $b != 23", true}} {
		capped(t, 1000, map[string]string{"a.num": script, "a.num.props": "prop p: " + each.property}, "prove . --solver "+solver)
		if _, err := os.Stat(solver + ".started"); (err == nil) != each.starts {
			t.Errorf("%s: %v", each.property, err)
		}
	}
}
