package solver_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/numprove/numprove/prover/kernel/solver"
)

func expectFailure(t *testing.T, pool *solver.Pool, query solver.Query, message string) {
	t.Helper()
	answer, err := pool.Check(t.Context(), query)
	if err == nil || !strings.Contains(err.Error(), message) || answer.Verdict != solver.Unknown {
		t.Fatalf("got %+v, %v; want an error with %q", answer, err, message)
	}
}

func TestMisbehaviourCostsOneQuery(t *testing.T) {
	for order, message := range map[string]string{
		"die":                    "exit status 7: out of luck",
		"flood":                  "over 16 MiB",
		"say banana":             "banana",
		"say unsatisfiable":      "unsatisfiable",
		`say (error "no");unsat`: `(error "no")`,
		`say unsat;(error "no")`: `(error "no")`,
		"say unsat;unsat":        `unsat\nunsat`,
		"say unsat;numprove-1":   "numprove-1",
		"say ;":                  "replied ``",
		"say sat":                "((x 7))",
	} {
		t.Run(order, func(t *testing.T) {
			fake := newFake(t, "solver")
			pool := fake.pool(t, 1)
			expectFailure(t, pool, solver.Query{Text: order, Symbols: []string{"y"}}, message)
			fake.expectStarts(t, 2)
			expect(t, pool, solver.Query{}, solver.Unsat)
			fake.expectStarts(t, 3)
		})
	}
}

func TestQueryIsRetriedOnAFreshWorker(t *testing.T) {
	fake := newFake(t, "solver")
	expect(t, fake.pool(t, 1), solver.Query{Text: "die once"}, solver.Unsat)
	fake.expectStarts(t, 2)
}

func TestHandshakeRejectsImpostors(t *testing.T) {
	expectFailure(t, newFake(t, "always unsat").pool(t, 1), solver.Query{}, "wrong answer")
	expectFailure(t, newFake(t, "not a solver").pool(t, 1), solver.Query{}, "usage: something else")
	gone := fake{Command: solver.Command{Path: filepath.Join(t.TempDir(), "gone")}}
	expectFailure(t, gone.pool(t, 1), solver.Query{}, "gone")
}

func TestUnknownCarriesItsReason(t *testing.T) {
	answer, err := newFake(t, "solver").pool(t, 1).Check(t.Context(), solver.Query{Text: "say unknown"})
	if err != nil || answer.Verdict != solver.Unknown || answer.Reason != "(incomplete (theory arithmetic))" {
		t.Fatalf("got %+v, %v", answer, err)
	}
}

func TestWorkerIsReusedUntilItRetires(t *testing.T) {
	fake := newFake(t, "solver")
	pool := fake.pool(t, 4)
	for starts := 1; starts <= 2; starts++ {
		for range 3000 {
			expect(t, pool, solver.Query{}, solver.Unsat)
		}
		fake.expectStarts(t, starts)
	}
}

func TestWorkersStartAsQueriesNeedThem(t *testing.T) {
	fake := newFake(t, "solver")
	pool := fake.pool(t, 8)
	fake.expectStarts(t, 0)
	for range 20 {
		expect(t, pool, solver.Query{}, solver.Unsat)
	}
	fake.expectStarts(t, 1)
}

func TestEndedContextAndClosedPoolRunNothing(t *testing.T) {
	fake := newFake(t, "solver")
	pool := fake.pool(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pool.Check(ctx, solver.Query{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the cancellation", err)
	}
	pool.Close()
	if _, err := pool.Check(t.Context(), solver.Query{}); !errors.Is(err, solver.ErrClosed) {
		t.Fatalf("got %v, want ErrClosed", err)
	}
	fake.expectStarts(t, 0)
}
