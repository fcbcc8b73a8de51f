// Package engine loads subjects, schedules and caches their proofs and checks, and says what came of them.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/solver"
	"golang.org/x/sync/errgroup"
)

// DefaultTimeout is the time allowed for each property.
const DefaultTimeout = 10 * time.Second

// DefaultJobs is one for each core, up to a number of solvers that a machine
// can keep resident without being slowed by them.
func DefaultJobs() int { return min(runtime.GOMAXPROCS(0), 8) }

// Options configure an Engine. A zero field takes its default.
type Options struct {
	// Solver is a known solver's name or a program's path.
	Solver string
	// SolverSetting is the editor's setting that Solver came from. Without one, messages name the flag.
	SolverSetting string
	Timeout       time.Duration
	// Jobs is the most properties that are proved at once.
	Jobs int
	// Runtime is names with commas between them, and overrides every other choice.
	Runtime string
}

// Runtimes gives those that the options choose.
func (o Options) Runtimes() (runtimes []props.Runtime, err error) {
	for name := range strings.FieldsFuncSeq(o.Runtime, func(c rune) bool { return c == ',' || c == ' ' }) {
		if !slices.Contains(props.Runtimes, props.Runtime(name)) {
			return nil, errors.New(project.Unknown("runtime", name, props.RuntimeNames(props.Runtimes)))
		}
		runtimes = append(runtimes, props.Runtime(name))
	}
	return runtimes, nil
}

// withAdvice says what to do about a missing solver.
func (o Options) withAdvice(missing error) error {
	where := "with --solver"
	if o.SolverSetting != "" {
		where = "in the setting " + o.SolverSetting
	}
	return fmt.Errorf("%w; install Z3 (`apt install z3`, `brew install z3`, or https://github.com/Z3Prover/z3/releases), "+
		"or name any SMT-LIB2 solver %s", missing, where)
}

// Engine owns the solvers and the caches that checks share.
type Engine struct {
	options Options
	// Chosen are the runtimes of the options.
	Chosen []props.Runtime
	cache  *cache
	// Searches for fixes have a lane of their own, so that no verdict waits for one.
	proofs, searches lane

	mu     sync.Mutex
	closed bool
}

// lane is a pool of solvers with the gate to it.
type lane struct {
	gate
	size int
	// solver is nil until the lane is first used.
	solver *kernel.Solver
}

// New starts no process until a query needs one.
func New(options Options) *Engine {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	jobs := cmp.Or(options.Jobs, DefaultJobs())
	chosen, _ := options.Runtimes() // The command line has checked them.
	return &Engine{
		Chosen:   chosen,
		options:  options,
		cache:    newCache(),
		proofs:   lane{gate: gate{free: jobs}, size: jobs},
		searches: lane{gate: gate{free: 1}, size: 1},
	}
}

// Jobs is how many proofs may run at once.
func (e *Engine) Jobs() int { return e.proofs.size }

// Start looks for the solver, and says why if there is none. The engine works either
// way: without a solver its verdicts are solver errors.
func (e *Engine) Start() error {
	_, err := e.start(&e.proofs)
	return err
}

// start looks for a missing solver each time, since the user may have installed it.
func (e *Engine) start(l *lane) (*kernel.Solver, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, errors.New("the solvers were stopped")
	}
	if l.solver == nil {
		command, err := solver.Find(e.options.Solver)
		if err != nil {
			return nil, e.options.withAdvice(err)
		}
		l.solver = &kernel.Solver{Pool: solver.NewPool(command, l.size), Timeout: e.options.Timeout}
	}
	return l.solver, nil
}

// Aside does work with the solver of the searches, ahead of any of lower priority.
func (e *Engine) Aside(ctx context.Context, priority int, work func(*kernel.Solver) error) error {
	return e.inLane(ctx, &e.searches, priority, work)
}

// Each does some number of jobs with the solvers of the proofs, and gives the error of each.
func (e *Engine) Each(ctx context.Context, count int, work func(int, *kernel.Solver)) []error {
	var running errgroup.Group
	running.SetLimit(e.proofs.size)
	errs := make([]error, count)
	for i := range count {
		running.Go(func() error {
			errs[i] = e.inLane(ctx, &e.proofs, 0, func(solver *kernel.Solver) error { work(i, solver); return nil })
			return nil
		})
	}
	_ = running.Wait() // The errors are in errs.
	return errs
}

func (e *Engine) inLane(ctx context.Context, l *lane, priority int, work func(*kernel.Solver) error) error {
	solver, err := e.start(l)
	if err == nil {
		l.use(ctx, l.await(ctx, &Claim{Priority: priority}), func(context.Context) {
			crash := Contain(func() { err = work(solver) })
			err = cmp.Or(crash, err)
		})
	}
	return cmp.Or(ctx.Err(), err)
}

// Close stops the solvers.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	for _, l := range []*lane{&e.proofs, &e.searches} {
		if l.solver != nil {
			l.solver.Pool.Close()
		}
	}
}

// Contain turns a panic into an error, so that it costs one answer.
func Contain(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	work()
	return nil
}

// Promote moves work that is under way up the queue.
func (e *Engine) Promote(c *Claim, priority int) { e.proofs.update(func() { c.Priority = priority }) }
