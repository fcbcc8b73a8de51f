package diff

import (
	"fmt"
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/source"
)

// Pair is the old script and the new, each with the assumptions that fit it.
type Pair struct {
	Solver   *kernel.Solver
	Programs [2]*program.Program
	Specs    [2]*props.Spec

	scripts [2]placed
	like    prover.Likeness
	assumed []Assumed
	// alone says that the assumptions are about these two and no others.
	alone bool
	// amongMany says that other files are compared under the same assumptions.
	amongMany bool
	// moved says which runtimes were chosen for each, if not the same. Each then stays on its own.
	moved string
	// wanted are the runtimes that the new script is for, whether they accept it or not.
	wanted []props.Runtime
}

var sideNames = [2]string{"old", "new"}

// newPair leaves a program nil if its problems have errors.
func newPair(scripts [2]placed, flag []props.Runtime, file *props.File, options Options) (p *Pair, problems [2][]source.Diagnostic) {
	p = &Pair{scripts: scripts, like: prover.Likeness{Balances: options.Balances}}
	var chosen [2][]props.Runtime
	for i, script := range scripts {
		choice := script.Choice(flag, file, script.in.config)
		chosen[i] = engine.InOrder(choice.Runtimes, nil)
		// IR has no ledger around it, so a script is held against it with none.
		if scripts[1-i].IsIR && choice.By == "" {
			choice.Runtimes = []props.Runtime{props.Numscript}
		}
		p.Programs[i], problems[i] = script.load(choice)
	}
	p.wanted = chosen[1]
	if !slices.Equal(chosen[0], chosen[1]) && !scripts[0].IsIR && !scripts[1].IsIR {
		p.moved = fmt.Sprintf("The old script is for %s, and the new one for %s.", checks.Listed(chosen[0]), checks.Listed(chosen[1]))
	}
	return p, problems
}

// isUnchanged reports whether the two are one text, on the same runtimes and under the same chart.
func (p *Pair) isUnchanged() bool {
	old, changed := p.Programs[0], p.Programs[1]
	return p.scripts[0].File.Text == p.scripts[1].File.Text && slices.Equal(old.Runtimes, changed.Runtimes) && model.SameChart(old.Chart, changed.Chart)
}

// lost says why a runtime that runs the old script does not run the new one, if one does not.
// One that is no longer chosen is no loss.
func (p *Pair) lost() string {
	old, changed := p.Programs[0], p.Programs[1]
	if old.IR != nil || changed.IR != nil {
		return ""
	}
	for _, runtime := range old.Runtimes {
		if !slices.Contains(p.wanted, runtime) || slices.Contains(changed.Runtimes, runtime) {
			continue
		} else if refusal := changed.Refusal(runtime); refusal != nil {
			return fmt.Sprintf("`%s` runs only the old script: it refuses %s, at %s.", runtime, refusal.Construct, refusal.Location())
		}
		return fmt.Sprintf("`%s` runs only the old script: the new one lacks a feature in its header.", runtime)
	}
	return ""
}

// shareRuntimes leaves the two on the runtimes that run both. With none, each stays on its own.
func (p *Pair) shareRuntimes() {
	old, changed := p.Programs[0], p.Programs[1]
	shared := slices.DeleteFunc(slices.Clone(old.Runtimes), func(r props.Runtime) bool { return !slices.Contains(changed.Runtimes, r) })
	if len(shared) == 0 && old.IR == nil && changed.IR == nil && old.Refusal(props.Numscript) == nil && changed.Refusal(props.Numscript) == nil &&
		slices.Contains(slices.Concat(old.Runtimes, changed.Runtimes), props.Numscript) {
		shared = []props.Runtime{props.Numscript}
	}
	for i, each := range p.Programs {
		if slices.Contains(shared, props.Machine) && p.Programs[1-i].Refusal(props.Interpreter) == nil {
			shared = each.On(shared, each.Chart).Wary(p.Specs[i]).Runtimes
		}
	}
	if len(shared) > 0 {
		p.Programs = [2]*program.Program{old.On(shared, old.Chart), changed.On(shared, changed.Chart)}
	}
}
