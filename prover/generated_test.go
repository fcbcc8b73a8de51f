package prover_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/numprove/numprove/internal/generate"
	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// scripts is how many to generate.
var scripts = seeded.Times(60)

// A proof must survive inputs that the prover did not choose, and the fast
// paths must agree with the exact encoding wherever both decide.
func TestGeneratedProperties(t *testing.T) {
	random := seeded.Random(0)
	// Undecided properties are only counted, so a short timeout costs no check.
	fast := &kernel.Solver{Pool: solvertest.Pool(t), Timeout: 2 * time.Second}
	counts := map[string]int{}
	for range scripts {
		text := generate.Script(random, generate.Options{})
		session, plain := provertest.Open(t, fast, text, ""), provertest.Open(t, &kernel.Solver{Pool: fast.Pool, Timeout: fast.Timeout, ExactOnly: true}, text, "")
		var trials []*search.Trial
		for range 100 {
			trials = append(trials, session.Run(generate.Input(random, session.Program.Script)))
		}
		for range 5 {
			formula := session.Spec.Read(randomFormula(random, session.Spec.Env))
			if formula == nil {
				continue
			}
			goal := kernel.GoalOf(&props.Property{Formula: formula})
			result := prover.Prove(t.Context(), session, &props.Property{Formula: formula})
			timed, cancel := plain.Timed(t.Context())
			exact := plain.Search(timed, goal)
			cancel()
			counts[string(result.Status())+" "+result.Reason[:min(40, len(result.Reason))]]++
			fail := func(problem string) { t.Errorf("%s\n%s\nprop p: %s", problem, text, formula) }
			switch {
			case result.Status() == prover.ToolBug || result.Status() == prover.SolverError:
				fail(result.Reason)
			case exact.IsFault():
				fail("exact: " + exact.Reason)
			case result.Status() == prover.Valid && exact.Trial != nil || result.Status() == prover.Counterexample && exact.None():
				fail("the exact encoding contradicts " + string(result.Status()))
			case result.Status() == prover.Counterexample && exact.Trial == nil:
				counts["found by samples alone"]++
			}
			refutes := session.Meeting(goal)
			for _, trial := range trials {
				if result.Status() == prover.Valid && refutes(trial) {
					shown, _ := json.Marshal(trial.Input)
					fail("valid, but false on " + string(shown))
					break
				}
			}
		}
	}
	t.Log(counts)
	if valid, refuted := counts["valid "], counts["counterexample "]; valid < scripts || refuted < scripts {
		t.Errorf("too few verdicts to mean anything: %v", counts)
	}
}
