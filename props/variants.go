package props

import (
	"maps"
	"slices"
)

// A script whose text is chosen by code has variants. Each is checked as a script of its own, and a
// claim about the script is one about them all.

// variantsOf gives the indexes of the subjects that are variants of one script, from that of the first.
func (f *fileChecker) variantsOf(first int) []int {
	indexes := []int{first}
	for next := first + 1; next < len(f.subjects) && f.isLaterVariant(next); next++ {
		indexes = append(indexes, next)
	}
	return indexes
}

func (f *fileChecker) isLaterVariant(index int) bool {
	return index > 0 && f.subjects[index].Variant > 1 && f.subjects[index].title() == f.subjects[index-1].title()
}

// scripts lists the variants of each script.
func (f *fileChecker) scripts() (scripts [][]int) {
	for i := range f.subjects {
		if !f.isLaterVariant(i) {
			scripts = append(scripts, f.variantsOf(i))
		}
	}
	return scripts
}

// variantSpec starts the spec of one of a script's variants, which takes on the variables that only
// others have. It gives nil if any of them has errors.
func (f *fileChecker) variantSpec(index int, variants []int) *Spec {
	if slices.ContainsFunc(variants, func(i int) bool { return f.subjects[i].Env == nil }) {
		return nil
	}
	own := f.subjects[index].Env
	if len(variants) == 1 {
		return newSpec(own)
	}
	env := *own
	env.Vars = map[string]Type{}
	maps.Copy(env.Vars, own.Vars)
	var absent []Input
	for _, i := range variants {
		other := f.subjects[i].Env
		for _, name := range slices.Sorted(maps.Keys(other.Vars)) {
			if env.Vars[name] != "" {
				continue
			}
			env.Vars[name], absent = other.Vars[name], append(absent, Input{name, other.Vars[name]})
			if slices.Contains(other.Computed, name) {
				env.Computed = append(slices.Clip(env.Computed), name)
			}
			if slices.Contains(other.Interpolated, name) {
				env.Interpolated = append(slices.Clip(env.Interpolated), name)
			}
		}
	}
	spec := newSpec(&env)
	spec.Inputs = absent
	return spec
}

// lacksVariable reports whether only other variants of the spec's script have a variable.
func (s *Spec) lacksVariable(name string) bool {
	return slices.ContainsFunc(s.Inputs, func(input Input) bool { return input.Name == name })
}

// standIns gives an input for each variable that a step's variant lacks and that the scenario does
// not pass on. Its name is that under which runs keep a step's own variables.
func standIns(step *Step, script *Spec) (inputs []Input) {
	for _, absent := range script.Inputs {
		if step.With[absent.Name].Value == nil {
			inputs = append(inputs, Input{step.Name + "." + absent.Name, absent.Type})
		}
	}
	return inputs
}

// passedOn gives the scenario's own variable in place of one that a step's variant lacks, or else nil.
func (s *Spec) passedOn(variable *Expr) *Expr {
	if variable.Kind != Variable || variable.Step == "" || !s.scriptOf(variable).lacksVariable(variable.Name) {
		return nil
	}
	return s.argument(variable).Value
}

// combinations lists each way to pick one subject for each run. It gives nil if there are too many.
func combinations(options [][]int) [][]int {
	picks := [][]int{nil}
	for _, subjects := range options {
		if len(picks)*len(subjects) > MaxCombinations {
			return nil
		}
		var longer [][]int
		for _, pick := range picks {
			for _, subject := range subjects {
				longer = append(longer, append(slices.Clip(pick), subject))
			}
		}
		picks = longer
	}
	return picks
}

// allOrNone leaves nothing to prove of some variants or combinations that cannot be proved of them all.
func allOrNone(specs []*Spec) {
	if slices.Contains(specs, nil) {
		clear(specs)
		return
	}
	for i := range specs[0].Properties {
		broken := slices.ContainsFunc(specs, func(spec *Spec) bool { return spec.Properties[i].Broken })
		for _, spec := range specs {
			spec.Properties[i].Broken = broken
		}
	}
}
