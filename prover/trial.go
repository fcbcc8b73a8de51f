package prover

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script"
)

// model is the symbolic side of a session.
type model struct {
	scene     *encode.Scene
	predictor *encode.Predictor
	// unknowns, when evaluated, asks for every part of an input.
	unknowns term.Circuit
}

func (s *Session) newModel() *model {
	m := &model{scene: s.newScene()}
	m.predictor = encode.NewPredictor(m.scene.Runs[0])
	for _, unknown := range m.scene.Unknowns() {
		m.unknowns.Add(unknown)
	}
	return m
}

func (s *Session) newScene() *encode.Scene {
	if s.Program.code != nil {
		return encode.NewIRScene(s.Program.code)
	}
	return encode.NewScene(s.Program.Script, s.scales(), s.pins()...)
}

// Trial is an input with what the official runtime did on it.
type Trial struct {
	*evaluate.World
	computed map[string]replay.Value
	// fault says how the runtime or our model went wrong, if either did.
	fault string
}

// variables are the script's, without those that a later one shadows.
func (s *Session) variables() []*script.VarDecl {
	all := s.Program.Script.Vars
	var visible []*script.VarDecl
	for i, decl := range all {
		if !slices.ContainsFunc(all[i+1:], func(later *script.VarDecl) bool { return later.Name == decl.Name }) {
			visible = append(visible, decl)
		}
	}
	return visible
}

// inputOf completes a model of the unknowns, and writes it as the runtime takes it.
func (s *Session) inputOf(values *term.Model, choose term.Inputs) replay.Input {
	inputs := values.Filling(choose)
	input := replay.Input{Variables: map[string]string{}}
	for _, decl := range s.Program.Script.Vars {
		if decl.Origin == nil {
			input.Variables[decl.Name] = encode.Spell(decl.Name, decl.Type, inputs)
			continue
		}
		if input.StandIns == nil {
			input.StandIns = map[string]string{}
		}
		name := encode.StandIn("", decl.Name)
		input.StandIns[name] = encode.Spell(name, decl.Type, inputs)
	}
	s.model().unknowns.Evaluate(inputs)
	encode.Store(values, &input)
	return input
}

// run replays an input.
func (s *Session) run(input replay.Input) *Trial {
	trial := &Trial{World: &evaluate.World{Input: input, Variables: map[string]replay.Value{}}}
	official, err := s.Program.official()
	if err != nil {
		trial.fault = err.Error()
		return trial
	}
	var outcome replay.Outcome
	outcome, trial.computed = official.Run(input)
	trial.Outcomes = []replay.Outcome{outcome}
	for _, decl := range s.Program.Script.Vars {
		value, evaluated := trial.computed[decl.Name]
		if decl.Origin == nil {
			value = replay.ParseValue(input.Variables[decl.Name], decl.Type)
		} else if !evaluated {
			value = replay.ParseValue(input.StandIns[encode.StandIn("", decl.Name)], decl.Type)
		}
		trial.Variables[decl.Name] = value
	}
	return trial
}

// confirm holds our model against a trial, total by total.
func (s *Session) confirm(trial *Trial) *Trial {
	if trial.fault == "" {
		inputs := encode.Reading(trial.Input)
		if prediction := s.model().predictor.Predict(inputs); prediction.Covers(trial.Input, inputs) {
			trial.fault = prediction.Differs(trial.Outcomes[0], trial.computed)
		}
	}
	return trial
}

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
