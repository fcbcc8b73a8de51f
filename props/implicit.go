package props

import (
	"slices"

	"github.com/numprove/numprove/source"
)

const worldAccount = "@world"

// newSpec reads the script's accounts and assets. One that cannot be read is Bad.
func newSpec(env *Env) *Spec {
	spec := emptySpec(env)
	c := &checker{spec: spec, ofScript: true}
	seen := make(map[string]*Expr, len(env.Accounts)+len(env.Assets))
	read := func(t Type, spellings ...string) []*Expr {
		exprs := make([]*Expr, len(spellings))
		for i, spelling := range spellings {
			if seen[spelling] == nil {
				parsed, _ := ParseExpr(source.NewFile("", spelling))
				c.broken = false
				if seen[spelling] = c.want(parsed, t).Expr; c.broken {
					seen[spelling] = &Expr{}
				}
			}
			exprs[i] = seen[spelling]
		}
		return exprs
	}
	spec.Parties, spec.Accounts, spec.Assets = read(Account, env.Parties...), read(Account, env.Accounts...), read(Asset, env.Assets...)
	if env.DefaultAsset != "" {
		spec.defaultAsset = read(Asset, env.DefaultAsset)[0]
	}
	spec.known = vocabularyOf(spec)
	return spec
}

func emptySpec(env *Env) *Spec {
	return &Spec{Env: env, lets: map[string]*letEntry{}, fns: map[string]*Fn{}}
}

// implicit makes meaning an argument of e. Only its root is marked, so that it
// still prints whole.
func (c *checker) implicit(e, meaning *Expr) typed {
	if meaning.Kind == Bad {
		return c.refuse(e, source.Errorf(e.Span, CodeUnsupported, "`%s` depends on an account or asset of the script that a property cannot name", e.Name))
	}
	root := *meaning
	root.Implicit = true
	return typed{Expr: &root, height: 1, nodes: 1}
}

// distinctAccounts keeps an account that a step computes apart only within that
// step, since another step may well compute or be given the same one.
func (s *Spec) distinctAccounts() *Expr {
	isComputed := func(e *Expr) bool { return Contains(e, func(part *Expr) bool { return part.Step != "" }) }
	facts := []*Expr{allDistinct(slices.DeleteFunc(slices.Clone(s.Parties), isComputed))}
	for _, step := range s.Steps {
		if parties := s.spelled(step.Name, s.scripts[step.Name].Parties); slices.ContainsFunc(parties, isComputed) {
			facts = append(facts, allDistinct(unique(parties)))
		}
	}
	if i := slices.IndexFunc(facts, func(fact *Expr) bool { return fact.Kind == Bad }); i >= 0 {
		return facts[i]
	}
	return Conjunction(facts)
}

func allDistinct(accounts []*Expr) *Expr {
	world := &Expr{Kind: AccountName, Type: Account, Args: []*Expr{{Kind: Text, Type: String, Name: worldAccount[1:]}}}
	parties := slices.Clone(accounts)
	if !slices.ContainsFunc(parties, isWorld) {
		parties = append(parties, world)
	}
	var facts []*Expr
	if len(parties) > 1 {
		facts = append(facts, &Expr{Kind: Builtin, Type: Bool, Name: "distinct", Called: true, Args: parties})
	}
	for _, party := range accounts {
		if party.Kind == Bad {
			return party
		}
		if name := unscoped(party); name != party && !isWorld(name) {
			facts = append(facts, operation("!=", Bool, name, world))
		}
	}
	return Conjunction(facts)
}

func (s *Spec) plainIDs() *Expr {
	segment := &Expr{Kind: Text, Type: String, Name: "[a-zA-Z0-9_-]+"}
	var facts []*Expr
	for _, id := range s.ids() {
		facts = append(facts, operation("matches", Bool, id, segment))
	}
	return Conjunction(facts)
}

// ids lists the strings and accounts that are interpolated into an account. In
// a scenario these are variables still: a literal argument is what it is.
func (s *Spec) ids() []*Expr {
	var ids []*Expr
	for _, name := range s.Env.Interpolated {
		if t := s.Env.Vars[name]; t == String || t == Account {
			ids = append(ids, &Expr{Kind: Variable, Type: t, Name: name})
		}
	}
	for _, step := range s.Steps {
		for _, id := range s.spelled(step.Name, s.scripts[step.Name].ids()) {
			Walk(id, func(part *Expr) bool {
				if part.Kind == Variable && part.Type != Int {
					ids = append(ids, part)
				}
				return true
			})
		}
	}
	return unique(ids)
}

func isWorld(e *Expr) bool {
	return e.Kind == AccountName && len(e.Args) == 1 && e.Args[0].is(Text, worldAccount[1:])
}

func unscoped(e *Expr) *Expr {
	for e.is(Builtin, "scoped") {
		e = e.Args[0]
	}
	return e
}

func operation(name string, t Type, args ...*Expr) *Expr {
	return &Expr{Kind: Operator, Type: t, Name: name, Args: args}
}

// Conjunction joins checked formulas with `and`. It is balanced, so that a long script does not make it deep.
func Conjunction(facts []*Expr) *Expr {
	switch len(facts) {
	case 0:
		return &Expr{Kind: Builtin, Type: Bool, Name: "true"}
	case 1:
		return facts[0]
	}
	half := (len(facts) + 1) / 2
	return operation("and", Bool, Conjunction(facts[:half]), Conjunction(facts[half:]))
}
