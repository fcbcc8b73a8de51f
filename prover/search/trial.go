package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search/predict"
	"github.com/numprove/numprove/script"
)

// compiled is the model of a session, ready to be evaluated on inputs.
type compiled struct {
	// predictors follow the runs.
	predictors []*predict.Predictor
	// unknowns, when evaluated, asks for every part of an input.
	unknowns term.Circuit
	// model has the runs, and each Modelled term that was evaluated.
	model term.Circuit
	// on says of each runtime whether an input is for it.
	on       []*term.Term
	runtimes []props.Runtime
	// variables has the model.Value of each name that was spelled.
	variables sync.Map
}

func (s *Session) compile() *compiled {
	c := &compiled{runtimes: s.Runtimes()}
	for _, runtime := range c.runtimes {
		c.on = append(c.on, s.Execution().On(runtime))
	}
	for _, run := range s.Execution().Runs {
		c.predictors = append(c.predictors, predict.NewPredictor(&c.model, run))
	}
	for _, unknown := range s.Execution().Unknowns() {
		c.unknowns.Add(unknown)
	}
	return c
}

func (m *compiled) spell(name string, kind script.Type, colors bool, inputs term.Inputs) string {
	value, known := m.variables.Load(name)
	if !known {
		value, _ = model.Variable(name, kind, term.True)
		m.variables.Store(name, value)
	}
	return predict.Spell(value.(model.Value), kind, colors, inputs)
}

// Trial is an input with what a replay made of it.
type Trial struct {
	*evaluate.World
	// Computed has, for each run, the variables whose origin could be evaluated.
	Computed []map[string]replay.Value
	// Fault says how the runtime or our model went wrong, if either did.
	Fault string
}

// inputOf completes a model of the unknowns, and writes it as the runtime takes it.
func (s *Session) inputOf(values *term.Model, choose term.Inputs) replay.Input {
	inputs := values.Filling(choose)
	input := replay.Input{Variables: map[string]string{}}
	for i, on := range s.compiled().on {
		if on.Evaluate(inputs).IsTrue() {
			input.Runtime = s.compiled().runtimes[i]
		}
	}
	colors := s.TakesColors(input.Runtime)
	for _, each := range s.Inputs {
		input.Variables[each.Name] = predict.Spell(s.Execution().Inputs[each.Name], each.Type, colors, inputs)
	}
	for _, v := range s.Variables {
		if v.Origin == nil {
			continue
		}
		if input.StandIns == nil {
			input.StandIns = map[string]string{}
		}
		name := model.StandIn(v.Label, v.Name)
		input.StandIns[name] = s.compiled().spell(name, v.Type, colors, inputs)
	}
	s.compiled().unknowns.On(inputs).All()
	predict.Store(values, &input)
	return input
}

// assetIn takes an asset or a monetary as it is given.
func assetIn(value string) string {
	asset, _, _ := strings.Cut(value, " ")
	return asset
}

// Run replays an input, one transaction after another.
func (s *Session) Run(input replay.Input) *Trial {
	world := &evaluate.World{Input: input, Variables: map[string]replay.Value{}, Apart: s.Apart, Modelled: s.holdsInModel}
	world.ColorInName = s.ColorInName
	for _, each := range s.Inputs {
		world.Variables[each.Name] = replay.ParseValue(input.Variables[each.Name], each.Type)
	}
	trial, state := &Trial{World: world}, input
	for i, step := range s.Steps {
		runner, err := s.Programs[i].Runner(step.On(input.Runtime))
		if err != nil {
			trial.Fault = err.Error()
			return trial
		}
		if step.Chart != nil {
			world.InChart = step.Chart.Has
		}
		if step.Label != "" {
			state.Variables = give(world, step, s.TakesColors(input.Runtime))
			skipped := step.When != nil && (&evaluate.Evaluator{World: world}).Evaluate(step.When).Is(false)
			world.Steps = append(world.Steps, evaluate.Step{Label: step.Label, Input: state, Skipped: skipped})
		}
		// Even a step that is skipped names the accounts that it computes.
		outcome, computed := runner.Run(state)
		if world.Skips(i) {
			outcome = replay.Outcome{}
		}
		world.Outcomes, trial.Computed = append(world.Outcomes, outcome), append(trial.Computed, computed)
		for _, v := range s.Variables {
			if v.Origin != nil && v.Label == step.Label {
				value, evaluated := computed[v.Name]
				if !evaluated {
					value = replay.ParseValue(input.StandIns[model.StandIn(v.Label, v.Name)], v.Type)
				}
				world.Variables[ground.VariableKey(v.Label, v.Name)] = value
			}
		}
		if i < len(s.Steps)-1 && !s.Apart {
			state = state.After(outcome)
		}
	}
	return trial
}

// give works out a step's variables from the runs so far.
func give(world *evaluate.World, step ground.Step, colors bool) map[string]string {
	ev := evaluate.Evaluator{World: world.With(evaluate.Meaning{})}
	given := map[string]string{}
	for _, input := range model.InputsOf(step.Script) {
		argument := step.With[input.Name]
		value := ev.Evaluate(argument.Value).Value
		if argument.Asset != nil {
			asset := ev.Evaluate(argument.Asset)
			value.Name, value.Part = asset.Name, asset.Part
		}
		switch {
		case input.Type == script.TypeString:
			value = replay.Value{Name: world.Text(value, argument.Value.Type)}
		case input.Type == script.TypeAccount || !colors:
			value.Part = ""
		case !lang.Colors().Has(value.Part):
			value.Part = "?" // Or "A/2" would pass for a scale.
		}
		given[input.Name], world.Variables[ground.VariableKey(step.Label, input.Name)] = value.Given(input.Type), value
	}
	return given
}

// Confirm holds our model against a trial, total by total.
func (s *Session) Confirm(trial *Trial) *Trial {
	for name, language := range s.Narrowed {
		if !language.Has(trial.Input.Variables[name]) {
			return trial // It breaks an assumption.
		}
	}
	for name, asset := range s.Pins {
		if assetIn(trial.Input.Variables[name]) != asset {
			return trial
		}
	}
	inputs := predict.Reading(trial.Input)
	values := s.compiled().model.On(inputs)
	for i, predictor := range s.compiled().predictors {
		if trial.Fault != "" {
			break
		} else if trial.Skips(i) {
			continue
		}
		prediction := predictor.From(values)
		if !prediction.Covers(trial.Input, inputs) {
			break
		}
		trial.Fault = prediction.Differs(trial.Outcomes[i], trial.Computed[i])
	}
	return trial
}

func (s *Session) holdsInModel(e *props.Expr, input replay.Input) bool {
	return s.InModel(input, e.Term.(*term.Term))[0]
}

// InModel says which of some conditions hold on an input.
func (s *Session) InModel(input replay.Input, conditions ...*term.Term) []bool {
	circuit := &s.compiled().model
	wires, holds := make([]term.Wire, len(conditions)), make([]bool, len(conditions))
	for i, condition := range conditions {
		wires[i] = circuit.Add(condition)
	}
	values := circuit.On(predict.Reading(input))
	for i, wire := range wires {
		holds[i] = values.At(wire).IsTrue()
	}
	return holds
}

// Modelled makes a formula of a condition that only the model can see.
func Modelled(condition *term.Term) *props.Expr {
	e := props.Modelled.Of()
	e.Term = condition
	return e
}

// Predictions says what the model makes of each run of a trial.
func (s *Session) Predictions(trial *Trial) (predictions []predict.Prediction) {
	values := s.compiled().model.On(predict.Reading(trial.Input))
	for _, predictor := range s.compiled().predictors {
		predictions = append(predictions, predictor.From(values))
	}
	return predictions
}

// Vary replays and confirms a trial's input with one variable changed. It gives nil on a fault.
func (s *Session) Vary(trial *Trial, variable, value string) *Trial {
	input := trial.Input.Clone()
	input.Variables[variable] = value
	if varied := s.Confirm(s.Run(input)); varied.Fault == "" {
		return varied
	}
	return nil
}

// Succeeds reports whether every run commits.
func (t *Trial) Succeeds() bool {
	return !slices.ContainsFunc(t.Outcomes, func(o replay.Outcome) bool { return o.Failure != nil })
}
