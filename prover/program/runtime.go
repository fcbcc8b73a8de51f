package program

import (
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/dialect"
	"github.com/numprove/numprove/source"
)

// Runtime is what one runtime accepts, and how an input is replayed on it. The kernel has its model.
type Runtime struct {
	// Title names it in reports, and Replayer what runs its examples.
	Title, Replayer string
	refusal         func(*script.Script) *dialect.Refusal
	load            func(*Program) (replay.Runner, error)
}

// Official is the module that we link. Executor stands in for those that we cannot.
const (
	Official = "numscript interpreter v0.2.0"
	Executor = "numprove's own executor"
)

// Runtimes has them all.
var Runtimes = map[props.Runtime]Runtime{
	props.Machine:     {"machine", Executor, dialect.Machine, func(p *Program) (replay.Runner, error) { return replay.Machine{Script: p.Script}, nil }},
	props.Interpreter: {"interpreter", Executor, dialect.Interpreter, func(p *Program) (replay.Runner, error) { return replay.Interpreter{Script: p.Script}, nil }},
	props.Ledger3: {"ledger3", Official, dialect.Ledger3, func(p *Program) (replay.Runner, error) {
		official, err := p.official()
		if err != nil {
			return nil, err
		}
		return replay.OnLedger3(p.Script, official)
	}},
	props.Numscript: {Official, Official, dialect.Numscript, func(p *Program) (replay.Runner, error) { return p.official() }},
	props.VM:        {Title: "numscript VM v0.2.0", Replayer: "numscript VM v0.2.0", load: func(p *Program) (replay.Runner, error) { return p.vm, nil }},
}

// loaded is a program in one runtime, worked out on first need.
type loaded struct {
	refusal func() *dialect.Refusal
	runner  func() (replay.Runner, error)
}

func (p *Program) prepare() {
	p.loaded = map[props.Runtime]loaded{}
	for name, runtime := range Runtimes {
		p.loaded[name] = loaded{
			sync.OnceValue(func() *dialect.Refusal { return runtime.refusal(p.Script) }),
			sync.OnceValues(func() (replay.Runner, error) { return runtime.load(p) }),
		}
	}
}

// Runner runs the program on a runtime that accepts it, with the rules of its ledger.
func (p *Program) Runner(runtime props.Runtime) (replay.Runner, error) {
	runner, err := p.loaded[runtime].runner()
	if err == nil && p.Script != nil && p.Script.HasHoles {
		runner = replay.Written{Runner: runner, Script: p.Script, Load: func(file *source.File) (replay.Runner, error) {
			written, problems := LoadScript(file)
			if written == nil {
				return nil, source.Errors(problems)
			}
			return written.loaded[runtime].runner()
		}}
	}
	if err != nil || !runtime.IsLedger() {
		return runner, err
	}
	ledger := replay.Ledger{Runner: runner, Ledger3: runtime == props.Ledger3}
	if p.Chart != nil {
		ledger.Chart = p.Chart.Chart
	}
	return ledger, nil
}

// Refusal gives nil if a runtime accepts a script, whatever its features.
func (p *Program) Refusal(runtime props.Runtime) *dialect.Refusal { return p.loaded[runtime].refusal() }

// MissingFeatures lists those that some runtimes need and a script's header leaves out.
func (p *Program) MissingFeatures(runtimes ...props.Runtime) (missing []dialect.Use) {
	for _, runtime := range runtimes {
		if runtime != props.Interpreter && runtime != props.Ledger3 {
			continue
		}
		for _, use := range dialect.MissingFeatures(p.Script, runtime == props.Interpreter) {
			if !slices.ContainsFunc(missing, func(other dialect.Use) bool { return other.Feature == use.Feature }) {
				missing = append(missing, use)
			}
		}
	}
	return missing
}

// Titles names some runtimes in reports.
func Titles(runtimes []props.Runtime) []string {
	titles := make([]string, len(runtimes))
	for i, runtime := range runtimes {
		titles[i] = Runtimes[runtime].Title
	}
	return titles
}
