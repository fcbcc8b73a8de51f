package model_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numprove/numprove/internal/corpus"
	"github.com/numprove/numprove/internal/generate"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search/predict"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// placed is a script's model on some runtimes, with its summaries and the accounts that it posts to.
type placed struct {
	*program.Program
	predictor *predict.Predictor
	circuit   term.Circuit
	facts     term.Wire
	parties   [][2]term.Wire
}

func place(p *program.Program, chart *model.Chart, runtimes ...props.Runtime) *placed {
	s := &placed{Program: p.On(runtimes, chart)}
	execution := ground.Execute(ground.Setup{Inputs: model.InputsOf(p.Script), Steps: []ground.Step{{Code: s.Code}}, Limits: model.Limits{Amounts: true, Assets: true}})
	s.predictor, s.facts = predict.NewPredictor(&term.Circuit{}, execution.Runs[0]), s.circuit.Add(summaryFacts(execution))
	for _, party := range execution.Runs[0].Parties() {
		s.parties = append(s.parties, [2]term.Wire{s.circuit.Add(party.When), s.circuit.Add(party.Account.Name)})
	}
	return s
}

// hold fails the test unless the model gives what a replay does. It reports whether the model claims to be exact.
func (s *placed) hold(t *testing.T, runtime props.Runtime, input replay.Input) (outcome replay.Outcome, exact bool) {
	t.Helper()
	input.Runtime = runtime
	runner, err := s.Runner(runtime)
	if err != nil {
		t.Fatal(err)
	}
	outcome, computed := runner.Run(input)
	inputs := predict.Reading(input)
	prediction := s.predictor.Predict(inputs)
	if !prediction.Covers(input, inputs) {
		return outcome, false
	}
	difference, values := prediction.Differs(outcome, computed), s.circuit.On(inputs)
	if !values.At(s.facts).IsTrue() {
		difference = "a summary is false"
	}
	if s.Chart != nil && outcome.Failure == nil {
		var posted []string
		for _, party := range s.parties {
			if values.At(party[0]).IsTrue() {
				posted = append(posted, values.At(party[1]).Text)
			}
		}
		if want := (replay.Outcome{Postings: outcome.Postings}).Accounts(); !slices.Equal(slices.Compact(slices.Sorted(slices.Values(posted))), want) {
			difference = fmt.Sprintf("our model posts to %v, and the runtime to %v", posted, want)
		}
	}
	if difference != "" {
		shown, _ := json.Marshal(input)
		t.Fatalf("%s\n%s\n%s", difference, s.Script.File.Text, shown)
	}
	return outcome, true
}

// anyChart has the model follow postings of 0.
var anyChart = model.NewChart(&schema.Chart{})

// holdRecorded holds the executor against a recording, and the model against the executor. It counts the exact runs.
func holdRecorded(t *testing.T, p *program.Program, runtime props.Runtime, runs []corpus.RecordedRun, kinds map[string][]string) (exact int) {
	t.Helper()
	charted, plain := place(p, anyChart, runtime), place(p, nil, runtime)
	for _, run := range runs {
		plain.hold(t, runtime, run.Given())
		got, covered := charted.hold(t, runtime, run.Given())
		allowed := kinds[run.Outcome+run.Stage]
		if run.Outcome == "success" && len(run.Postings) == 0 {
			allowed = []string{props.NoPostings}
		}
		want := run.Committed()
		if got.Failure != nil && !slices.Contains(allowed, got.Failure.Kind) ||
			got.Failure == nil && (run.Outcome != "success" || replay.Difference(got, want) != "" || fmt.Sprint(got.Postings) != fmt.Sprint(want.Postings)) {
			shown, _ := json.Marshal(run)
			t.Fatalf("our executor gives %+v, %+v\n%s\n%s", got.Failure, got, p.Script.File.Text, shown)
		}
		if covered {
			exact++
		}
	}
	return exact
}

// machineKinds has what each recorded outcome and stage may be called. The machine has fewer kinds than we do.
var machineKinds = map[string][]string{
	"invalid_varsvariables": {props.NegativeAmount}, "missing_metadataresources": {props.MissingMeta},
	"otherresources": {props.NegativeAmount, props.InvalidAccount, props.OtherFailure}, "panicresources": {props.OtherFailure},
	"invalid_varsbalances": {props.InvalidAccount}, "negative_balancebalances": {props.NegativeBalance},
	"insufficient_fundsexecute": {props.MissingFunds}, "invalid_scriptexecute": {props.AssetMismatch, props.BadAllotment},
	"otherexecute": {props.NegativeAmount, props.AssetMismatch}, "failexecute": {props.OtherFailure}, "panicexecute": {props.OtherFailure},
}

func TestMachineAgreesWithItsRecordings(t *testing.T) {
	refused, runs, exact := 0, 0, 0
	for _, recording := range corpus.MachineRuns(t) {
		p, diagnostics := program.LoadScript(source.NewFile("test.num", recording.Script))
		switch accepted := p != nil && p.Refusal(props.Machine) == nil; {
		case accepted && recording.Refused != nil:
			t.Fatalf("the machine refuses line %d of\n%s", recording.Refused.Line, recording.Script)
		case accepted:
			runs, exact = runs+len(recording.Runs), exact+holdRecorded(t, p, props.Machine, recording.Runs, machineKinds)
		case recording.Refused != nil:
			refused++
		case p == nil:
			t.Fatalf("%s\n%s", diagnostics[0].Message, recording.Script)
		default:
			t.Fatalf("we refuse %s\n%s", p.Refusal(props.Machine).Construct, recording.Script)
		}
	}
	t.Logf("%d scripts refused; %d runs, of which the model is exact on %d", refused, runs, exact)
	if refused == 0 || runs == 0 || exact < runs {
		t.Fail()
	}
}

var interpreterKinds = map[string][]string{
	"MissingFundsErr": {props.MissingFunds}, "NegativeAmountErr": {props.NegativeAmount}, "NegativeBalanceError": {props.NegativeBalance},
	"MismatchedCurrencyError": {props.AssetMismatch}, "InvalidAllotmentSum": {props.BadAllotment}, "DivideByZero": {props.DivideByZero},
	"InvalidAccountName": {props.InvalidAccount}, "MetadataNotFound": {props.MissingMeta},
}

func init() {
	for _, other := range []string{
		"InternalError", "InvalidColor", "InvalidAsset", "InvalidNestedMeta", "InvalidUnboundedInSendAll", "InvalidAllotmentInSendAll",
		"CannotCastToString", "InvalidMonetaryLiteral", "InvalidNumberLiteral", "BadPortionParsingErr",
	} {
		interpreterKinds[other] = []string{props.OtherFailure}
	}
}

// accepted generates a script that a runtime accepts.
func accepted(random *rand.Rand, runtime props.Runtime, options generate.Options) *program.Program {
	for {
		if p, _ := program.LoadScript(source.NewFile("test.num", generate.Script(random, options))); p.Refusal(runtime) == nil {
			return p
		}
	}
}

// Each script gets only the features that we say it lacks, so a run would fail for any that we missed.
func TestInterpreterAgreesWithVersion24(t *testing.T) {
	const inputsEach, batch = 20, 500
	random, runs, exact := seeded.Random(3), 0, 0
	for range max(1, scripts/batch) {
		var asked []corpus.Recording
		var programs []*program.Program
		for i := range batch {
			p := accepted(random, props.Interpreter, generate.Options{NoScaling: true, NoScopes: true, Careless: i%2 == 0})
			recording := corpus.Recording{Script: p.Script.File.Text}
			for _, use := range p.MissingFeatures(props.Interpreter) {
				recording.Features = append(recording.Features, use.Feature)
			}
			for range inputsEach {
				recording.Runs = append(recording.Runs, corpus.Stored(generate.Ledger2Input(random, p.Script)))
			}
			asked, programs = append(asked, recording), append(programs, p)
		}
		for i, recording := range corpus.OnInterpreter24(t, asked) {
			runs, exact = runs+inputsEach, exact+holdRecorded(t, programs[i], props.Interpreter, recording.Runs, interpreterKinds)
		}
	}
	t.Logf("%d runs, of which the model is exact on %d", runs, exact)
	if exact < runs {
		t.Fail()
	}
}

var ledger3Chart = model.NewChart(&schema.Chart{Strict: true, Types: []schema.AccountType{
	{Segments: []string{"u", "a"}}, {Segments: []string{"c"}, Transient: true}, {Segments: []string{"u", ""}, Transient: true}, {Segments: []string{""}},
}})

func TestOneModelOfSeveralRuntimesAgreesWithEach(t *testing.T) {
	random, onMachine := seeded.Random(4), 0
	for i := range scripts {
		options := generate.Options{NoScaling: true, NoScopes: true, ForMachine: i%3 != 0}
		p := accepted(random, props.Interpreter, options)
		runtimes := slices.DeleteFunc(slices.Clone(props.Runtimes), func(r props.Runtime) bool { return p.Refusal(r) != nil })
		if runtimes[0] == props.Machine {
			onMachine++
		}
		s := place(p, []*model.Chart{nil, ledger3Chart}[i%2], runtimes...)
		for _, runtime := range runtimes {
			for range 5 {
				input := generate.Input
				if runtime.IsLedger2() {
					input = generate.Ledger2Input
				}
				s.hold(t, runtime, input(random, p.Script))
			}
		}
	}
	if onMachine < scripts/4 {
		t.Errorf("the machine accepts only %d scripts", onMachine)
	}
}

func TestFeaturesAreThoseThatTheOfficialModuleNeeds(t *testing.T) {
	random := seeded.Random(5)
	for range scripts / 5 {
		p := accepted(random, props.Numscript, generate.Options{})
		official, _ := replay.Load(p.Script)
		var ours []string
		for _, use := range p.MissingFeatures(props.Ledger3) {
			ours = append(ours, use.Feature)
		}
		for _, needed := range official.Features(generate.Input(random, p.Script)) {
			if !slices.Contains(ours, needed) {
				t.Fatalf("%s is needed, and we list %v\n%s", needed, ours, p.Script.File.Text)
			}
		}
		if ours != nil {
			declared, _ := script.Parse(p.Script.File.Apply(p.Declare(p.MissingFeatures(props.Ledger3)).Edits))
			if again, _ := program.LoadScript(declared.File); again == nil || again.MissingFeatures(props.Ledger3) != nil {
				t.Fatalf("the header is not enough:\n%s", declared.File.Text)
			}
		}
	}
}
