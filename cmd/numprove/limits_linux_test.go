// The race detector reserves terabytes of addresses, so no cap fits it.
//go:build !race

package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func TestInputPastTheLimitsIsRefusedUnderCaps(t *testing.T) {
	const send = "send [USD 1] (source = @world destination = @a)\n"
	nested := func(open, middle, end string) string {
		return strings.Repeat(open, 30_000) + middle + strings.Repeat(end, 30_000)
	}
	doubling := "let a0 = sent(@world)\n"
	for i := range 60 {
		doubling += fmt.Sprintf("let a%d = a%d + a%[2]d\n", i+1, i)
	}
	for name, texts := range map[string][2]string{
		"large script":       {strings.Repeat(send, 30_000), ""},
		"nested sources":     {"send [USD 1] (source = " + nested("{", "@a", "}") + " destination = @b)", ""},
		"nested expressions": {"send [USD " + nested("(", "1", ")") + "] (source = @a destination = @b)", ""},
		"long sum":           {"send [USD 1" + strings.Repeat(" + 1", 100_000) + "] (source = @a destination = @b)", ""},
		"nested comments":    {nested("/* ", "", "*/ ") + send, ""},
		"long number":        {"send [USD " + strings.Repeat("9", 500_000) + "] (source = @a destination = @b)", ""},
		"large properties":   {send, strings.Repeat("// a comment\n", 100_000)},
		"nested formula":     {send, "prop p: " + nested("(not ", "success", ")")},
		"doubling lets":      {send, doubling + "prop p: a60 > 0"},
		"long constant":      {send, "prop p: sent(@world) < " + strings.Repeat("9", 500_000)},
	} {
		command := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -t 20 && ulimit -v 4000000 && exec numprove prove .")
		command.Dir = writeFiles(t, map[string]string{"a.num": texts[0], "a.num.props": texts[1]})
		out, err := command.CombinedOutput()
		if command.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), "a.num") || !strings.Contains(string(out), "error") || len(out) > 1<<16 {
			t.Errorf("%s: %v, with %d bytes: %.300s", name, err, len(out), out)
		}
	}
}
