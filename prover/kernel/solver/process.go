package solver

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// process is a running solver, with whatever it has started.
type process struct {
	stdin  io.Writer
	stdout io.Reader
	// kill ends the process and waits for it, which unblocks stdin and stdout.
	// It returns how the process ended and what it wrote to standard error.
	kill func() string
}

func startProcess(command Command) (*process, error) {
	cmd := exec.Command(command.Path, command.Args...)
	cmd.Env = append(os.Environ(), command.Env...)
	// A descendant that escaped confinement may hold standard error open.
	cmd.WaitDelay = 100 * time.Millisecond
	var stderr excerpt
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	killTree, err := startConfined(cmd)
	if err != nil {
		if cmd.Process != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
		return nil, err
	}
	kill := sync.OnceValue(func() string {
		killTree()
		_ = cmd.Wait()
		if said := strings.TrimSpace(string(stderr)); said != "" {
			return cmd.ProcessState.String() + ": " + said
		}
		return cmd.ProcessState.String()
	})
	return &process{stdin: stdin, stdout: stdout, kill: kill}, nil
}

// excerptLength is how much of a solver's output an error quotes.
const excerptLength = 400

// excerpt keeps the start of what is written to it.
type excerpt []byte

func (e *excerpt) Write(data []byte) (int, error) {
	*e = append(*e, data[:min(len(data), excerptLength-len(*e))]...)
	return len(data), nil
}
