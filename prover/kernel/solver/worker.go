package solver

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// startLimit is how long a solver may take over its handshake.
	startLimit = 30 * time.Second
	// replyLimit is the size, in bytes, past which a reply is a flood.
	replyLimit = 16 << 20

	preamble = "(set-option :print-success false)\n(set-option :produce-models true)\n(set-logic ALL)\n"
)

var (
	verdicts      = map[string]Verdict{"sat": Sat, "unsat": Unsat, "unknown": Unknown}
	reasonUnknown = regexp.MustCompile(`(?s)^\(:reason-unknown\s+"?(.*?)"?\)$`)
)

// worker speaks SMT-LIB2 with one process. After an error it must be killed.
type worker struct {
	*process
	replies *bufio.Reader
	// unread is what the reply in progress may still take up.
	unread   *io.LimitedReader
	requests int
	queries  int
}

// startWorker returns a worker that has answered two known queries correctly.
func startWorker(ctx context.Context, command Command) (*worker, error) {
	process, err := startProcess(command)
	if err != nil {
		return nil, err
	}
	w := &worker{process: process, unread: &io.LimitedReader{R: process.stdout}}
	w.replies = bufio.NewReader(w.unread)

	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	defer context.AfterFunc(ctx, func() { w.kill() })()
	if err := w.handshake(); err != nil {
		w.kill()
		if ctx.Err() != nil {
			err = fmt.Errorf("no reply in %s", startLimit)
		}
		return nil, fmt.Errorf("it does not start as an SMT-LIB2 solver: %w", err)
	}
	return w, nil
}

func (w *worker) handshake() error {
	// A solver may acknowledge the very command that turns acknowledgements off.
	if _, err := w.exchange(preamble, func(line string) bool { return line == "success" }); err != nil {
		return err
	}
	const between = "(declare-const x Int)\n(assert (< 6 x))\n(assert (< x %d))"
	possible, err := w.check(Query{Text: fmt.Sprintf(between, 8), Symbols: []string{"x"}})
	if err != nil {
		return err
	}
	impossible, err := w.check(Query{Text: fmt.Sprintf(between, 7)})
	if err != nil {
		return err
	}
	if possible.Verdict != Sat || possible.Values[0] == nil || possible.Values[0].Cmp(big.NewRat(7, 1)) != 0 ||
		impossible.Verdict != Unsat {
		return errors.New("it gave a wrong answer to a known query")
	}
	return nil
}

// check leaves the query's scope open for the questions that may follow the
// verdict. The next query closes it, which saves a write.
func (w *worker) check(query Query) (Answer, error) {
	opening := "(pop 1)\n(push 1)\n"
	if w.queries == 0 {
		opening = "(push 1)\n"
	}
	w.queries++
	reply, err := w.exchange(opening+query.Text+"\n(check-sat)\n", func(line string) bool {
		_, ok := verdicts[line]
		return ok
	})
	if err != nil {
		return Answer{}, err
	}
	verdict, ok := verdicts[reply]
	if !ok {
		return Answer{}, unexpected(reply)
	}
	answer := Answer{Verdict: verdict}
	switch {
	case verdict == Unknown:
		answer.Reason, err = w.reason()
	case verdict == Sat && len(query.Symbols) > 0:
		answer.Values, err = w.values(query.Symbols)
	}
	return answer, err
}

func (w *worker) reason() (string, error) {
	reply, err := w.exchange("(get-info :reason-unknown)\n", anyLine)
	if match := reasonUnknown.FindStringSubmatch(reply); match != nil {
		return match[1], nil
	}
	return "", err
}

func (w *worker) values(symbols []string) ([]*big.Rat, error) {
	reply, err := w.exchange("(get-value ("+strings.Join(symbols, " ")+"))\n", anyLine)
	if err != nil {
		return nil, err
	}
	return parseValues(reply, symbols)
}

// exchange sends commands and returns the lines of their reply, which ends at
// the echo of a marker that no other request has. A line that is not expected
// is an error at once, since the marker may never come.
func (w *worker) exchange(commands string, expected func(line string) bool) (string, error) {
	w.requests++
	marker := "numprove-" + strconv.Itoa(w.requests)
	// Reading while writing keeps a solver that talks early from blocking us
	// both. A failed write shows as the end of its output.
	go func() { _, _ = io.WriteString(w.stdin, commands+`(echo "`+marker+"\")\n") }()

	w.unread.N = replyLimit
	var lines []string
	for {
		line, err := w.replies.ReadString('\n')
		line = strings.TrimSpace(line)
		switch {
		case err != nil && w.unread.N == 0:
			return "", fmt.Errorf("its reply is over %d MiB long", replyLimit>>20)
		case err != nil:
			return "", fmt.Errorf("it stopped (%s)", w.kill())
		case strings.Trim(line, `"`) == marker:
			return strings.Join(lines, "\n"), nil
		case line == "":
		case expected(line):
			lines = append(lines, line)
		default:
			return "", unexpected(line)
		}
	}
}

func anyLine(string) bool { return true }

func unexpected(reply string) error {
	return fmt.Errorf("it replied %#.*q", excerptLength, reply)
}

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
