package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/prover/kernel/solver"
)

const (
	faultVariable = "NUMPROVE_TEST_FAULT"
	// cursed is in the query of one property alone. No sampled run refutes that property.
	cursed       = "1234567891"
	faultyScript = "vars { account $from  monetary $amount }\nsend $amount (source = $from destination = @shop)\n"
	faultyProps  = "prop hit: success => received(@shop) * 3 + 11 != " + cursed + " * 3 + 11 or received(@shop) != before(@shop) + 77\n" +
		"prop spared: success => received(@shop) >= 0\n"
)

var faults = map[string]func(){
	"killed":        func() { _ = syscall.Kill(os.Getpid(), syscall.SIGKILL) },
	"hangs":         func() {},
	"garbage":       func() { fmt.Println("unsat\x00\xff)(") },
	"out of memory": func() { fmt.Println("(error \"out of memory\")\nunsat") },
}

// faultySolver is the default solver until it is asked the cursed query.
func faultySolver() {
	command, err := solver.Find("")
	if err != nil {
		os.Exit(1)
	}
	z3 := exec.Command(command.Path, command.Args...)
	z3.Stdout, z3.Env = os.Stdout, append(os.Environ(), command.Env...)
	in, err := z3.StdinPipe()
	if err != nil || z3.Start() != nil {
		os.Exit(1)
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Buffer(nil, 1<<24); lines.Scan(); {
		if strings.Contains(lines.Text(), "3703703684") || strings.Contains(lines.Text(), cursed) {
			if fault, ok := faults[os.Getenv(faultVariable)]; ok {
				fault()
			} else if pipe, err := os.OpenFile(os.Getenv(faultVariable), os.O_WRONLY, 0); err == nil {
				defer pipe.Close()
			}
			<-time.After(time.Hour)
		}
		fmt.Fprintln(in, lines.Text())
	}
}

func init() { programs["faulty-solver"] = faultySolver }

func faultyFolder(t *testing.T) string {
	return writeFiles(t, map[string]string{"pay.num": faultyScript, "pay.num.props": faultyProps})
}

func TestASolverFaultCostsOneProperty(t *testing.T) {
	for fault := range faults {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			folder, env, timeout := faultyFolder(t), faultVariable+"="+fault, "1m"
			want := verdicts{"pay.num.props hit": "solver-error", "pay.num.props spared": "valid"}
			if fault == "hangs" {
				want["pay.num.props hit"], timeout = "unknown", "3s"
			}
			c, _ := launch(t, folder, `{"solver": "faulty-solver", "timeout": "`+timeout+`"}`, env)
			c.Open("pay.num.props")
			if diff := cmp.Diff(want, proveIn(t, folder, []string{env}, "--solver=faulty-solver", "--jobs=1", "--timeout", timeout, ".")); diff != "" {
				t.Errorf("on the command line:\n%s", diff)
			}
			status := c.Settle("pay.num.props", func() { c.Open("pay.num") })
			if diff := cmp.Diff(want, verdicts{}.addStatus(status)); diff != "" {
				t.Errorf("in the editor:\n%s", diff)
			}
		})
	}
}

func TestNoSolverOutlivesAKilledServer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "busy")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	c, server := launch(t, faultyFolder(t), `{"solver": "faulty-solver", "timeout": "1h"}`, faultVariable+"="+path)
	c.Open("pay.num")
	// This opens once the solver is in the query, and ends when the solver does.
	busy, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()
	if err := server.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = busy.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(busy); err != nil {
		t.Errorf("the solver is still there: %v", err)
	}
}
