package evaluate

import (
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
)

// solve looks for integers that decide a quantifier: a counterexample of a
// forall, or a witness of an exists.
func (ev *Evaluator) solve(quantifier *props.Expr, integers []*props.Binder) (values []num.Num, certain bool) {
	if ev.Solve == nil {
		return nil, false
	}
	r := reducer{Evaluator: ev, pending: slices.Clone(integers), defined: map[string]*props.Fn{}}
	formula := r.reduce(quantifier.Args[0])
	if r.stuck {
		return nil, false
	}
	if quantifier.Op == props.Forall {
		formula = props.Not.Of(formula)
	}
	return ev.Solve(integers, formula)
}

// reducer replaces all that does not depend on some pending variables by its
// value, which leaves arithmetic over defined functions.
type reducer struct {
	*Evaluator
	pending []*props.Binder
	defined map[string]*props.Fn
	stuck   bool
}

func (r *reducer) reduce(formula *props.Expr) *props.Expr {
	return props.Rewrite(formula, func(e *props.Expr) *props.Expr {
		switch {
		case e.Kind == props.Text || e.Kind == props.Number || e.Kind == props.Bound && slices.Contains(r.pending, e.Binder):
			return e
		case e.Kind == props.Pattern:
			return nil
		case !props.Mentions(e, r.pending...):
			value := r.Evaluate(e)
			r.stuck = r.stuck || value.Open
			return Literal(value.Value, e.Type)
		case e.Kind == props.Apply:
			call := *e
			call.Fn, call.Args = r.define(e.Fn), nil
			for _, arg := range e.Args {
				call.Args = append(call.Args, r.reduce(arg))
			}
			return &call
		case e.Kind == props.Binding && !slices.ContainsFunc(e.Binders, func(b *props.Binder) bool { return b.Type != props.Int }):
			r.pending = append(r.pending, e.Binders...)
			return e.Op.Over(e.Binders, r.reduce(e.Args[0]))
		case e.Kind == props.Binding || e.Kind == props.Builtin && !slices.Contains(pure, e.Op):
			r.stuck = true
			return e
		}
		return nil
	})
}

// pure are the built-ins that do not look at the ledger or the run.
var pure = []props.Op{props.If, props.Min, props.Max, props.Floor, props.Ceil, props.Ratio, props.Distinct, props.Scoped}

func (r *reducer) define(fn *props.Fn) *props.Fn {
	if r.defined[fn.Name] == nil {
		if r.Functions[fn.Name] == nil {
			r.stuck = true
			return fn
		}
		reduced := *r.Functions[fn.Name]
		r.pending = append(r.pending, reduced.Binders...)
		reduced.Body = r.reduce(reduced.Body)
		r.defined[fn.Name] = &reduced
	}
	return r.defined[fn.Name]
}

// Literal is the checked expression for a value.
func Literal(v replay.Value, kind props.Type) *props.Expr {
	switch kind {
	case props.Bool:
		return props.Op(strconv.FormatBool(v.Num.Is(1))).Of()
	case props.Int:
		return props.Integer(v.Num.BigInt())
	case props.Portion:
		return props.Ratio.Of(props.Integer(v.Num.BigInt()), props.Integer(v.Num.Denominator().BigInt()))
	case props.Account:
		return props.Scoped.Of(props.AccountNamed(v.Name), props.Quoted(v.Part))
	case props.Asset:
		return props.Colored.Of(props.AssetNamed(v.Name), props.Quoted(v.Part))
	}
	return props.Quoted(v.Name)
}
