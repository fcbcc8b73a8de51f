package prover

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/script"
)

// cast is the programs that a session runs, and their variables.
type cast struct {
	play encode.Play
	// programs follow the play's steps.
	programs []*Program
	// variables are the inputs that properties can name, and all computed variables.
	variables []variable
}

type variable struct {
	// label is that of the step whose own variable it is.
	label, name string
	kind        script.Type
	origin      script.Expr
}

func (v variable) use() *props.Expr {
	kind := propertyTypes[v.kind]
	if kind == props.Monetary {
		kind = props.Int
	}
	return &props.Expr{Kind: props.Variable, Type: kind, Name: v.name, Step: v.label}
}

func (v variable) metaCall() *script.Call {
	if call, ok := v.origin.(*script.Call); ok && call.Name == "meta" {
		return call
	}
	return nil
}

// variablesOf leaves out those that a later one shadows.
func variablesOf(s *script.Script, label string) []variable {
	var variables []variable
	for _, decl := range s.Vars {
		variables = slices.DeleteFunc(variables, func(v variable) bool { return v.name == decl.Name })
		variables = append(variables, variable{label, decl.Name, decl.Type, decl.Origin})
	}
	return variables
}

func alone(program *Program) cast {
	c := cast{play: encode.Play{Inputs: encode.InputsOf(program.Script)}, variables: variablesOf(program.Script, "")}
	c.add(program, &props.Step{})
	return c
}

func castOf(programs []*Program, spec *props.Spec) cast {
	var c cast
	for _, input := range spec.Inputs {
		for kind, same := range propertyTypes {
			if same == input.Type {
				c.play.Inputs = append(c.play.Inputs, encode.Input{Name: input.Name, Type: kind})
				c.variables = append(c.variables, variable{name: input.Name, kind: kind})
			}
		}
	}
	for i, step := range spec.Steps {
		c.add(programs[i], step)
		c.variables = append(c.variables,
			slices.DeleteFunc(variablesOf(programs[i].Script, step.Name), func(v variable) bool { return v.origin == nil })...)
	}
	return c
}

func (c *cast) add(program *Program, step *props.Step) {
	c.programs = append(c.programs, program)
	c.play.Steps = append(c.play.Steps, encode.Step{
		Label: step.Name, Script: program.Script, IR: program.code, With: step.With, OlderRuntime: program.setting.OlderRuntime,
	})
	if program.chart != nil {
		c.play.Chart = program.chart
	}
}

func (c *cast) input(name string) *encode.Input {
	if at := slices.IndexFunc(c.play.Inputs, func(input encode.Input) bool { return input.Name == name }); at >= 0 {
		return &c.play.Inputs[at]
	}
	return nil
}

func (c *cast) inspect(visit func(script.Node) bool) {
	for _, program := range c.programs {
		program.Script.Inspect(visit)
	}
}

func (c *cast) allStatements() []script.Statement {
	var statements []script.Statement
	for _, program := range c.programs {
		statements = append(statements, program.Script.Statements...)
	}
	return statements
}

func (c *cast) statements() int { return len(c.allStatements()) }

// StepOf gives a step that runs a program on inputs named as its variables are, plus a suffix.
func StepOf(program *Program, name, label, suffix string) (*props.Step, []props.Input) {
	step := &props.Step{Decl: props.Decl{Name: label}, Script: name, With: map[string]props.Argument{}}
	var inputs []props.Input
	for _, input := range encode.InputsOf(program.Script) {
		argument := props.Argument{Value: variable{name: input.Name + suffix, kind: input.Type}.use()}
		if input.Type == script.TypeMonetary {
			argument.Asset = props.Call("asset", props.Asset, argument.Value)
		}
		step.With[input.Name] = argument
		inputs = append(inputs, props.Input{Name: input.Name + suffix, Type: propertyTypes[input.Type]})
	}
	return step, inputs
}
