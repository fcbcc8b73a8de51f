//go:build unix

package solver_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/numprove/numprove/prover/kernel/solver"
)

func init() {
	// The owner's solver hangs behind a wrapper script that stays its parent.
	roles["owner"] = func() {
		pool := solver.NewPool(solver.Command{
			Path: "/bin/sh",
			Args: []string{"-c", `"$0"; exit $?`, os.Args[0]},
			Env:  []string{roleVariable + "=solver"},
		}, 1)
		_, _ = pool.Check(context.Background(), solver.Query{})
		// Nothing that keeps the watchdog waiting may be collectable.
		runtime.GC()
		_, _ = pool.Check(context.Background(), solver.Query{Text: "hang"})
	}
}

// whileHanging calls start, waits until the fake solver hangs, calls stop, and
// waits until that solver is gone.
func whileHanging(t *testing.T, f fake, start, stop func()) {
	t.Helper()
	path := filepath.Join(f.folder, "hanging")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	start()
	signal, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer signal.Close()
	if _, err := bufio.NewReader(signal).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	stop()
	if _, err := io.ReadAll(signal); err != nil {
		t.Fatal(err)
	}
}

func TestSolverDiesWithItsKilledOwner(t *testing.T) {
	fake := newFake(t, "owner")
	owner := exec.Command(fake.Path)
	owner.Env = append(os.Environ(), fake.Env...)
	whileHanging(t, fake, func() {
		if err := owner.Start(); err != nil {
			t.Fatal(err)
		}
	}, func() {
		_ = owner.Process.Kill()
		_ = owner.Wait()
	})
	fake.expectStarts(t, 1)
}

func expectHangToEnd(ctx context.Context, t *testing.T, f fake, pool *solver.Pool, stop func(), want error) {
	t.Helper()
	result := make(chan error)
	whileHanging(t, f, func() {
		go func() {
			_, err := pool.Check(ctx, solver.Query{Text: "hang"})
			result <- err
		}()
	}, stop)
	if err := <-result; !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
	f.expectStarts(t, 1)
}

func TestCancellingKillsAHungSolver(t *testing.T) {
	fake := newFake(t, "solver")
	pool := fake.pool(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	expectHangToEnd(ctx, t, fake, pool, cancel, context.Canceled)
	expect(t, pool, solver.Query{}, solver.Unsat)
}

func TestCloseKillsAHungSolver(t *testing.T) {
	fake := newFake(t, "solver")
	pool := fake.pool(t, 1)
	expectHangToEnd(t.Context(), t, fake, pool, pool.Close, solver.ErrClosed)
}
