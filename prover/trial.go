package prover

import (
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script"
)

// model is the symbolic side of a session.
type model struct {
	scene *encode.Scene
	// predictors follow the runs.
	predictors []*encode.Predictor
	// unknowns, when evaluated, asks for every part of an input.
	unknowns term.Circuit
	// conditions has the *term.Circuit of each Modelled term that was evaluated.
	conditions sync.Map
	// variables has the encode.Value of each name that was spelled.
	variables sync.Map
}

func (s *Session) newModel() *model {
	play := s.play
	play.Scales, play.Pins = s.scales(), s.pins()
	m := &model{scene: encode.NewScene(play)}
	for _, run := range m.scene.Runs {
		m.predictors = append(m.predictors, encode.NewPredictor(run))
	}
	for _, unknown := range m.scene.Unknowns() {
		m.unknowns.Add(unknown)
	}
	return m
}

func (m *model) spell(name string, kind script.Type, inputs term.Inputs) string {
	value, known := m.variables.Load(name)
	if !known {
		value, _ = encode.Variable(name, kind)
		m.variables.Store(name, value)
	}
	return encode.Spell(value.(encode.Value), kind, inputs)
}

// Trial is an input with what the official runtime did on it.
type Trial struct {
	*evaluate.World
	// computed has, for each run, the variables whose origin could be evaluated.
	computed []map[string]replay.Value
	// fault says how the runtime or our model went wrong, if either did.
	fault string
}

// inputOf completes a model of the unknowns, and writes it as the runtime takes it.
func (s *Session) inputOf(values *term.Model, choose term.Inputs) replay.Input {
	inputs := values.Filling(choose)
	input := replay.Input{Variables: map[string]string{}}
	for _, each := range s.play.Inputs {
		input.Variables[each.Name] = s.model().spell(each.Name, each.Type, inputs)
	}
	for _, v := range s.variables {
		if v.origin == nil {
			continue
		}
		if input.StandIns == nil {
			input.StandIns = map[string]string{}
		}
		name := encode.StandIn(v.label, v.name)
		input.StandIns[name] = s.model().spell(name, v.kind, inputs)
	}
	s.model().unknowns.Evaluate(inputs)
	encode.Store(values, &input)
	return input
}

// run replays an input, one transaction after another.
func (s *Session) run(input replay.Input) *Trial {
	world := &evaluate.World{Input: input, Variables: map[string]replay.Value{}, Apart: s.play.Apart, Modelled: s.holdsInModel}
	for _, each := range s.play.Inputs {
		world.Variables[each.Name] = replay.ParseValue(input.Variables[each.Name], each.Type)
	}
	trial, state := &Trial{World: world}, input
	for i, step := range s.play.Steps {
		official, err := s.programs[i].official()
		if err != nil {
			trial.fault = err.Error()
			return trial
		}
		if chart := s.programs[i].setting.Chart; chart != nil {
			world.InChart = chart.Has
		}
		if step.Label != "" {
			state.Variables = give(world, step)
			world.Steps = append(world.Steps, evaluate.Step{Label: step.Label, Input: state})
		}
		outcome, computed := official.Run(state)
		world.Outcomes, trial.computed = append(world.Outcomes, outcome), append(trial.computed, computed)
		for _, v := range s.variables {
			if v.origin != nil && v.label == step.Label {
				value, evaluated := computed[v.name]
				if !evaluated {
					value = replay.ParseValue(input.StandIns[encode.StandIn(v.label, v.name)], v.kind)
				}
				world.Variables[encode.VariableKey(v.label, v.name)] = value
			}
		}
		if i < len(s.play.Steps)-1 && !s.play.Apart {
			state = state.After(outcome)
		}
	}
	return trial
}

// give works out a step's variables from the runs so far.
func give(world *evaluate.World, step encode.Step) map[string]string {
	ev := evaluate.Evaluator{World: world.With(evaluate.Meaning{})}
	given := map[string]string{}
	for _, input := range encode.InputsOf(step.Script) {
		argument := step.With[input.Name]
		value := ev.Evaluate(argument.Value).Value
		if value.Part = ""; argument.Asset != nil {
			value.Name = ev.Evaluate(argument.Asset).Name
		}
		given[input.Name], world.Variables[encode.VariableKey(step.Label, input.Name)] = value.Given(input.Type), value
	}
	return given
}

// confirm holds our model against a trial, total by total.
func (s *Session) confirm(trial *Trial) *Trial {
	inputs := encode.Reading(trial.Input)
	for i, predictor := range s.model().predictors {
		if trial.fault != "" {
			break
		}
		prediction := predictor.Predict(inputs)
		if !prediction.Covers(trial.Input, inputs) {
			break
		}
		trial.fault = prediction.Differs(trial.Outcomes[i], trial.computed[i])
	}
	return trial
}

// Modelled makes a formula of a condition that only the model can see.
func Modelled(condition *term.Term) *props.Expr {
	e := props.Call(props.Modelled, props.Bool)
	e.Term = condition
	return e
}

func (s *Session) holdsInModel(e *props.Expr, input replay.Input) bool {
	condition, compiled := e.Term.(*term.Term), &s.model().conditions
	circuit, known := compiled.Load(condition.ID)
	if !known {
		circuit = term.Compile(condition)
		compiled.Store(condition.ID, circuit)
	}
	return circuit.(*term.Circuit).Last(encode.Reading(input)).IsTrue()
}

// Scene is the session's model.
func (s *Session) Scene() *encode.Scene { return s.model().scene }

// Evaluator evaluates formulas on a trial, in a ledger that holds what they name.
func (s *Session) Evaluator(trial *Trial, formulas ...*props.Expr) *evaluate.Evaluator {
	return &evaluate.Evaluator{World: trial.World, Named: s.namedBy(formulas)}
}

// namedBy gives nothing for formulas that cannot tell what the ledger holds.
func (s *Session) namedBy(formulas []*props.Expr) []*props.Expr {
	formulas = slices.Concat(s.assumptions, formulas)
	if !slices.ContainsFunc(formulas, func(formula *props.Expr) bool {
		return props.Contains(formula, func(e *props.Expr) bool { return e.Kind == props.Binding })
	}) {
		return nil
	}
	return slices.Concat(s.named(), props.Named(formulas...))
}
