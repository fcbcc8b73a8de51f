package ground

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
)

// FunctionPrefix starts the name of the unknown that stands for a fn.
const FunctionPrefix = "fn "

// apply gives the value of a function, which unless it is defined only assumptions describe.
func (q *Query) apply(e *props.Expr, in *scope) model.Value {
	args := q.lowerAll(e.Args, in)
	if e.Fn.Body == nil {
		return q.note(e, in, args, model.UnknownOf(FunctionPrefix+e.Fn.Name, e.Fn.Result, model.Flatten(args)...))
	}
	var call *scope
	for i, parameter := range e.Fn.Binders {
		call = call.with(parameter, args[i], nil)
	}
	return q.lower(e.Fn.Body, call)
}
