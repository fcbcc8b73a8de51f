package props

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/source"
)

// stepOf gives the spec of the script that e's step runs, or reports that there is none.
func (c *checker) stepOf(e *Expr) *Spec {
	if script := c.spec.scripts[e.Step]; script != nil {
		return script
	}
	d := source.Errorf(e.Span, CodeUnknownStep, "there is no step `%s`", e.Step)
	if labels := nameable(c.spec.scripts); len(labels) > 0 {
		d.Message += "; the steps are " + listing(labels, ", ")
	} else if c.spec.Steps != nil {
		d.Message += "; those of `run any` have no names"
	} else {
		d.Message += "; only a scenario has steps"
	}
	c.fail(d)
	return nil
}

func (c *checker) stepAtom(e *Expr) typed {
	if c.stepOf(e) == nil {
		return c.bad(e)
	}
	if !slices.Contains(runAtoms, Op(e.Name)) {
		d := source.Errorf(e.NameSpan, CodeUnknownName, "`%s` is not an atom of a step, such as `success` or `sent(...)`", e.Name)
		if c.spec.typeOf(e) != "" {
			return c.refuse(e, didYouMean(d, "$"+e.Name))
		}
		return c.refuse(e, didYouMean(d, c.nearest(e.Name, func() (names []string) {
			for _, atom := range runAtoms {
				names = append(names, string(atom))
			}
			return names
		})))
	}
	return c.builtin(e, builtinNamed[e.Name])
}

// stepVariable checks first.$name, or a $name that is not the scenario's own.
// It gives false if no step has the latter either.
func (c *checker) stepVariable(e *Expr) (typed, bool) {
	variable := *e
	if e.Step == "" {
		var owners []string
		for _, step := range c.spec.Steps {
			if c.spec.scripts[step.Name].Vars[e.Name] != "" {
				owners = append(owners, step.Name)
			}
		}
		if len(owners) > 0 && !slices.ContainsFunc(owners, func(label string) bool { return !IsHidden(label) }) {
			return c.refuse(e, source.Errorf(e.NameSpan, CodeUnknownVariable,
				"`%s` has its own value at each step of `run any`; list it after `sharing`, or speak of it in a `for` block", e)), true
		}
		owners = slices.DeleteFunc(owners, IsHidden)
		if len(owners) == 0 {
			return typed{}, false
		}
		variable.Step = owners[0]
		if len(owners) > 1 || !slices.Contains(c.spec.scriptOf(&variable).Computed, e.Name) {
			d := source.Errorf(e.NameSpan, CodeUnknownVariable, "`%s` belongs to a step (%s), not to the whole scenario", e, listing(owners, ", "))
			return c.refuse(e, didYouMean(d, variable.String())), true
		}
	}
	script := c.stepOf(&variable)
	if script == nil {
		return c.bad(e), true
	}
	t := script.Vars[e.Name]
	if t == "" {
		d := source.Errorf(e.NameSpan, CodeUnknownVariable, "the script of `%s` has no variable `$%s`", e.Step, e.Name)
		d.Message += "; it has " + variableListing(script.Env)
		return c.refuse(e, d), true
	}
	if own := c.spec.passedOn(&variable); own != nil {
		variable.Step, variable.Name = "", own.Name
	}
	return c.node(&variable, Variable, t.asValue()), true
}

func variableListing(env *Env) string {
	if names := nameable(env.Vars); len(names) > 0 {
		return "$" + listing(names, ", $")
	}
	return "none"
}

// nameable lists the keys that a formula can spell, in order.
func nameable[V any](named map[string]V) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(named)), IsHidden)
}

// asValue is the type of a variable in a formula.
func (t Type) asValue() Type {
	if t == Monetary {
		return Int
	}
	return t
}
