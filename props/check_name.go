package props

import (
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

func (c *checker) variable(e *Expr, interpolated bool) typed {
	if binder := c.binder("$" + e.Name); binder != nil && e.Step == "" {
		result := c.node(e, Bound, String)
		result.Name, result.Binder = binder.Name, binder
		return result
	}
	if c.betweenRuns {
		return c.notBetweenRuns(e)
	}
	if e.Step != "" || c.spec.Steps != nil && c.spec.Vars[e.Name] == "" {
		if result, ok := c.stepVariable(e); ok {
			return result
		}
	}
	if t := c.spec.Vars[e.Name]; t != "" {
		return c.node(e, Variable, t.asValue())
	}
	owner := "script"
	if c.spec.Steps != nil {
		owner = "scenario"
	}
	d := source.Errorf(e.NameSpan, CodeUnknownVariable, "the %s has no variable `$%s`", owner, e.Name)
	if !interpolated && (c.binder(e.Name) != nil || c.spec.lets[e.Name] != nil) {
		return c.refuse(e, didYouMean(d, e.Name))
	}
	if near := c.nearest(e.Name, c.variableNames); near != "" {
		d = didYouMean(d, "$"+near)
	} else if len(c.spec.Vars) > 0 {
		d.Message += "; it has " + variableListing(c.spec.Env)
	}
	return c.refuse(e, d)
}

func (c *checker) variableNames() []string { return nameable(c.spec.Vars) }

func (c *checker) binder(name string) *Binder {
	for _, binder := range slices.Backward(c.bound) {
		if binder.Name == name {
			return binder
		}
	}
	return nil
}

// Meaning says which declaration a word names, given those that are in scope, or gives
// Bad. A let or bound variable may share its name with a builtin function, since only that is called.
func Meaning(word string, called, isBound, isLet, isFn bool) Kind {
	switch builtin := builtinNamed[word]; {
	case isBound && !called:
		return Bound
	case builtin != nil && (called || !isLet || builtin.required == 0):
		return Builtin
	case isLet && !called:
		return Alias
	case isFn:
		return Apply
	}
	return Bad
}

func (c *checker) word(e *Expr) typed {
	if e.Step != "" {
		return c.stepAtom(e)
	}
	binder, let, fn := c.binder(e.Name), c.spec.lets[e.Name], c.spec.fns[e.Name]
	switch Meaning(e.Name, e.Called, binder != nil, let != nil, fn != nil) {
	case Bound:
		result := c.node(e, Bound, binder.Type)
		result.Binder = binder
		return result
	case Builtin:
		return c.builtin(e, builtinNamed[e.Name])
	case Alias:
		return c.alias(e, let)
	case Apply:
		return c.apply(e, fn, c.want)
	}
	if binder != nil || let != nil {
		return c.refuse(e, source.Errorf(e.Span, CodeArity, "`%s` is not a function, so it takes no parentheses", e.Name))
	}
	return c.refuse(e, didYouMean(source.Errorf(e.NameSpan, CodeUnknownName, "unknown name `%s`", e.Name), c.intendedName(e)))
}

// intendedName guesses what an unknown word stands for, or gives "".
func (c *checker) intendedName(e *Expr) string {
	env := c.spec.Env
	switch upper := strings.ToUpper(e.Name); {
	case e.Called:
	case env.Vars[e.Name] != "":
		return "$" + e.Name
	case e.Name == "world" || slices.Contains(Texts(env.Accounts), "@"+e.Name):
		return "@" + e.Name
	case slices.Contains(Texts(env.Assets), upper):
		return upper
	case slices.Contains(FailureKinds, e.Name):
		return "fails(" + e.Name + ")"
	}
	return c.nearest(e.Name, func() (names []string) {
		for _, builtin := range Builtins {
			if e.Called && len(builtin.params) > 0 || !e.Called && builtin.required == 0 {
				names = append(names, builtin.Name)
			}
		}
		if e.Called {
			return append(names, slices.Sorted(maps.Keys(c.spec.fns))...)
		}
		for _, binder := range c.bound {
			names = append(names, binder.Name)
		}
		for _, name := range c.variableNames() {
			names = append(names, "$"+name)
		}
		return append(names, slices.Sorted(maps.Keys(c.spec.lets))...)
	})
}

func (c *checker) alias(e *Expr, entry *letEntry) typed {
	c.let(entry)
	if entry.value.Expr == nil {
		cycle := c.open[slices.Index(c.open, e.Name):]
		return c.refuse(e, source.Errorf(e.Span, CodeCycle, "`%s` is defined in terms of itself: %s -> %[1]s", e.Name, listing(cycle, " -> ")))
	}
	if c.clashing != nil {
		c.Add(entry.faults...)
	}
	if entry.checked.Broken {
		return c.bad(e)
	}
	if entry.readsBalance && !c.mayReadBalance() {
		return c.refuse(e, source.Errorf(e.Span, CodeInvariant, "`%s` uses `balance`, so only an invariant can use it", e.Name))
	}
	if entry.hidden {
		// Written out, so that one text never has two meanings in a spec.
		result, value := entry.value, *entry.value.Expr
		value.Span, result.Expr = e.Span, &value
		return result
	}
	result := c.node(e, Alias, entry.value.Type, entry.value)
	result.Let, result.constant, result.units = entry.checked, entry.value.constant, entry.value.units
	return result
}

// apply checks a call of fn, and each argument with check.
func (c *checker) apply(e *Expr, fn *Fn, check func(*Expr, Type) typed) typed {
	if fn.Broken {
		return c.bad(e)
	}
	if len(e.Args) != len(fn.Params) {
		return c.wrongArity(e, fn.Signature())
	}
	args := make([]typed, len(e.Args))
	for i, arg := range e.Args {
		args[i] = check(arg, fn.Params[i])
	}
	result := c.node(e, Apply, fn.Result, args...)
	result.Fn = fn
	return result
}

// Signature reads "fee(int, account): int".
func (f *Fn) Signature() string {
	params := make([]string, len(f.Params))
	for i, t := range f.Params {
		params[i] = string(t)
	}
	return f.Name + "(" + strings.Join(params, ", ") + "): " + string(f.Result)
}

func (c *checker) wrongArity(e *Expr, signature string) typed {
	return c.refuse(e, source.Errorf(e.Span, CodeArity, "wrong number of arguments; the form is `%s`", signature))
}
