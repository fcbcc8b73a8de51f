package solver_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover/kernel/solver"
	"golang.org/x/sync/errgroup"
)

const (
	contradiction = `(declare-const a Int)(declare-const b Int)
		(assert (let ((pulled (ite (< a b) a b))) (< (- b pulled) 0)))`
	share = `(declare-const p Real)(declare-const x Int)(declare-const f Int)
		(assert (and (<= 0.0 p) (<= p 1.0) (<= 0 x)))
		(assert (let ((exact (* p (to_real x)))) (and (<= (to_real f) exact) (< exact (+ (to_real f) 1.0)))))`
)

func equalTo(value int) solver.Query {
	return solver.Query{Text: fmt.Sprintf("(declare-const n Int)(assert (= n %d))", value), Symbols: []string{"n"}}
}

// pigeonhole is unsatisfiable, but takes any solver hours.
func pigeonhole() solver.Query {
	const holes = 20
	var text strings.Builder
	for i := range holes + 1 {
		fmt.Fprintf(&text, "(declare-const p%d Int)(assert (<= 1 p%[1]d %d))", i, holes)
		for j := range i {
			fmt.Fprintf(&text, "(assert (not (= p%d p%d)))", i, j)
		}
	}
	return solver.Query{Text: text.String()}
}

func expect(t testing.TB, pool *solver.Pool, query solver.Query, verdict solver.Verdict, values ...string) {
	t.Helper()
	answer, err := pool.Check(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, value := range answer.Values {
		got = append(got, value.RatString())
	}
	if answer.Verdict != verdict || !slices.Equal(got, values) {
		t.Fatalf("got %+v, want verdict %d with %v", answer, verdict, values)
	}
}

func TestRealSolvers(t *testing.T) {
	tests := map[string]func(*testing.T, *solver.Pool){
		"values": testValues, "portions": testPortions, "large query": testLargeQuery,
		"concurrent": testConcurrent, "refusal": testRefusal, "timeout": testTimeout,
	}
	for _, name := range solvertest.Names() {
		t.Run(name, func(t *testing.T) {
			pool := solvertest.Named(t, name)
			for title, test := range tests {
				t.Run(title, func(t *testing.T) { test(t, pool) })
			}
		})
	}
}

func testValues(t *testing.T, pool *solver.Pool) {
	expect(t, pool, solver.Query{Text: contradiction, Symbols: []string{"a"}}, solver.Unsat)
	expect(t, pool, solver.Query{}, solver.Sat)
	expect(t, pool, solver.Query{
		Text: `(declare-const a Int)(declare-const |b (c| Real)(declare-const yes Bool)(declare-const no Bool)
			(assert (and (= a (- 36893488147419103232)) (= (* 3.0 |b (c|) (- 2.0)) yes (not no))) ; a comment (`,
		Symbols: []string{"no", "a", "|b (c|", "yes"},
	}, solver.Sat, "0", "-36893488147419103232", "-2/3", "1")
}

func testPortions(t *testing.T, pool *solver.Pool) {
	for claim, verdict := range map[string]solver.Verdict{
		"(> f x)":                 solver.Unsat,
		"(< f 0)":                 solver.Unsat,
		"(and (= p 1.0) (< f x))": solver.Unsat,
		"(= f 7)":                 solver.Sat,
		"(and (< 0 f) (< f x))":   solver.Sat,
	} {
		expect(t, pool, solver.Query{Text: share + "(assert " + claim + ")"}, verdict)
	}
}

// The query is larger than a pipe, and nests as the query of a long script does.
func testLargeQuery(t *testing.T, pool *solver.Pool) {
	const depth = 5000
	var text strings.Builder
	text.WriteString(strings.Repeat("; "+strings.Repeat("padding ", 128)+"\n", 1024))
	text.WriteString("(declare-const v0 Int)(assert ")
	for i := range depth {
		fmt.Fprintf(&text, "(let ((v%d (+ v%d 1))) ", i+1, i)
	}
	fmt.Fprintf(&text, "(= v%d 0)%s)", depth, strings.Repeat(")", depth))
	expect(t, pool, solver.Query{Text: text.String(), Symbols: []string{"v0"}}, solver.Sat, fmt.Sprint(-depth))
}

func testConcurrent(t *testing.T, pool *solver.Pool) {
	var group errgroup.Group
	for i := range 100 {
		group.Go(func() error {
			answer, err := pool.Check(t.Context(), equalTo(i))
			if err == nil && fmt.Sprint(answer.Values) != fmt.Sprintf("[%d/1]", i) {
				return fmt.Errorf("query %d got %+v", i, answer)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
}

// Z3 skips a command that it cannot read, and would go on to say unsat.
func testRefusal(t *testing.T, pool *solver.Pool) {
	answer, err := pool.Check(t.Context(), solver.Query{Text: "(assert false)(assert undeclared)"})
	if err == nil || !strings.Contains(err.Error(), "undeclared") {
		t.Fatalf("got %+v, %v; want the solver's complaint", answer, err)
	}
	expect(t, pool, equalTo(1), solver.Sat, "1")
}

func testTimeout(t *testing.T, pool *solver.Pool) {
	for range 3 {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		_, err := pool.Check(ctx, pigeonhole())
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v, want the deadline", err)
		}
	}
	expect(t, pool, equalTo(1), solver.Sat, "1")
}

func BenchmarkCheck(b *testing.B) {
	for _, name := range solvertest.Names() {
		b.Run(name+"/first", func(b *testing.B) {
			for b.Loop() {
				pool := solvertest.Named(b, name)
				expect(b, pool, solver.Query{Text: contradiction}, solver.Unsat)
				b.StopTimer()
				pool.Close()
				b.StartTimer()
			}
		})
		pool := solvertest.Named(b, name)
		expect(b, pool, solver.Query{}, solver.Sat)
		b.Run(name+"/unsat", func(b *testing.B) {
			for b.Loop() {
				expect(b, pool, solver.Query{Text: contradiction}, solver.Unsat)
			}
		})
		b.Run(name+"/sat", func(b *testing.B) {
			for b.Loop() {
				expect(b, pool, equalTo(1), solver.Sat, "1")
			}
		})
	}
}
