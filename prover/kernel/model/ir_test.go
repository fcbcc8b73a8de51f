package model_test

import (
	"encoding/json"
	"path"
	"slices"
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
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/source"
)

type irSubject struct {
	text      string
	vm        *replay.VM
	execution *ground.Execution
	predictor *predict.Predictor
}

func loadIR(t *testing.T, text string) irSubject {
	t.Helper()
	program, problem := ir.Parse(source.NewFile("test.ir", text))
	var vm *replay.VM
	if problem == nil {
		vm, problem = replay.LoadVM(program)
	}
	if problem != nil {
		t.Fatalf("%s: %s\n%s", problem.Span.Location(), problem.Message, text)
	}
	execution := ground.Execute(ground.Setup{Steps: []ground.Step{{Code: model.Code{IR: program, Runtimes: []props.Runtime{props.VM}}}}})
	return irSubject{text, vm, execution, predict.NewPredictor(&term.Circuit{}, execution.Runs[0])}
}

// compiled gives the dumped IR of a script, if it compiles and has no caller variables.
func compiled(t *testing.T, tree *script.Script) (irSubject, bool) {
	t.Helper()
	program, err := replay.Compile(tree)
	if err != nil || slices.ContainsFunc(tree.Vars, func(decl *script.VarDecl) bool { return decl.Origin == nil }) {
		return irSubject{}, false
	}
	return loadIR(t, program.String()), true
}

func (s irSubject) agree(t *testing.T, input replay.Input) replay.Outcome {
	t.Helper()
	outcome, _ := s.vm.Run(input)
	if difference := s.predictor.Predict(predict.Reading(input)).Differs(outcome, nil); difference != "" {
		shown, _ := json.Marshal(input)
		t.Fatalf("%s\n%s\n%s", difference, s.text, shown)
	}
	return outcome
}

func TestIRModelAgreesOnRawPrograms(t *testing.T) {
	const inputsEach = 10
	random, posted := seeded.Random(3), 0
	for range scripts {
		s := loadIR(t, generateIR(random))
		for range inputsEach {
			if len(s.agree(t, generateLedger(random)).Postings) > 0 {
				posted++
			}
		}
	}
	t.Logf("%d of %d runs posted", posted, scripts*inputsEach)
	if posted < scripts*inputsEach/5 {
		t.Error("too few runs get as far as a posting")
	}
}

func TestSolverAgreesOnRawPrograms(t *testing.T) {
	pool, random := solvertest.Pool(t), seeded.Random(4)
	for range scripts / 10 {
		s, input := loadIR(t, generateIR(random)), generateLedger(random)
		agrees := term.And(pinned(s.execution, predict.Reading(input)), gives(s.execution.Runs[0], s.agree(t, input)))
		if answer, err := pool.Check(t.Context(), smt.Pose(t.Context(), agrees).Query); err != nil || answer.Verdict != solver.Sat {
			t.Fatalf("the solver answers %v, %v on %+v\n%s", answer, err, input, s.text)
		}
	}
}

// The interpreter is the judge of the way from bytecode to text and back.
func TestIRModelAgreesOnCompiledScripts(t *testing.T) {
	random, compared := seeded.Random(5), 0
	var texts []string
	for _, entry := range corpus.Load(t) {
		texts = append(texts, entry.Text)
	}
	for range scripts / 2 {
		texts = append(texts, generate.Script(random, generate.Options{NoVariables: true, NoScaling: true}))
	}
	for _, text := range texts {
		tree := load(t, text)
		s, ok := compiled(t, tree.tree)
		if !ok {
			continue
		}
		compared++
		for range 10 {
			input := generate.Input(random, tree.tree)
			s.agree(t, input)
			if outcome, _ := tree.official.Run(input); outcome.Failure == nil {
				if difference := s.predictor.Predict(predict.Reading(input)).Differs(outcome, nil); difference != "" {
					t.Fatalf("against the interpreter, %s on %+v\n%s", difference, input, text)
				}
			}
		}
	}
	if compared < len(texts)/2 {
		t.Errorf("only %d of %d scripts were compared", compared, len(texts))
	}
}

func TestSourceEqualsItsIROnAllBalances(t *testing.T) {
	// The interpreter evaluates amounts early, so on a negative balance this one
	// fails with negative_balance, where the VM fails with missing_funds.
	const failsEarlier = "midscript-balance-after-decrease.num"
	pool, compared := solvertest.Pool(t), 0
	for _, entry := range corpus.Load(t) {
		tree := load(t, entry.Text)
		s, ok := compiled(t, tree.tree)
		if !ok {
			continue
		}
		compared++
		differ := model.Differ
		if path.Base(entry.Name) == failsEarlier {
			differ = model.DifferInEffect
		}
		answer, err := pool.Check(t.Context(), smt.Pose(t.Context(), differ(tree.execution.Runs[0], s.execution.Runs[0])).Query)
		if err != nil || answer.Verdict != solver.Unsat {
			t.Errorf("%s may differ from its IR: %v, %v\n%s", entry.Name, answer.Verdict, err, entry.Text)
		}
	}
	if compared != 200 {
		t.Errorf("%d scripts were compared", compared)
	}
}

func TestDifferTellsRunsApart(t *testing.T) {
	const vars = "vars { account $p  account $q }\n"
	const pay, payOther = "send [USD 1] (source = @world destination = $p)\n", "send [USD 1] (source = @world destination = $q)\n"
	pool := solvertest.Pool(t)
	for _, c := range []struct {
		a, b              string
		differ, inEffects bool
	}{
		{pay + payOther, payOther + pay, false, false},
		{pay, payOther, true, true},
		{pay, "", true, true},
		{`set_tx_meta("k", "")`, "", true, true},
		{`set_tx_meta("k", 1) set_tx_meta("k", 2)`, `set_tx_meta("k", 2)`, false, false},
		{`set_account_meta($p, "k", 1) set_account_meta($q, "k", 2)`, `set_account_meta($q, "k", 2) set_account_meta($p, "k", 1)`, true, true},
		{"send [USD -1] (source = @a destination = @b)", `set_tx_meta("k", 1/0)`, true, false},
	} {
		a, b := load(t, vars+c.a).execution.Runs[0], load(t, vars+c.b).execution.Runs[0]
		for i, formula := range []*term.Term{model.Differ(a, b), model.DifferInEffect(a, b)} {
			want := map[bool]solver.Verdict{true: solver.Sat, false: solver.Unsat}[[]bool{c.differ, c.inEffects}[i]]
			if answer, err := pool.Check(t.Context(), smt.Pose(t.Context(), formula).Query); err != nil || answer.Verdict != want {
				t.Errorf("%q against %q: comparison %d is %v, %v", c.a, c.b, i, answer.Verdict, err)
			}
		}
	}
}
