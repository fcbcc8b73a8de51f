package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/solver"
)

// DefaultTimeout is the time allowed for each property.
const DefaultTimeout = 10 * time.Second

// DefaultJobs is one for each core, up to a number of solvers that a machine
// can keep resident without being slowed by them.
func DefaultJobs() int { return min(runtime.GOMAXPROCS(0), 8) }

// Options configure an Engine. A zero field takes its default.
type Options struct {
	// Solver is a known solver's name or a program's path.
	Solver  string
	Timeout time.Duration
	// Jobs is the most properties that are proved at once.
	Jobs int
}

// Engine owns the solvers and the caches that checks share.
type Engine struct {
	options Options
	cache   *cache
	// Searches for fixes have a lane of their own, so that no verdict waits for one.
	proofs, searches lane

	mu     sync.Mutex
	closed bool
}

// lane is a pool of solvers with the gate to it.
type lane struct {
	gate
	size int
	// prover is nil until the lane is first used.
	prover *prover.Prover
}

// NewEngine starts no process until Start or the first proof.
func NewEngine(options Options) *Engine {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	jobs := cmp.Or(options.Jobs, DefaultJobs())
	return &Engine{
		options:  options,
		cache:    newCache(),
		proofs:   lane{gate: gate{free: jobs}, size: jobs},
		searches: lane{gate: gate{free: 1}, size: 1},
	}
}

// Start warms the solvers, or says why there is none. The engine works either
// way: without a solver its verdicts are solver errors.
func (e *Engine) Start() error {
	_, err := e.start(&e.proofs)
	return err
}

// start looks for a missing solver each time, since the user may have installed it.
func (e *Engine) start(l *lane) (*prover.Prover, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, errors.New("the solvers were stopped")
	}
	if l.prover == nil {
		command, err := solver.Find(e.options.Solver)
		if err != nil {
			return nil, err
		}
		l.prover = &prover.Prover{Pool: solver.NewPool(command, l.size), Timeout: e.options.Timeout}
		l.prover.Pool.Warm()
	}
	return l.prover, nil
}

// Close stops the solvers.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	for _, l := range []*lane{&e.proofs, &e.searches} {
		if l.prover != nil {
			l.prover.Pool.Close()
		}
	}
}

// contain turns a panic into an error, so that it costs one answer.
func contain(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	work()
	return nil
}
