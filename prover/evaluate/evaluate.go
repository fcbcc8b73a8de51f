package evaluate

import (
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
)

// Value is a formula's value, unless it is Open: that is when it turns on a
// function's value that the input does not give, or on all the integers.
type Value struct {
	replay.Value
	Open bool
}

var open = Value{Open: true}

func number(n num.Num) Value { return Value{Value: replay.Value{Num: n}} }

func text(name, part string) Value { return Value{Value: replay.Value{Name: name, Part: part}} }

func truth(holds bool) Value {
	if holds {
		return number(num.Int(1))
	}
	return Value{}
}

// Is reports whether a formula surely has a truth value.
func (v Value) Is(holds bool) bool { return !v.Open && v.Num.Is(1) == holds }

func (v Value) not() Value {
	if v.Open {
		return v
	}
	return truth(v.Is(false))
}

// Evaluator evaluates formulas in one world. It is not safe for concurrent use.
type Evaluator struct {
	*World
	// Named are the accounts and assets that the ledger holds, besides those of the input.
	Named []*props.Expr

	bound   []binding
	tuples  int
	lets    map[*props.Let]Value
	domains *domains
	// read hears of each atom that is about the runs, and of each variable.
	read func(Atom)
	// applied hears of each value of a function.
	applied func(fn *props.Fn, args []Value, value Value)
}

type binding struct {
	binder *props.Binder
	value  Value
}

// Evaluate gives the value of a checked expression.
func (ev *Evaluator) Evaluate(e *props.Expr) Value {
	//exhaustive:enforce
	switch e.Kind {
	case props.Number:
		return number(num.FromRat(e.Value))
	case props.Text, props.AssetName:
		return text(e.Name, "")
	case props.Variable:
		if e.Type == props.Int {
			return number(ev.variable(e).Num)
		}
		return Value{Value: ev.variable(e)}
	case props.AccountName:
		parts := make([]string, len(e.Args))
		for i, part := range e.Args {
			parts[i] = ev.segment(part)
		}
		return text(strings.Join(parts, ":"), "")
	case props.Amount:
		return ev.Evaluate(e.Args[1])
	case props.Operator, props.Binding, props.Builtin:
		return ev.operate(e)
	case props.Alias:
		return ev.alias(e)
	case props.Bound:
		for i := len(ev.bound) - 1; ; i-- {
			if ev.bound[i].binder == e.Binder {
				return ev.bound[i].value
			}
		}
	case props.Apply:
		return ev.apply(e)
	case props.Bad, props.Pattern, props.Wildcard, props.Word:
	}
	panic("no value for " + e.String())
}

func (ev *Evaluator) variable(e *props.Expr) replay.Value {
	if e = e.Unalias(); ev.read != nil {
		ev.read(Atom{Variable: e})
	}
	if e.Step != "" {
		return ev.Variables[e.Step+"."+e.Name]
	}
	return ev.Variables[e.Name]
}

func (ev *Evaluator) segment(part *props.Expr) string {
	if part.Type == props.Int {
		return ev.Evaluate(part).Num.String()
	}
	return ev.Evaluate(part).Name
}

func (ev *Evaluator) alias(e *props.Expr) Value {
	value, done := ev.lets[e.Let]
	if !done {
		value = ev.Evaluate(e.Args[0])
		if ev.lets == nil {
			ev.lets = map[*props.Let]Value{}
		}
		ev.lets[e.Let] = value
	}
	return value
}

func (ev *Evaluator) evaluateAll(exprs []*props.Expr) (values []Value, settled bool) {
	values = make([]Value, len(exprs))
	for i, e := range exprs {
		values[i] = ev.Evaluate(e)
		if values[i].Open {
			return nil, false
		}
	}
	return values, true
}

func (ev *Evaluator) apply(e *props.Expr) Value {
	defined := ev.Functions[e.Fn.Name]
	if defined == nil {
		return open
	}
	args, settled := ev.evaluateAll(e.Args)
	if !settled {
		return open
	}
	outer := len(ev.bound)
	for i, parameter := range defined.Binders {
		ev.bound = append(ev.bound, binding{parameter, args[i]})
	}
	value := ev.Evaluate(defined.Body)
	ev.bound = ev.bound[:outer]
	if ev.applied != nil && !value.Open {
		ev.applied(e.Fn, args, value)
	}
	return value
}

// either is `or` where decisive is true, and `and` where it is false.
func (ev *Evaluator) either(left Value, rest *props.Expr, decisive bool) Value {
	if left.Is(decisive) {
		return left
	}
	if right := ev.Evaluate(rest); right.Is(decisive) || !left.Open {
		return right
	}
	return open
}

func (w *World) equal(a, b Value, left, right *props.Expr) bool {
	if left.Type == props.String || right.Type == props.String {
		return w.Text(a.Value, left.Type) == w.Text(b.Value, right.Type)
	}
	return a.Name == b.Name && a.Part == b.Part && a.Num.Cmp(b.Num) == 0
}
