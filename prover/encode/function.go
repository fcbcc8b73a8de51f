package encode

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/term"
)

const (
	functionPrefix = "fn "
	partSuffix     = " part"
)

// apply gives the value of a function, which unless it is defined only assumptions describe.
func (q *Query) apply(e *props.Expr, in *scope) Value {
	args := q.lowerAll(e.Args, in)
	if e.Fn.Body == nil {
		return q.note(e, in, args, unknownOf(functionPrefix+e.Fn.Name, e.Fn.Result, flatten(args)...))
	}
	var call *scope
	for i, parameter := range e.Fn.Binders {
		call = call.with(parameter, args[i], nil)
	}
	return q.lower(e.Fn.Body, call)
}

// unknownOf is any value of a type.
func unknownOf(name string, kind props.Type, args ...*term.Term) Value {
	switch kind {
	case props.Account:
		return Value{
			Name: term.UnknownText(name, lang.Accounts(), args...), Part: term.UnknownText(name+partSuffix, lang.Scopes(), args...),
		}
	case props.Asset:
		return Value{
			Name: term.UnknownText(name, lang.Assets(), args...), Part: term.UnknownText(name+partSuffix, lang.Colors(), args...),
		}
	case props.Bool:
		return Value{Num: term.Unknown(name, term.Bool, args...)}
	}
	return Value{Num: term.Unknown(name, term.Int, args...)}
}

// Table gives the values that a model has for a function: in each row the
// arguments, then the result.
func Table(model *term.Model, fn *props.Fn) [][]replay.Value {
	var rows [][]replay.Value
	for _, entry := range model.Entries {
		if entry.Name != functionPrefix+fn.Name {
			continue
		}
		var row []replay.Value
		args := entry.Args
		for _, kind := range fn.Params {
			if kind == props.Account || kind == props.Asset {
				row, args = append(row, replay.Value{Name: args[0].Text, Part: args[1].Text}), args[2:]
			} else {
				row, args = append(row, replay.Value{Num: args[0].Num}), args[1:]
			}
		}
		part, _ := model.Get(entry.Name+partSuffix, entry.Args...)
		rows = append(rows, append(row, replay.Value{Num: entry.Value.Num, Name: entry.Value.Text, Part: part.Text}))
	}
	return rows
}
