package total

import (
	"math/big"
	"slices"

	"github.com/numprove/numprove/props"
)

// bound is an assumption read as "where guard holds, the function is operator limit".
type bound struct {
	guard    *props.Expr
	operator string
	limit    *props.Expr
}

func (b bound) impose(value *props.Expr) *props.Expr {
	one, limit := props.Integer(big.NewInt(1)), b.limit
	switch b.operator {
	case "<":
		limit = props.Operate("-", limit, one)
	case ">":
		limit = props.Operate("+", limit, one)
	}
	switch b.operator {
	case "<", "<=":
		return props.Call("min", props.Int, value, choose(b.guard, limit, props.Integer(unreachable)))
	case ">", ">=":
		return props.Call("max", props.Int, value, choose(b.guard, limit, props.Operate("-", props.Integer(unreachable))))
	}
	return choose(b.guard, limit, value)
}

// unreachable stands for no limit, so that a bound mentions the value only once.
var unreachable = new(big.Int).Lsh(big.NewInt(1), 256)

var mirrored = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "<=>": "<=>"}

// boundsOn reads what the assumptions say of a function in terms of its
// parameters and of the earlier functions.
func boundsOn(fn *props.Fn, parameters []*props.Binder, assumptions []*props.Expr, earlier map[string]*props.Fn) []bound {
	var bounds []bound
	add := func(guard, call *props.Expr, operator string, limit *props.Expr) {
		if call = call.Unalias(); call.Kind != props.Apply || call.Fn.Name != fn.Name {
			return
		}
		renamed := map[*props.Binder]*props.Expr{}
		for i, arg := range call.Args {
			if arg.Kind == props.Bound && renamed[arg.Binder] == nil {
				renamed[arg.Binder] = parameters[i].Use()
			} else {
				guard = props.Operate("and", guard, props.Operate("==", parameters[i].Use(), arg))
			}
		}
		if limit.Type == props.Portion {
			limit = props.Call(map[bool]string{true: "floor", false: "ceil"}[operator[0] == '<'], props.Int, limit)
		}
		b := bound{props.Substitute(guard, renamed), operator, props.Substitute(limit, renamed)}
		whole := props.Operate("and", b.guard, b.limit)
		if !slices.ContainsFunc(props.Free(whole), func(free *props.Binder) bool { return !slices.Contains(parameters, free) }) &&
			!props.Contains(whole, func(e *props.Expr) bool { return e.Kind == props.Apply && earlier[e.Fn.Name] == nil }) {
			bounds = append(bounds, b)
		}
	}
	var read func(guard, claim *props.Expr)
	read = func(guard, claim *props.Expr) {
		for _, e := range props.Conjuncts(claim) {
			switch {
			case e.Kind == props.Binding && e.Name == "forall":
				inner := guard
				for _, binder := range e.Binders {
					if binder.Pattern != nil {
						inner = props.Operate("and", inner, props.Operate("in", binder.Use(), binder.Pattern))
					}
				}
				read(inner, e.Args[0])
			case e.Kind == props.Apply:
				add(guard, e, "==", props.Call("true", props.Bool))
			case e.Kind != props.Operator:
			case e.Name == "not":
				add(guard, e.Args[0], "==", props.Call("false", props.Bool))
			case e.Name == "=>":
				read(props.Operate("and", guard, e.Args[0]), e.Args[1])
			case mirrored[e.Name] != "":
				add(guard, e.Args[0], e.Name, e.Args[1])
				add(guard, e.Args[1], mirrored[e.Name], e.Args[0])
			}
		}
	}
	for _, assumption := range assumptions {
		read(props.Call("true", props.Bool), assumption)
	}
	return bounds
}
