// Package total guesses whole functions from the few values that a solver's
// model gives them. A guess means nothing until the assumptions are checked on it.
package total

import (
	"iter"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
)

// Table is a function's known values: in each row the arguments, then the result.
type Table = [][]replay.Value

// filler gives a function's value where the table and the assumptions leave it free.
type filler func(fn *props.Fn, table Table) *props.Expr

// Guesses gives definitions of all the functions that agree with their tables.
func Guesses(fns []*props.Fn, tables map[string]Table, assumptions []*props.Expr) iter.Seq[map[string]*props.Fn] {
	orders := [][]*props.Fn{fns}
	if len(fns) > 1 {
		reversed := slices.Clone(fns)
		slices.Reverse(reversed)
		orders = append(orders, reversed)
	}
	return func(yield func(map[string]*props.Fn) bool) {
		fillers := []filler{nothing, steps}
		for _, slope := range slopes(assumptions) {
			fillers = append(fillers, following(slope))
		}
		for _, fill := range fillers {
			for _, order := range orders {
				definitions := map[string]*props.Fn{}
				for _, fn := range order {
					definitions[fn.Name] = define(fn, tables[fn.Name], fill, assumptions, definitions)
				}
				if !yield(definitions) {
					return
				}
			}
		}
	}
}

// slopes are 1 and the first few constants, of which a recurrence's step is likely one.
func slopes(assumptions []*props.Expr) []num.Num {
	const most = 4
	found := []num.Num{num.Int(1)}
	for _, assumption := range assumptions {
		props.Walk(assumption, func(e *props.Expr) bool {
			if e.Kind == props.Number && e.Type == props.Int && e.Value.Sign() > 0 && len(found) < most &&
				!slices.ContainsFunc(found, func(n num.Num) bool { return n.Cmp(num.FromRat(e.Value)) == 0 }) {
				found = append(found, num.FromRat(e.Value))
			}
			return true
		})
	}
	return found
}

// Group is functions that assumptions tie together, with those assumptions.
type Group struct {
	Fns         []*props.Fn
	Assumptions []*props.Expr
}

// Groups splits functions into those that can be guessed apart.
func Groups(fns []*props.Fn, assumptions []*props.Expr) []Group {
	groups := make([]Group, len(fns))
	for i, fn := range fns {
		groups[i].Fns = []*props.Fn{fn}
	}
	for _, assumption := range props.Conjuncts(assumptions...) {
		merged := Group{Assumptions: []*props.Expr{assumption}}
		groups = slices.DeleteFunc(groups, func(g Group) bool {
			tied := props.Contains(assumption, func(e *props.Expr) bool {
				return e.Kind == props.Apply && slices.ContainsFunc(g.Fns, func(fn *props.Fn) bool { return fn.Name == e.Fn.Name })
			})
			if tied {
				merged = Group{append(merged.Fns, g.Fns...), append(merged.Assumptions, g.Assumptions...)}
			}
			return tied
		})
		if len(merged.Fns) > 0 {
			groups = append(groups, merged)
		}
	}
	return groups
}

// define may use only the functions that are defined already, so nothing recurses.
func define(fn *props.Fn, table Table, fill filler, assumptions []*props.Expr, earlier map[string]*props.Fn) *props.Fn {
	defined := *fn
	for _, kind := range fn.Params {
		defined.Binders = append(defined.Binders, &props.Binder{Name: "_", Type: kind})
	}
	body := fill(&defined, table)
	for _, each := range boundsOn(fn, defined.Binders, assumptions, earlier) {
		body = each.impose(body)
	}
	for _, row := range table {
		body = props.If.Of(at(&defined, row, -1), result(fn, row), body)
	}
	defined.Body = body
	return &defined
}

func result(fn *props.Fn, row []replay.Value) *props.Expr {
	return evaluate.Literal(row[len(row)-1], fn.Result)
}

// at says that the arguments are a row's, or for the parameter from at least its.
func at(fn *props.Fn, row []replay.Value, from int) *props.Expr {
	condition := props.True.Of()
	for i, parameter := range fn.Binders {
		operator := props.Equal
		if i == from {
			operator = props.AtLeast
		}
		condition = props.And.Of(condition, operator.Of(parameter.Use(), evaluate.Literal(row[i], parameter.Type)))
	}
	return condition
}

// nothing is 0, false, or an argument of the result's type.
func nothing(fn *props.Fn, _ Table) *props.Expr {
	switch same := slices.Index(fn.Params, fn.Result); {
	case fn.Result == props.Int || fn.Result == props.Bool:
		return evaluate.Literal(replay.Value{}, fn.Result)
	case same >= 0:
		return fn.Binders[same].Use()
	case fn.Result == props.Account:
		return evaluate.Literal(replay.Value{Name: "world"}, fn.Result)
	}
	return evaluate.Literal(replay.Value{Name: "USD/2"}, fn.Result)
}

// steps keeps each known value until the next, which suits a schedule that never falls.
func steps(fn *props.Fn, table Table) *props.Expr {
	along := slices.Index(fn.Params, props.Int)
	if len(table) == 0 {
		return nothing(fn, table)
	}
	if along < 0 {
		return result(fn, table[0])
	}
	table = slices.SortedFunc(slices.Values(table), func(a, b []replay.Value) int { return a[along].Num.Cmp(b[along].Num) })
	body := result(fn, table[0])
	for _, row := range table {
		body = props.If.Of(at(fn, row, along), result(fn, row), body)
	}
	return body
}

// following rises with its argument from each known value, or, giving accounts,
// never gives its own argument.
func following(slope num.Num) filler {
	return func(fn *props.Fn, table Table) *props.Expr {
		along := slices.Index(fn.Params, fn.Result)
		switch {
		case fn.Result == props.Bool:
			return props.True.Of()
		case along < 0 || fn.Result == props.Asset:
			return steps(fn, table)
		case fn.Result == props.Account && len(table) > 0:
			row := table[0]
			return props.If.Of(props.Equal.Of(fn.Binders[along].Use(), result(fn, row)), evaluate.Literal(row[along], fn.Result), result(fn, row))
		case fn.Result == props.Account:
			return nothing(fn, table)
		}
		rise := props.Times.Of(props.Integer(slope.BigInt()), fn.Binders[along].Use())
		if len(table) == 0 {
			return props.Plus.Of(rise, props.Integer(slope.BigInt()))
		}
		offsets := make(Table, len(table))
		for i, row := range table {
			offsets[i] = slices.Clone(row)
			offsets[i][len(row)-1].Num = row[len(row)-1].Num.Sub(slope.Mul(row[along].Num))
		}
		return props.Plus.Of(rise, steps(fn, offsets))
	}
}
