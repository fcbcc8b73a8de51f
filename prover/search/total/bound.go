package total

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/numprove/numprove/props"
)

// bound is an assumption read as "where guard holds, the function is operator limit".
type bound struct {
	guard    *props.Expr
	operator props.Op
	limit    *props.Expr
}

func (b bound) impose(value *props.Expr) *props.Expr {
	one, limit := props.Whole(1), b.limit
	switch b.operator {
	case props.Less:
		limit = props.Minus.Of(limit, one)
	case props.Greater:
		limit = props.Plus.Of(limit, one)
	}
	switch b.operator {
	case props.Less, props.AtMost:
		return props.Min.Of(value, props.If.Of(b.guard, limit, props.Integer(unreachable)))
	case props.Greater, props.AtLeast:
		return props.Max.Of(value, props.If.Of(b.guard, limit, props.Negate.Of(props.Integer(unreachable))))
	}
	return props.If.Of(b.guard, limit, value)
}

// unreachable stands for no limit, so that a bound mentions the value only once.
var unreachable = new(big.Int).Lsh(big.NewInt(1), 256)

// boundsOn reads what the assumptions say of a function in terms of its
// parameters and of the earlier functions.
func boundsOn(fn *props.Fn, parameters []*props.Binder, assumptions []*props.Expr, earlier map[string]*props.Fn) (bounds []bound) {
	add := func(guard, call *props.Expr, operator props.Op, limit *props.Expr) {
		call = call.Unalias()
		if call.Kind != props.Apply || call.Fn.Name != fn.Name {
			return
		}
		renamed := map[*props.Binder]*props.Expr{}
		for i, arg := range call.Args {
			if arg.Kind == props.Bound && renamed[arg.Binder] == nil {
				renamed[arg.Binder] = parameters[i].Use()
			} else {
				guard = props.And.Of(guard, props.Equal.Of(parameters[i].Use(), arg))
			}
		}
		if limit.Type == props.Portion {
			limit = map[bool]props.Op{true: props.Floor, false: props.Ceil}[operator == props.Less || operator == props.AtMost].Of(limit)
		}
		b := bound{props.Substitute(guard, renamed), operator, props.Substitute(limit, renamed)}
		whole := props.And.Of(b.guard, b.limit)
		if !slices.ContainsFunc(props.Free(whole), func(free *props.Binder) bool { return !slices.Contains(parameters, free) }) &&
			!props.Contains(whole, func(e *props.Expr) bool { return e.Kind == props.Apply && earlier[e.Fn.Name] == nil }) {
			bounds = append(bounds, b)
		}
	}
	var read func(guard, claim *props.Expr)
	read = func(guard, claim *props.Expr) {
		for _, e := range props.Conjuncts(claim) {
			switch {
			case e.Op == props.Forall:
				inner := guard
				for _, binder := range e.Binders {
					if binder.Pattern != nil {
						inner = props.And.Of(inner, props.In.Of(binder.Use(), binder.Pattern))
					}
				}
				read(inner, e.Args[0])
			case e.Kind == props.Apply:
				add(guard, e, props.Equal, props.True.Of())
			case e.Op == props.Not:
				add(guard, e.Args[0], props.Equal, props.False.Of())
			case e.Op == props.Implies:
				read(props.And.Of(guard, e.Args[0]), e.Args[1])
			case e.Op == props.Iff || e.Op.Mirrored() != "":
				add(guard, e.Args[0], e.Op, e.Args[1])
				add(guard, e.Args[1], cmp.Or(e.Op.Mirrored(), e.Op), e.Args[0])
			}
		}
	}
	for _, assumption := range assumptions {
		read(props.True.Of(), assumption)
	}
	return bounds
}
