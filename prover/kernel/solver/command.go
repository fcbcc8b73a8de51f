package solver

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Embedded names the WebAssembly build of Z3 that our packages carry.
const Embedded = "embedded"

// Command says how to start a solver that reads SMT-LIB2 on its standard input.
type Command struct {
	// Name is what messages call the solver.
	Name string
	Path string
	Args []string
	// Env is added to our own environment.
	Env []string
}

// Find resolves a solver's name: Embedded, a program on PATH such as "z3" or
// "cvc5", or a path. The empty name means z3, or else the embedded solver.
func Find(name string) (Command, error) {
	switch name {
	case "":
		if command, err := findProgram("z3"); err == nil {
			return command, nil
		}
		command, err := findEmbedded()
		if err != nil {
			return Command{}, fmt.Errorf("no solver found: z3 is not on PATH, and %w", err)
		}
		return command, nil
	case Embedded:
		return findEmbedded()
	default:
		return findProgram(name)
	}
}

func findProgram(name string) (Command, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return Command{}, fmt.Errorf("cannot run the solver: %w", err)
	}
	command := Command{Name: name, Path: path}
	switch base := strings.ToLower(filepath.Base(path)); {
	case strings.HasPrefix(base, "z3"):
		command.Args = []string{"-in", "-smt2", "-memory:2048"}
		// Much of Z3's start goes on page faults, which huge pages avoid on glibc.
		command.Env = []string{"GLIBC_TUNABLES=glibc.malloc.hugetlb=1"}
	case strings.HasPrefix(base, "cvc5"):
		command.Args = []string{"--lang=smt2", "--incremental"}
	}
	return command, nil
}

func findEmbedded() (Command, error) {
	folder := os.Getenv("NUMPROVE_Z3_WASM")
	if folder == "" {
		executable, err := os.Executable()
		if err == nil {
			executable, err = filepath.EvalSymlinks(executable)
		}
		if err != nil {
			return Command{}, fmt.Errorf("the embedded solver cannot be located: %w", err)
		}
		folder = filepath.Join(filepath.Dir(executable), "z3-wasm")
	}
	return FindEmbeddedIn(folder)
}

// FindEmbeddedIn returns the embedded solver that was built into folder.
func FindEmbeddedIn(folder string) (Command, error) {
	shim := filepath.Join(folder, "shim.cjs")
	if _, err := os.Stat(shim); err != nil {
		return Command{}, fmt.Errorf("the embedded solver is not in %s", folder)
	}
	node, err := exec.LookPath(cmp.Or(os.Getenv("NUMPROVE_NODE"), "node"))
	if err != nil {
		return Command{}, fmt.Errorf("the embedded solver needs Node.js: %w", err)
	}
	// Desktop VS Code's Node is Electron, which opens a window unless told not to.
	return Command{Name: "embedded z3", Path: node, Args: []string{shim}, Env: []string{"ELECTRON_RUN_AS_NODE=1"}}, nil
}
