//go:build unix

package solver_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/prover/kernel/solver"
)

func TestFind(t *testing.T) {
	for _, test := range []struct {
		present                     []string
		name, program, arg, refusal string
	}{
		{present: []string{"z3", "node", "shim.cjs"}, program: "z3", arg: "-in"},
		{present: []string{"cvc5", "node", "shim.cjs"}, program: "node", arg: "shim.cjs"},
		{present: []string{"z3", "node", "shim.cjs"}, name: "embedded", program: "node", arg: "shim.cjs"},
		{present: []string{"cvc5"}, name: "cvc5", program: "cvc5", arg: "--incremental"},
		{present: []string{"z3-4.13"}, name: "./z3-4.13", program: "z3-4.13", arg: "-in"},
		{present: []string{"other"}, name: "./other", program: "other"},
		{present: []string{"node"}, refusal: "z3 is not on PATH"},
		{present: []string{"shim.cjs"}, refusal: "needs Node.js"},
		{present: []string{"z3"}, name: "cvc5", refusal: `"cvc5"`},
	} {
		t.Run(test.name+" among "+strings.Join(test.present, ","), func(t *testing.T) {
			folder := t.TempDir()
			t.Chdir(folder)
			t.Setenv("PATH", folder)
			t.Setenv("NUMPROVE_Z3_WASM", ".")
			t.Setenv("NUMPROVE_NODE", "")
			for _, file := range test.present {
				if err := os.WriteFile(file, nil, 0o700); err != nil {
					t.Fatal(err)
				}
			}
			command, err := solver.Find(test.name)
			if test.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), test.refusal) {
					t.Fatalf("got %v, want an error with %q", err, test.refusal)
				}
				return
			}
			rightArgs := slices.Contains(command.Args, test.arg) || test.arg == "" && command.Args == nil
			if err != nil || filepath.Base(command.Path) != test.program || !rightArgs {
				t.Fatalf("got %+v, %v; want %s with %q", command, err, test.program, test.arg)
			}
		})
	}
}
