// Command bench times a built numprove beside a baseline: a new z3 process for
// each property, one after another. docs/speed.md has the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	folderTarget, saveTarget        = 20, 20
	releaseTarget, ledgerSaveTarget = 15, 10
	auditTarget                     = 1.0 / 5
	walkTarget                      = 1.0 / 3
	// large is the number of sends or steps in a large input.
	large = 12
	// patience turns a hang into a failure.
	patience = 10 * time.Minute
)

var solvers = []string{"z3", "embedded"}

type bench struct {
	ctx                context.Context
	numprove, z3, root string
	// release is an earlier numprove, or "".
	release string
	seed    uint64
	rounds  int
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	b := &bench{ctx: ctx}
	flag.StringVar(&b.numprove, "numprove", "bin/numprove", "the `program` to time")
	flag.StringVar(&b.release, "release", "", "the absolute path of an earlier `program` to hold it against")
	flag.Uint64Var(&b.seed, "seed", 1, "the seed of the generated scripts")
	flag.IntVar(&b.rounds, "rounds", 5, "how many timings each median is taken from")
	only := flag.String("only", "", "run the parts that match this `pattern`: folder, save, ledger, audit, small, schema, scenario, diff, infer, requests, load, hosts, walk")
	keep := flag.Bool("keep", false, "keep the generated files, to profile on them")
	flag.Parse()
	expect(b.rounds > 0, "-rounds must be at least 1")
	var err error
	b.z3, err = exec.LookPath("z3")
	expect(err == nil, "the baseline needs z3 on PATH: install it, as with `apt install z3` or `brew install z3`")
	b.numprove = must(filepath.Abs(b.numprove))
	chosen := must(regexp.Compile(*only))
	b.root = must(os.MkdirTemp("", "numprove-bench-"))

	fmt.Printf(rowFormat, "", "numprove", "baseline", "ratio", "")
	for _, part := range b.parts() {
		if chosen.MatchString(part.name) {
			part.run()
		}
	}
	if *keep {
		fmt.Println("The inputs are in", b.root)
	} else {
		check(os.RemoveAll(b.root))
	}
}

type part struct {
	name string
	run  func()
}

func (b *bench) parts() []part {
	random := func() *rand.Rand { return rand.New(rand.NewPCG(b.seed, 0)) }
	sized := func(small, large int, run func(size int)) func() {
		return func() { run(small); run(large) }
	}
	return []part{
		{"folder", func() { b.compare("prove 100 scripts", folderOfScripts(random(), 100), folderTarget, solvers...) }},
		{"save", func() { b.saves(1, 4*b.rounds, saveTarget); b.saves(large, b.rounds, 0) }},
		{"ledger", sized(1, 50, b.ledger)},
		{"audit", b.audit},
		{"small", func() { b.compare("prove one script", saleOf(1), 0, solvers...) }},
		{"schema", sized(3, 30, func(n int) { b.compare(fmt.Sprintf("schema of %d templates", n), schemaOf(random(), n), 0, "z3") })},
		{"scenario", sized(2, large, func(n int) { b.compare(fmt.Sprintf("scenario of %d steps", n), scenarioOf(n), 0, "z3") })},
		{"diff", sized(1, large, func(n int) {
			b.command(fmt.Sprintf("diff, %d-send scripts", n), rewriteOf(n), "diff", "old.num", "new.num")
		})},
		{"infer", sized(1, large, func(n int) { b.command(fmt.Sprintf("infer, %d-send script", n), rewriteOf(n), "infer", "old.num") })},
		{"requests", sized(1, large, b.requests)},
		{"load", b.underLoad},
		{"hosts", sized(100, 5000, b.hosts)},
		{"walk", func() { b.walk(random(), 10_000) }},
	}
}

// write puts files in a new folder.
func (b *bench) write(texts files) string {
	folder := must(os.MkdirTemp(b.root, ""))
	writeInto(folder, texts)
	return folder
}

func writeInto(folder string, texts files) {
	for name, text := range texts {
		check(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
}

type timings []time.Duration

func (t timings) median() time.Duration { return slices.Sorted(slices.Values(t))[len(t)/2] }

func (t timings) String() string {
	if len(t) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f ms", t.median().Seconds()*1000)
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func (b *bench) repeat(measure func() time.Duration) (took timings) {
	for range b.rounds {
		took = append(took, measure())
	}
	return took
}

const rowFormat = "%-52s %10s %11s %7s  %s\n"

// printRow leaves out a baseline or a target that is zero.
func printRow(name string, ours, baseline timings, target float64) {
	var ratio, verdict string
	if baseline != nil {
		times := float64(baseline.median()) / float64(ours.median())
		if ratio = fmt.Sprintf("%.1fx", times); times < 1 {
			ratio = fmt.Sprintf("%.2fx", times)
		}
		if times < target {
			verdict = fmt.Sprintf("MISSES the target of %.2gx", target)
		} else if target > 0 {
			verdict = fmt.Sprintf("meets the target of %.2gx", target)
		}
	}
	fmt.Printf(rowFormat, name, ours, baseline, ratio, verdict)
}

// expect ends the run, and leaves its inputs to be looked at.
func expect(holds bool, format string, args ...any) {
	if !holds {
		log.Fatalf(format, args...)
	}
}

func check(err error) { expect(err == nil, "%v", err) }

func must[T any](value T, err error) T {
	check(err)
	return value
}
