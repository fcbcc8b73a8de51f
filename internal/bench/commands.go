package main

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

// run times numprove in a folder. Any exit code but those given is a fault.
func (b *bench) run(folder string, worstCode int, args ...string) time.Duration {
	command := exec.CommandContext(b.ctx, b.numprove, args...)
	command.Dir = folder
	start := time.Now()
	output, err := command.CombinedOutput()
	took := time.Since(start)
	if !errors.As(err, new(*exec.ExitError)) {
		check(err)
	}
	code := command.ProcessState.ExitCode()
	expect(code >= 0 && code <= worstCode, "numprove %v ended with %v:\n%s", args, err, output)
	return took
}

// prove insists that every property is decided.
func (b *bench) prove(folder string, args ...string) time.Duration {
	const counterexample = 1
	return b.run(folder, counterexample, append([]string{"prove", "."}, args...)...)
}

// queries gives the files of --emit-smt for a folder.
func (b *bench) queries(folder string) []string {
	out := b.write(nil)
	b.prove(folder, "--solver", "z3", "--emit-smt", out)
	paths := must(filepath.Glob(filepath.Join(out, "*.smt2")))
	expect(len(paths) > 0, "no queries were written for %s", folder)
	return paths
}

var answered = regexp.MustCompile(`^(un)?sat\b`)

// baseline starts a new z3 for each query, one after another.
func (b *bench) baseline(queries []string) time.Duration {
	return timed(func() {
		for _, query := range queries {
			output, err := exec.CommandContext(b.ctx, b.z3, query).Output()
			expect(answered.Match(output), "z3 did not decide %s: %s (%v)", query, bytes.TrimSpace(output), err)
		}
	})
}

// compare times a cold `prove` with each solver. The baseline is slow, so it
// runs once, a part of it before each round of ours.
func (b *bench) compare(name string, texts files, target float64, solvers ...string) {
	folder := b.write(texts)
	queries := b.queries(folder)
	var baseline time.Duration
	ours := map[string]timings{}
	for round := range b.rounds {
		baseline += b.baseline(queries[round*len(queries)/b.rounds : (round+1)*len(queries)/b.rounds])
		for _, solver := range solvers {
			ours[solver] = append(ours[solver], b.prove(folder, "--solver", solver))
		}
	}
	printRow(fmt.Sprintf("%s, %d properties", name, len(queries)), ours[solvers[0]], timings{baseline}, target)
	for _, solver := range solvers[1:] {
		printRow("  with the "+solver+" solver", ours[solver], timings{baseline}, 0)
	}
}

// command times a command that must succeed.
func (b *bench) command(name string, texts files, args ...string) {
	folder := b.write(texts)
	printRow(name, b.repeat(func() time.Duration { return b.run(folder, 0, append(args, "--solver", "z3")...) }), nil, 0)
}
