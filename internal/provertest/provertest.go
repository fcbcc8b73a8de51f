// Package provertest opens proof sessions on texts, for tests.
package provertest

import (
	"testing"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/solver"
	"github.com/numprove/numprove/source"
)

// Prover has a timeout that only a hang reaches, even under the race detector.
func Prover(pool *solver.Pool) *prover.Prover {
	return &prover.Prover{Pool: pool, Timeout: time.Minute}
}

// Open fails the test if either text has an error.
func Open(t testing.TB, p *prover.Prover, script, properties string) *prover.Session {
	t.Helper()
	return OpenFile(t, p, source.NewFile("test.num", script), properties)
}

// OpenFile is Open for a file whose name says whether it is a script or IR.
func OpenFile(t testing.TB, p *prover.Prover, script *source.File, properties string) *prover.Session {
	t.Helper()
	refuse := func(diagnostics []source.Diagnostic) {
		t.Helper()
		for _, d := range diagnostics {
			if d.Severity == source.Error {
				t.Fatalf("%s: %s\n%s", d.Span.Location(), d.Message, d.Span.File.Text)
			}
		}
	}
	program, diagnostics := prover.Load(script)
	refuse(diagnostics)
	file, diagnostics := props.Parse(source.NewFile("test.num.props", properties))
	refuse(diagnostics)
	checked, diagnostics := props.CheckFile(file, []props.Subject{{Env: program.Env()}})
	refuse(diagnostics)
	return p.Open(program, checked.Scripts[0])
}
