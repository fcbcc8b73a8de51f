// Package enginetest checks texts on an engine, for tests.
package enginetest

import (
	"slices"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/source"
)

const Transfer = "vars { account $from  account $to  number $n }\nsend [USD/2 $n] (source = $from destination = $to)\n"

func Start(t *testing.T, options engine.Options) *engine.Engine {
	t.Setenv("NUMPROVE_Z3_WASM", solvertest.EmbeddedFolder())
	e := engine.New(options)
	t.Cleanup(e.Close)
	return e
}

func Subject(name, script, props string) project.Subject {
	return Alone(project.Subject{Main: name + ".num", Script: source.NewFile(name+".num", script), Props: source.NewFile(name+".props", props)})
}

// Alone makes a subject's own scripts its whole ledger.
func Alone(subject project.Subject) project.Subject { return project.Alone(subject).Subjects[0] }

func Audited(t *testing.T, e *engine.Engine, subject project.Subject) *engine.Results {
	return e.Audit(t.Context(), project.Alone(subject), &engine.Claim{})
}

func Proved(t *testing.T, e *engine.Engine, subject project.Subject) *engine.Check {
	check := e.Load(subject)
	check.Prove(t.Context(), 0, func() {})
	return check
}

func Schema(schema, properties string) project.Subject {
	return Alone(project.Subject{
		Main: "l.yaml", Script: source.NewFile("l.yaml", schema), Props: source.NewFile("l.yaml.props", properties),
		Config: source.NewFile(project.ConfigName, "runtime: numscript"),
	})
}

func Verdict(t *testing.T, check *engine.Check, name string) engine.Verdict {
	t.Helper()
	report := check.Report()
	i := slices.IndexFunc(report.Verdicts, func(v engine.Verdict) bool { return v.Name == name })
	if i < 0 {
		t.Fatalf("no verdict %s: %v", name, source.Errors(report.Problems))
	}
	return report.Verdicts[i]
}

const Ledger = `transactions:
  MINT:
    script: |
      vars { number $n }
      send [COIN $n] (source = @world destination = @pool)
  PAY:
    script: |
      vars { number $n }
      send [COIN $n] (source = @pool destination = @shop)
  FEE:
    script: |
      vars { number $n }
      send [COIN $n] (source = @shop allowing unbounded overdraft destination = @fees)
`
