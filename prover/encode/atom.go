package encode

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/term"
)

func (q *Query) builtin(e *props.Expr, in *scope) Value {
	before, runs := q.scene.window(e.Step)
	switch e.Name {
	case "true", "false":
		return Value{Num: term.Boolean(e.Name == "true")}
	case "success":
		return Value{Num: runs.Success()}
	case "fails":
		return Value{Num: fails(runs, e.Args)}
	case "in_chart":
		return Value{Num: q.inChart(runs)}
	case props.Differs:
		return Value{Num: Differ(runs[0], runs[1])}
	case props.Modelled:
		return Value{Num: e.Term.(*term.Term)}
	case "asset":
		return named(q.variable(e.Args[0]).Name)
	}
	args := q.lowerAll(e.Args, in)
	switch e.Name {
	case "distinct_accounts", "plain_ids":
		return args[0]
	case "if":
		return choose(args[0].Num, args[1], args[2])
	case "scoped":
		return Value{Name: args[0].Name, Part: args[1].Name}
	case "has_meta":
		present, _ := before.meta(args[0], args[1].Name)
		return Value{Num: present}
	case "has_tx_meta", "tx_meta":
		present, text := term.False, term.Empty
		for _, run := range runs {
			present, text = run.overwrite(run.txMeta, []*term.Term{args[0].Name}, present, text)
		}
		if e.Name == "tx_meta" {
			return Value{Name: text}
		}
		return Value{Num: present}
	case "before", "after", "delta", "sent", "received", "moved":
		return q.note(e, in, args, Value{Num: q.ledgerAtom(e, args)})
	}
	return Value{Num: calculate(e.Name, args)}
}

func fails(runs Ledger, kind []*props.Expr) *term.Term {
	if len(kind) == 0 {
		return term.Not(runs.Success())
	}
	ways := make([]*term.Term, len(runs))
	for i, run := range runs {
		ways[i] = run.failsWith(kind[0].Name)
	}
	return term.Or(ways...)
}

func (q *Query) ledgerAtom(e *props.Expr, args []Value) *term.Term {
	h := holding{args[0], args[len(args)-1]}
	change := term.Zero
	before, _ := q.scene.window(e.Step)
	if slices.ContainsFunc(args, q.isStranger) {
		before = before.start()
	} else if e.Name != "before" || e.Step != "" {
		if q.observed = append(q.observed, h); e.Name != "before" {
			change = q.total(e, exactly(h), args[1].equals)
		}
	}
	if e.Name == "before" || e.Name == "after" {
		return term.Add(before.balance(h), change)
	}
	return change
}

// total is the part of a ledger atom that postings make up. Only moved uses to.
func (q *Query) total(e *props.Expr, s selection, to accountSet) *term.Term {
	_, runs := q.scene.window(e.Step)
	return runs.total(func(run *Run) *term.Term {
		switch e.Name {
		case "sent":
			return run.totalSent(s)
		case "received":
			return run.totalReceived(s)
		case "moved":
			return run.moved(s, to)
		}
		return run.delta(s)
	})
}

func calculate(name string, args []Value) *term.Term {
	result := args[0].Num
	switch name {
	case "floor":
		return term.Floor(result)
	case "ceil":
		return term.Ceil(result)
	case "portion":
		return term.Quo(result, args[1].Num)
	case "distinct":
		var differ []*term.Term
		for i, a := range args {
			for _, b := range args[:i] {
				if equal := same(a, b); equal != term.False {
					differ = append(differ, term.Not(equal))
				}
			}
		}
		return term.And(differ...)
	}
	extreme := term.Max
	if name == "min" {
		extreme = term.Min
	}
	for _, arg := range args[1:] {
		result = extreme(result, arg.Num)
	}
	return result
}
