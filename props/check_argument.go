package props

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/source"
)

// arguments checks each `with` in a draft of the scenario's spec, and fills in
// its steps. The spec itself depends on the outcome, so its lets are checked again.
func (f *fileChecker) arguments(scenario *Scenario, draft *Spec) bool {
	if !slices.ContainsFunc(scenario.Runs, func(run *Run) bool { return len(run.With) > 0 }) {
		return true
	}
	c := f.checkerFor(draft)
	f.enterShared(c, &scenario.Block)
	c.enterFns(scenario.Fns)
	for _, entry := range c.enterLets(scenario.Lets) {
		entry.shared = true
	}
	c.broken = false
	for i, run := range scenario.Runs {
		script := draft.scripts[draft.Steps[i].Name]
		for _, parsed := range run.With {
			if argument, ok := c.argument(parsed, i); ok && !script.lacksVariable(parsed.Name) {
				draft.Steps[i].With[parsed.Name] = argument
			}
		}
	}
	f.Add(c.Diagnostics...)
	return !c.broken
}

func (c *checker) argument(parsed *Let, step int) (Argument, bool) {
	earlier := c.broken
	defer func() { c.broken = c.broken || earlier }()
	c.broken = false
	env := c.spec.scripts[c.spec.Steps[step].Name].Env
	t := env.Vars[parsed.Name]
	switch {
	case t == "":
		c.fail(source.Errorf(parsed.NameSpan, CodeUnknownVariable, "the script has no variable `$%s`; it has %s", parsed.Name, variableListing(env)))
		return Argument{}, false
	case slices.Contains(env.Computed, parsed.Name):
		c.fail(source.Errorf(parsed.NameSpan, CodeArgument, "the script computes `$%s` itself, so `with` cannot set it", parsed.Name))
		return Argument{}, false
	}
	written := parsed.Value
	if t == Portion && written.Op == Quotient && written.Args[0].Kind == Number && written.Args[1].Kind == Number {
		// As in Numscript, 1/3 is a portion here.
		written = &Expr{Span: written.Span, NameSpan: written.NameSpan, Kind: Word, Name: "portion", Called: true, Args: written.Args}
	}
	argument := Argument{Value: expand(c.want(written, t.asValue()).Expr, func(*Expr) {})}
	Walk(argument.Value, func(part *Expr) bool {
		if reason := c.unfitArgument(part, step); reason != "" && !c.broken {
			c.fail(source.Errorf(written.Span, CodeArgument, "an argument cannot use `%s`: %s", excerpt(part), reason))
		}
		return !c.broken
	})
	if t == Monetary && !c.broken {
		argument.Asset = c.assetOf(argument.Value, written.Span)
	}
	return argument, !c.broken
}

// unfitArgument says why a part of an argument cannot be passed to a step, or gives "".
func (c *checker) unfitArgument(part *Expr, step int) string {
	switch {
	case part.Kind == Binding || part.Kind == Apply:
		return "quantifiers, sums and fns have no value to pass"
	case part.Op == Scoped || part.Op == Colored:
		return "a script's variables have no scope or colour"
	case part.IsRunAtom() && part.Step == "":
		return "it speaks of the whole scenario; name an earlier step, as in `first." + part.Name + "`"
	case slices.ContainsFunc(c.spec.Steps[step:], func(s *Step) bool { return s.Name == part.Step }):
		return "`" + part.Step + "` has not run yet"
	}
	return ""
}

// assetOf gives the asset of the first part of an amount that has one.
func (c *checker) assetOf(amount *Expr, at source.Span) *Expr {
	asset := c.firstAsset(amount, at)
	if asset == nil {
		c.fail(source.Errorf(at, CodeType, "a monetary needs an asset, as in `[USD/2 %s]`", excerpt(amount)))
	}
	return asset
}

// firstAsset gives nil if no part has one. That of an `if` comes from the branch that is taken, or else from the other.
func (c *checker) firstAsset(amount *Expr, at source.Span) *Expr {
	var assets []*Expr
	Walk(amount, func(part *Expr) bool {
		switch {
		case part.Kind == Variable && c.spec.typeOf(part) == Monetary:
			assets = append(assets, AssetOf.Of(part))
		case part.Op == If:
			if then, otherwise := c.firstAsset(part.Args[1], at), c.firstAsset(part.Args[2], at); then != nil && otherwise != nil && !then.Is(otherwise) {
				assets = append(assets, If.Of(part.Args[0], then, otherwise))
			} else if asset := cmp.Or(then, otherwise); asset != nil {
				assets = append(assets, asset)
			}
		case part.Kind == Amount:
			assets = append(assets, part.Args[0])
		case part.Op.ReadsLedger():
			asset := *part.Args[len(part.Args)-1]
			asset.Implicit = false
			assets = append(assets, &asset)
		default:
			return true
		}
		return false
	})
	if len(assets) == 0 {
		return nil
	}
	first := assets[0]
	if literals := Unique(slices.DeleteFunc(assets, func(e *Expr) bool { return e.Kind != AssetName })); len(literals) > 1 {
		c.fail(source.Errorf(at, CodeAssetMismatch, "this mixes an amount of %s with one of %s", literals[0], literals[1]))
	}
	return first
}
