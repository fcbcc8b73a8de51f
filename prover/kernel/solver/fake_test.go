package solver_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/numprove/numprove/prover/kernel/solver"
)

const (
	roleVariable = "NUMPROVE_TEST_ROLE"
	logVariable  = "NUMPROVE_TEST_LOG"
)

// roles are the programs that the test binary can stand in for.
var roles = map[string]func(){
	"solver":       fakeSolver,
	"always unsat": func() { answerQueries(func(string) { fmt.Println("unsat") }) },
	"not a solver": func() { fmt.Fprintln(os.Stderr, "usage: something else") },
}

func TestMain(m *testing.M) {
	if role, ok := roles[os.Getenv(roleVariable)]; ok {
		role()
		return
	}
	m.Run()
}

// fakeSolver knows the handshake, and takes any other query's text as an order.
func fakeSolver() {
	firstStart := logStart() == 1
	answerQueries(func(query string) {
		switch {
		case strings.Contains(query, "(< x 8)"):
			fmt.Println("sat")
		case query == "die", query == "die once" && firstStart:
			fmt.Fprintln(os.Stderr, "out of luck")
			os.Exit(7)
		case query == "hang":
			hang()
		case query == "flood":
			for {
				fmt.Print(strings.Repeat("unsat", 1<<12))
			}
		case strings.HasPrefix(query, "say "):
			fmt.Println(strings.ReplaceAll(query[len("say "):], ";", "\n"))
		default:
			fmt.Println("unsat")
		}
	})
}

// answerQueries calls answer with the last line of each query.
func answerQueries(answer func(query string)) {
	var previous string
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); previous = lines.Text() {
		switch line := lines.Text(); {
		case line == "(check-sat)":
			answer(previous)
		case strings.HasPrefix(line, "(get-value"):
			fmt.Println("((x 7))")
		case strings.HasPrefix(line, "(get-info"):
			fmt.Println(`(:reason-unknown "(incomplete (theory arithmetic))")`)
		case strings.HasPrefix(line, "(echo "):
			fmt.Println(line[len("(echo ") : len(line)-1])
		}
	}
}

// hang says so on the file "hanging" beside the log, and holds that file open.
func hang() {
	signal, err := os.OpenFile(filepath.Join(filepath.Dir(os.Getenv(logVariable)), "hanging"), os.O_WRONLY, 0)
	if err == nil {
		defer signal.Close()
		fmt.Fprintln(signal, "hanging")
	}
	<-time.After(time.Hour)
}

// logStart adds a line to the log and returns the number of lines.
func logStart() int {
	path := os.Getenv(logVariable)
	log, _ := os.ReadFile(path)
	log = append(log, "start\n"...)
	if err := os.WriteFile(path, log, 0o600); err != nil {
		panic(err)
	}
	return strings.Count(string(log), "\n")
}

// fake is the test binary in one of its roles.
type fake struct {
	solver.Command
	folder string
}

func newFake(t *testing.T, role string) fake {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	environment := []string{roleVariable + "=" + role, logVariable + "=" + filepath.Join(folder, "log"), "GORACE=atexit_sleep_ms=0"}
	return fake{Command: solver.Command{Name: "fake", Path: self, Env: environment}, folder: folder}
}

func (f fake) pool(t *testing.T, size int) *solver.Pool {
	pool := solver.NewPool(f.Command, size)
	t.Cleanup(pool.Close)
	return pool
}

func (f fake) expectStarts(t *testing.T, want int) {
	t.Helper()
	log, _ := os.ReadFile(filepath.Join(f.folder, "log"))
	if got := strings.Count(string(log), "start"); got != want {
		t.Fatalf("the solver was started %d times, want %d", got, want)
	}
}
