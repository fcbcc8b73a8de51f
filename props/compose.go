package props

import "slices"

// InStep makes a checked formula about a script speak of one step that runs it.
// Its lets are written out. An empty label changes nothing.
func InStep(e *Expr, label string) *Expr {
	if label == "" {
		return e
	}
	return expand(e, func(part *Expr) {
		if part.Kind == Variable || part.IsRunAtom() {
			part.Step = label
		}
	})
}

// expand copies e with its lets written out, and lets change each copied node.
func expand(e *Expr, change func(*Expr)) *Expr {
	values, binders := map[*Expr]*Expr{}, map[*Binder]*Binder{}
	var one func(*Expr) *Expr
	all := func(exprs []*Expr) []*Expr {
		exprs = slices.Clone(exprs)
		for i, each := range exprs {
			exprs[i] = one(each)
		}
		return exprs
	}
	one = func(e *Expr) *Expr {
		if e.Kind == Alias {
			if values[e.Args[0]] == nil {
				values[e.Args[0]] = one(e.Args[0])
			}
			return values[e.Args[0]]
		}
		copied := *e
		copied.Binders, copied.Triggers = nil, nil
		for _, binder := range e.Binders {
			fresh := *binder
			if fresh.Pattern != nil {
				fresh.Pattern = one(fresh.Pattern)
			}
			copied.Binders, binders[binder] = append(copied.Binders, &fresh), &fresh
		}
		if fresh := binders[e.Binder]; fresh != nil {
			copied.Binder = fresh
		}
		for _, terms := range e.Triggers {
			copied.Triggers = append(copied.Triggers, all(terms))
		}
		copied.Args, copied.Blocks = all(e.Args), all(e.Blocks)
		change(&copied)
		return &copied
	}
	return one(e)
}

// Compose builds the spec of a scenario with no declarations of its own. Each
// of specs is about the script of the step at the same index.
func Compose(steps []*Step, inputs []Input, specs []*Spec) *Spec {
	env := &Env{Vars: make(map[string]Type, len(inputs)), HasChart: len(steps) > 0}
	s := newSpec(env)
	s.Steps, s.Inputs, s.scripts = steps, inputs, make(map[string]*Spec, len(steps))
	for _, input := range inputs {
		env.Vars[input.Name] = input.Type
	}
	var defaults []*Expr
	for i, step := range steps {
		script := specs[i]
		s.scripts[step.Name] = script
		s.Inputs = append(slices.Clip(s.Inputs), standIns(step, script)...)
		s.adopt(step, script)
		s.Parties = append(s.Parties, s.spelled(step.Name, script.Parties)...)
		s.Accounts = append(s.Accounts, s.spelled(step.Name, script.Accounts)...)
		s.Assets = append(s.Assets, s.spelled(step.Name, script.Assets)...)
		s.Scaled = append(s.Scaled, s.spelled(step.Name, script.Scaled)...)
		s.HasChart, s.OnLedger = s.HasChart && script.HasChart, script.OnLedger
		if script.DefaultAsset == nil {
			env.NoDefault = "`" + Unhide(step.Name) + "` has no single asset"
		} else if asset := s.plain(InStep(script.DefaultAsset, step.Name)); step.When != nil && isOwn(asset) {
			env.NoDefault = "each run of `" + Unhide(step.Name) + "` may move another"
		} else {
			defaults = append(defaults, asset)
		}
	}
	s.Parties, s.Accounts, s.Assets = Unique(s.Parties), Unique(s.Accounts), Unique(s.Assets)
	for _, id := range s.ids() {
		if id.Step == "" {
			env.Interpolated = append(env.Interpolated, id.Name)
		}
	}
	defaults = Unique(defaults)
	if len(defaults) > 1 {
		env.NoDefault = "the steps move " + listing(Texts(defaults), " and ")
	} else if len(defaults) == 1 && env.NoDefault == "" {
		s.DefaultAsset = defaults[0]
	}
	s.known = vocabularyOf(s)
	return s
}

// adopt takes over the fns and assumptions of a step's script. Fns of one name are one function.
func (s *Spec) adopt(step *Step, script *Spec) {
	for _, fn := range script.Fns {
		if s.fns[fn.Name] == nil {
			s.Fns, s.fns[fn.Name] = append(s.Fns, fn), fn
		}
	}
	for _, assumption := range script.Assumptions {
		formula := expand(InStep(assumption.Formula, step.Name), func(part *Expr) {
			if part.Kind == Apply {
				part.Fn = s.fns[part.Name]
			} else if own := s.passedOn(part); own != nil {
				part.Step, part.Name = "", own.Name
			}
		})
		s.Assumptions = append(s.Assumptions, &Assumption{Decl: assumption.Decl, Formula: step.guard(formula)})
	}
}

// spelled gives a script's accounts or assets as the scenario would write them.
func (s *Spec) spelled(label string, exprs []*Expr) []*Expr {
	spelled := make([]*Expr, len(exprs))
	for i, e := range exprs {
		spelled[i] = s.plain(InStep(e, label))
	}
	return spelled
}

// plain replaces the variables of steps whose arguments are variables or literals.
func (s *Spec) plain(e *Expr) *Expr {
	if s.Steps == nil {
		return e
	}
	return Rewrite(e, func(part *Expr) *Expr {
		switch {
		case part.Op == AssetOf:
			if asset := s.argument(part.Args[0]).Asset; asset != nil {
				return s.plain(asset.Unalias())
			}
			return part
		case part.Kind == AccountName:
			return s.plainAccount(part)
		case part.Kind == Variable:
			if value := s.argument(part).Value; value != nil && slices.Contains([]Kind{Variable, AccountName, AssetName, Text, Number}, value.Unalias().Kind) {
				return s.plain(value.Unalias())
			}
		}
		return nil
	})
}

func (s *Spec) plainAccount(account *Expr) *Expr {
	copied := *account
	copied.Args = nil
	for _, part := range account.Args {
		switch value := s.plain(part); {
		case value.Kind == AccountName:
			copied.Args = append(copied.Args, value.Args...)
		case value.Kind == Variable && s.typeOf(value) != Monetary:
			copied.Args = append(copied.Args, value)
		case value.Kind == Number:
			copied.Args = append(copied.Args, Quoted(value.Value.RatString()))
		case value.Kind == Text && validAccount.MatchString(value.Name):
			copied.Args = append(copied.Args, AccountNamed(value.Name).Args...)
		default:
			copied.Args = append(copied.Args, part)
		}
	}
	return &copied
}

// argument is empty for a variable that is no step's, or that its script computes.
func (s *Spec) argument(variable *Expr) Argument {
	for _, step := range s.Steps {
		if step.Name == variable.Step {
			return step.With[variable.Name]
		}
	}
	return Argument{}
}

// scriptOf gives the spec that a variable or an atom speaks of: its step's, or else s.
func (s *Spec) scriptOf(e *Expr) *Spec {
	if script := s.scripts[e.Step]; script != nil {
		return script
	}
	return s
}

func (s *Spec) typeOf(variable *Expr) Type { return s.scriptOf(variable).Vars[variable.Name] }
