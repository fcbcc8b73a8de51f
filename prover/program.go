package prover

import (
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Program is a script that has no errors. It is safe for concurrent use.
type Program struct {
	Script *script.Script

	env      *props.Env
	official func() (*replay.Script, error)
}

// Load parses and checks a script. After errors it gives no Program.
func Load(file *source.File) (*Program, []source.Diagnostic) {
	tree, diagnostics := script.Parse(file)
	if source.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	return &Program{
		Script: tree, env: envOf(tree),
		official: sync.OnceValues(func() (*replay.Script, error) { return replay.Load(tree) }),
	}, diagnostics
}

// Env is what the script offers to properties.
func (p *Program) Env() *props.Env { return p.env }
