package ground

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/kernel/trigger"
)

// Bounds on instantiating by triggers.
const (
	MaxRounds    = 8
	MaxTriggered = 1000
)

// Matching says how quantifiers that cannot be expanded are instantiated.
type Matching struct {
	Plan   trigger.Plan
	Rounds int
	// Seeds, if any, are tried for variables whether or not a trigger matches.
	Seeds []*props.Expr
}

// Instance is a quantifier's body at some values.
type Instance struct {
	Quantifier *props.Expr
	// Parent made the term that this one matched, if an instance did.
	Parent *Instance
	// Formula is what the instance adds to the query.
	Formula *term.Term

	round   int
	in      *scope
	matched []*application
}

// Values gives the source text of each variable, those of enclosing quantifiers
// too. A value that has none is a variable that nothing binds.
func (i *Instance) Values() map[*props.Binder]*props.Expr { return i.in.sources() }

// Matched gives the terms that set the instance off.
func (i *Instance) Matched() []*props.Expr {
	sources := make([]*props.Expr, len(i.matched))
	for n, each := range i.matched {
		sources[n] = each.source()
	}
	return sources
}

// Round counts the instances that it took to come to this one, itself too.
func (i *Instance) Round() int {
	if i == nil {
		return 0
	}
	return i.round
}

// Trace is what instantiating by triggers came to.
type Trace struct {
	// Used reports that some quantifier depended on it.
	Used bool
	// Refused are the instances that a block kept out.
	Made, Refused []*Instance
	// Starved reports that the budget ran out.
	Starved bool
}

// application is a call of a fn or a balance atom that the query holds.
type application struct {
	expr   *props.Expr
	in     *scope
	args   []model.Value
	value  model.Value
	origin origin
}

func (a *application) source() *props.Expr {
	return props.Tidy(props.Substitute(a.expr, a.in.sources()))
}

func (q *Query) note(e *props.Expr, in *scope, args []model.Value, value model.Value) model.Value {
	if len(q.matching.Plan) == 0 || in.isGeneric() {
		return value
	}
	key := term.Key(append(model.Flatten(args), term.Literal(e.Step+"."+e.Name))...)
	if !q.noted[key] {
		q.noted[key] = true
		a := &application{e, in, args, value, q.origin}
		q.applications[e.Name] = append(q.applications[e.Name], a)
		if e.Type == props.Account || e.Type == props.Asset {
			q.results = append(q.results, a)
		}
	}
	return value
}
