package search

import (
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/kernel/ground"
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
	// conditions has the *term.Circuit of each Modelled term that was evaluated.
	conditions sync.Map
	// variables has the model.Value of each name that was spelled.
	variables sync.Map
}

func (s *Session) compile() *compiled {
	c := &compiled{}
	for _, run := range s.Execution().Runs {
		c.predictors = append(c.predictors, predict.NewPredictor(run))
	}
	for _, unknown := range s.Execution().Unknowns() {
		c.unknowns.Add(unknown)
	}
	return c
}

func (m *compiled) spell(name string, kind script.Type, inputs term.Inputs) string {
	value, known := m.variables.Load(name)
	if !known {
		value, _ = model.Variable(name, kind)
		m.variables.Store(name, value)
	}
	return predict.Spell(value.(model.Value), kind, inputs)
}

// Trial is an input with what the official runtime did on it.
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
	for _, each := range s.Inputs {
		input.Variables[each.Name] = s.compiled().spell(each.Name, each.Type, inputs)
	}
	for _, v := range s.Variables {
		if v.Origin == nil {
			continue
		}
		if input.StandIns == nil {
			input.StandIns = map[string]string{}
		}
		name := model.StandIn(v.Label, v.Name)
		input.StandIns[name] = s.compiled().spell(name, v.Type, inputs)
	}
	s.compiled().unknowns.Evaluate(inputs)
	predict.Store(values, &input)
	return input
}

// Run replays an input, one transaction after another.
func (s *Session) Run(input replay.Input) *Trial {
	world := &evaluate.World{Input: input, Variables: map[string]replay.Value{}, Apart: s.Apart, Modelled: s.holdsInModel}
	for _, each := range s.Inputs {
		world.Variables[each.Name] = replay.ParseValue(input.Variables[each.Name], each.Type)
	}
	trial, state := &Trial{World: world}, input
	for i, step := range s.Steps {
		official, err := s.Programs[i].Runner()
		if err != nil {
			trial.Fault = err.Error()
			return trial
		}
		if step.Chart != nil {
			world.InChart = step.Chart.Has
		}
		if step.Label != "" {
			state.Variables = give(world, step)
			world.Steps = append(world.Steps, evaluate.Step{Label: step.Label, Input: state})
		}
		outcome, computed := official.Run(state)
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
func give(world *evaluate.World, step ground.Step) map[string]string {
	ev := evaluate.Evaluator{World: world.With(evaluate.Meaning{})}
	given := map[string]string{}
	for _, input := range model.InputsOf(step.Script) {
		argument := step.With[input.Name]
		value := ev.Evaluate(argument.Value).Value
		value.Part = ""
		if argument.Asset != nil {
			value.Name = ev.Evaluate(argument.Asset).Name
		}
		given[input.Name], world.Variables[ground.VariableKey(step.Label, input.Name)] = value.Given(input.Type), value
	}
	return given
}

// Confirm holds our model against a trial, total by total.
func (s *Session) Confirm(trial *Trial) *Trial {
	inputs := predict.Reading(trial.Input)
	for i, predictor := range s.compiled().predictors {
		if trial.Fault != "" {
			break
		}
		prediction := predictor.Predict(inputs)
		if !prediction.Covers(trial.Input, inputs) {
			break
		}
		trial.Fault = prediction.Differs(trial.Outcomes[i], trial.Computed[i])
	}
	return trial
}

func (s *Session) holdsInModel(e *props.Expr, input replay.Input) bool {
	condition, circuits := e.Term.(*term.Term), &s.compiled().conditions
	circuit, known := circuits.Load(condition.ID)
	if !known {
		circuit = term.Compile(condition)
		circuits.Store(condition.ID, circuit)
	}
	return circuit.(*term.Circuit).Last(predict.Reading(input)).IsTrue()
}

// Modelled makes a formula of a condition that only the model can see.
func Modelled(condition *term.Term) *props.Expr {
	e := props.Modelled.Of()
	e.Term = condition
	return e
}

// Predictions says what the model makes of each run of a trial.
func (s *Session) Predictions(trial *Trial) (predictions []predict.Prediction) {
	for _, predictor := range s.compiled().predictors {
		predictions = append(predictions, predictor.Predict(predict.Reading(trial.Input)))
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
