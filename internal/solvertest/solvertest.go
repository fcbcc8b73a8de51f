// Package solvertest gives tests real solvers. A missing solver fails the test.
package solvertest

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/prover/kernel/solver"
)

const poolSize = 2

// Pool returns a pool of the default solver, which is closed when the test ends.
func Pool(t testing.TB) *solver.Pool {
	t.Helper()
	return Named(t, "")
}

// Named is Pool for the solver of that name.
func Named(t testing.TB, name string) *solver.Pool {
	t.Helper()
	command, err := find(name)
	if err != nil {
		t.Fatalf("%v (`make build` builds the embedded solver)", err)
	}
	pool := solver.NewPool(command, poolSize)
	t.Cleanup(pool.Close)
	return pool
}

// Names lists the solvers to test on: those in NUMPROVE_TEST_SOLVERS, separated
// by commas, or else the supported ones that are present. It is never empty, so
// that a loop over it cannot pass for want of a solver.
func Names() []string {
	if list := os.Getenv("NUMPROVE_TEST_SOLVERS"); list != "" {
		return strings.Split(list, ",")
	}
	present := slices.DeleteFunc([]string{"z3", "cvc5", solver.Embedded}, func(name string) bool {
		_, err := find(name)
		return err != nil
	})
	if len(present) == 0 {
		return []string{solver.Embedded}
	}
	return present
}

// EmbeddedFolder is where `make build` puts this checkout's embedded solver.
func EmbeddedFolder() string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", "bin", "z3-wasm")
}

func find(name string) (solver.Command, error) {
	command, err := solver.Find(name)
	if err != nil && (name == "" || name == solver.Embedded) {
		return solver.FindEmbeddedIn(EmbeddedFolder())
	}
	return command, err
}
