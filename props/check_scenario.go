package props

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/numprove/numprove/source"
)

// scenario gives a spec for each combination of the variants that it runs.
// It gives one nil if the steps have an error, or run a script that has one.
func (f *fileChecker) scenario(written *Scenario) []*Spec {
	none := []*Spec{nil}
	if f.clashing.mark(&written.Decl).Broken {
		return none
	}
	scenario, choices := f.unrolled(written)
	if scenario == nil {
		return none
	} else if n := len(scenario.Runs); n == 0 {
		f.Add(source.Errorf(scenario.NameSpan, CodeSyntax, "a scenario needs at least one `run`"))
		return none
	} else if n > MaxSteps {
		f.Add(source.Errorf(scenario.Runs[MaxSteps].Span, CodeLimit, "a scenario has at most %d steps", MaxSteps))
		return none
	}
	options := make([][]int, len(scenario.Runs))
	for i, run := range scenario.Runs {
		if run.when != nil {
			options[i] = []int{run.subject}
		} else if index := f.subject(run.Script, run.ScriptSpan); index >= 0 && f.asSteps[index] != nil {
			options[i] = f.variantsOf(index)
		}
	}
	if slices.ContainsFunc(options, func(subjects []int) bool { return subjects == nil }) {
		return none
	}
	picks := combinations(options)
	if picks == nil {
		f.Add(source.Errorf(scenario.NameSpan, CodeLimit,
			"the variants of this scenario's scripts combine in more than %d ways; run fewer scripts that have variants",
			MaxCombinations))
		return none
	}
	specs := make([]*Spec, len(picks))
	for i, subjects := range picks {
		f.addOnce(f.aside(func() { specs[i] = f.combination(scenario, choices, subjects) })...)
		if specs[i] == nil {
			return none
		}
		specs[i].Scenario = written
	}
	return specs
}

// combination checks an unrolled scenario whose steps run some subjects. It gives nil if the steps have an error.
func (f *fileChecker) combination(scenario *Scenario, choices []Choice, subjects []int) *Spec {
	steps, scripts := stepsOf(scenario.Runs), make([]*Spec, len(subjects))
	for i, index := range subjects {
		steps[i].Script, steps[i].Variant = f.subjects[index].Name, f.subjects[index].Variant
		scripts[i] = f.asSteps[index]
	}
	var inputs []Input
	faults := f.aside(func() {
		f.clashing.within(&f.report, names(scenario.Runs))
		inputs = f.inputs(scenario, steps, scripts)
	})
	f.Add(faults...)
	for _, choice := range choices {
		inputs = append(append(inputs, choice.Length), choice.Turns...)
	}
	if len(faults) > 0 || !f.arguments(scenario, Compose(steps, inputs, scripts)) {
		return nil
	}
	c := f.checkerFor(Compose(steps, inputs, scripts))
	c.spec.Choices, c.spec.FromEmpty = choices, scenario.FromEmpty
	f.inherit(c, &scenario.Block, scenario.Name)
	c.declare(&scenario.Block)
	f.Add(c.Diagnostics...)
	return c.spec
}

var notInLabel = regexp.MustCompile(`\W|^\d`)

// stepsOf labels a run with no `as` by its script, numbered if that is not enough.
func stepsOf(runs []*Run) []*Step {
	taken, times, count := map[string]bool{}, map[string]int{}, map[string]int{}
	for _, run := range runs {
		taken[run.Name] = true
		times[run.Script]++
	}
	steps := make([]*Step, len(runs))
	for i, run := range runs {
		steps[i] = &Step{Decl: run.Decl, With: map[string]Argument{}, When: run.when}
		count[run.Script]++
		if run.Name != "" {
			continue
		}
		label := notInLabel.ReplaceAllString(run.Script, "_")
		if times[run.Script] > 1 {
			label += "_" + strconv.Itoa(count[run.Script])
		}
		for taken[label] || isKeyword(token{text: label}) {
			label += "_"
		}
		steps[i].Name, steps[i].NameSpan, taken[label] = label, run.ScriptSpan, true
	}
	return steps
}

// inputs lists the scenario's variables, and passes them to the steps that do not rebind them.
func (f *fileChecker) inputs(scenario *Scenario, steps []*Step, scripts []*Spec) (inputs []Input) {
	types, origins := map[string]Type{}, map[string]source.Span{}
	need := func(name string, t Type, at source.Span) {
		if types[name] == "" {
			inputs, types[name], origins[name] = append(inputs, Input{name, t}), t, at
		} else if types[name] != t {
			d := source.Errorf(at, CodeType, "`$%s` is %s here but %s earlier; give this step its own with `with $%[1]s = ...`", name, t.withArticle(), types[name].withArticle())
			d.Related = []source.Related{{Span: origins[name], Message: "first needed here"}}
			f.Add(d)
		}
	}
	f.clashing.within(&f.report, names(scenario.Vars))
	for _, variable := range scenario.Vars {
		if !f.clashing[&variable.Decl] {
			need(variable.Name, variable.Type, variable.NameSpan)
		}
	}
	for i, run := range scenario.Runs {
		env := scripts[i].Env
		f.clashing.within(&f.report, names(run.With))
		for _, name := range slices.Sorted(maps.Keys(env.Vars)) {
			if slices.Contains(env.Computed, name) || slices.ContainsFunc(run.With, func(l *Let) bool { return l.Name == name }) {
				continue
			}
			input := Input{name, env.Vars[name]}
			if run.frees(name) {
				input.Name = hidden(name, i)
			}
			need(input.Name, input.Type, run.ScriptSpan)
			steps[i].With[name] = input.Argument()
		}
	}
	return inputs
}

// Argument passes the input to a step as it is.
func (i Input) Argument() Argument {
	argument := Argument{Value: i.Use()}
	if i.Type == Monetary {
		argument.Asset = AssetOf.Of(argument.Value)
	}
	return argument
}
