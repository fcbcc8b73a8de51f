package model_test

import (
	"encoding/json"
	"testing"

	"github.com/numprove/numprove/internal/corpus"
	"github.com/numprove/numprove/internal/generate"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/smt"
	"github.com/numprove/numprove/prover/kernel/solver"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search/predict"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// scripts is how many to generate.
var scripts = seeded.Times(1000)

type subject struct {
	tree      *script.Script
	official  *replay.Script
	execution *ground.Execution
	predictor *predict.Predictor
}

func executionOf(tree *script.Script) *ground.Execution {
	return ground.Execute(ground.Setup{Inputs: model.InputsOf(tree), Steps: []ground.Step{{Code: model.Code{Script: tree, Runtimes: []props.Runtime{props.Numscript}}}}, Scales: model.DefaultScales})
}

func load(t *testing.T, text string) subject {
	t.Helper()
	tree, diagnostics := script.Parse(source.NewFile("test.num", text))
	if source.HasErrors(diagnostics) {
		t.Fatalf("refused: %s\n%s", diagnostics[0].Message, text)
	}
	official, err := replay.Load(tree)
	if err != nil {
		t.Fatal(err)
	}
	execution := executionOf(tree)
	return subject{tree, official, execution, predict.NewPredictor(&term.Circuit{}, execution.Runs[0])}
}

// agree reports whether the model claims to be exact on the input, and fails the test if it is then wrong.
func (s subject) agree(t *testing.T, input replay.Input) bool {
	t.Helper()
	inputs := predict.Reading(input)
	prediction := s.predictor.Predict(inputs)
	if !prediction.Covers(input, inputs) {
		return false
	}
	if difference := prediction.Differs(s.official.Run(input)); difference != "" {
		shown, _ := json.Marshal(input)
		t.Fatalf("%s\n%s\n%s", difference, s.tree.File.Text, shown)
	}
	return true
}

func TestModelAgreesOnTheOfficialCorpus(t *testing.T) {
	for _, entry := range corpus.Load(t) {
		s := load(t, entry.Text)
		for _, each := range entry.Cases {
			if !s.agree(t, each.Input) {
				t.Errorf("%s: %s is not modelled exactly", entry.Name, each.Name)
			}
		}
	}
}

func TestModelAgreesOnGeneratedScripts(t *testing.T) {
	const inputsEach = 20
	random := seeded.Random(0)
	compared := 0
	for range scripts {
		s := load(t, generate.Script(random, generate.Options{}))
		for range inputsEach {
			if s.agree(t, generate.Input(random, s.tree)) {
				compared++
			}
		}
	}
	t.Logf("compared %d of %d pairs", compared, scripts*inputsEach)
	if compared < scripts*inputsEach*9/10 {
		t.Errorf("only %d pairs were modelled exactly", compared)
	}
}

// The solver is given an input, and must come to the runtime's outcome and totals.
func TestSolverAgreesOnGeneratedScripts(t *testing.T) {
	for _, name := range solvertest.Names() {
		pool, random := solvertest.Named(t, name), seeded.Random(1)
		for range scripts / 10 {
			s := load(t, generate.Script(random, generate.Options{NoScaling: true}))
			input := generate.Input(random, s.tree)
			outcome, _ := s.official.Run(input)
			given, expected := pinned(s.execution, predict.Reading(input)), gives(s.execution.Runs[0], outcome)
			for want, formula := range map[solver.Verdict]*term.Term{solver.Sat: expected, solver.Unsat: term.Not(expected)} {
				answer, err := pool.Check(t.Context(), smt.Pose(t.Context(), term.And(given, formula)).Query)
				if err != nil || answer.Verdict != want {
					t.Fatalf("%s answers %v, %v, want %v on %+v\n%s", name, answer, err, want, input, s.tree.File.Text)
				}
			}
		}
	}
}

func TestSummariesHoldOfExactValues(t *testing.T) {
	random := seeded.Random(2)
	for range scripts {
		s := load(t, generate.Script(random, generate.Options{}))
		var circuit term.Circuit
		facts := circuit.Add(summaryFacts(s.execution))
		for range 20 {
			if input := generate.Input(random, s.tree); !circuit.On(predict.Reading(input)).At(facts).IsTrue() {
				t.Fatalf("a fact is false on %+v\n%s", input, s.tree.File.Text)
			}
		}
	}
}
