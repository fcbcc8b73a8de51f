// Package provertest opens proof sessions on texts, for tests.
package provertest

import (
	"testing"
	"time"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/solver"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

// Prover has a timeout that only a hang reaches, even under the race detector.
func Prover(pool *solver.Pool) *kernel.Solver {
	return &kernel.Solver{Pool: pool, Timeout: time.Minute}
}

// Open fails the test if either text has an error. The script runs on `numscript` unless the properties choose.
func Open(t testing.TB, p *kernel.Solver, script, properties string) *search.Session {
	t.Helper()
	return OpenFile(t, p, source.NewFile("test.num", script), properties)
}

// OpenFile is Open for a file whose name says whether it is a script or IR.
func OpenFile(t testing.TB, p *kernel.Solver, script *source.File, properties string) *search.Session {
	t.Helper()
	refuse := func(diagnostics []source.Diagnostic) {
		t.Helper()
		for _, d := range diagnostics {
			if d.Severity == source.Error {
				t.Fatalf("%s: %s\n%s", d.Span.Location(), d.Message, d.Span.File.Text)
			}
		}
	}
	loaded, diagnostics := Load(script)
	refuse(diagnostics)
	file, diagnostics := props.Parse(source.NewFile("test.num.props", properties))
	refuse(diagnostics)
	if file.Runtimes != nil {
		runtimes, diagnostics := loaded.Choose(program.Choice{Runtimes: file.Runtimes, By: "the test"})
		refuse(diagnostics)
		loaded = loaded.On(runtimes, nil)
	}
	checked, diagnostics := props.CheckFile(file, []props.Subject{{Env: loaded.Env}})
	refuse(diagnostics)
	return search.Open(p, checked.Scripts[0], kernel.AnyLedger, loaded)
}

// Load takes a script or IR.
func Load(file *source.File) (*program.Program, []source.Diagnostic) {
	return project.HostOf(project.AsScript(file.Path), file).Scripts[0].Load()
}
