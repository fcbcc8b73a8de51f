package ground

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
)

// operate translates an operator, a binding or a builtin.
func (q *Query) operate(e *props.Expr, in *scope) model.Value {
	before, runs := q.execution.window(e.Step)
	arg := func(i int) model.Value { return q.lower(e.Args[i], in) }
	var result *term.Term
	//exhaustive:enforce
	switch e.Op {
	case props.Iff, props.Equal:
		result = q.same(arg(0), arg(1), e.Args[0], e.Args[1])
	case props.Unequal:
		result = term.Not(q.same(arg(0), arg(1), e.Args[0], e.Args[1]))
	case props.Implies, props.Or, props.And, props.Less, props.AtMost, props.Greater, props.AtLeast,
		props.Plus, props.Minus, props.Times, props.Quotient, props.Remainder, props.Ratio, props.Min, props.Max:
		result = arg(0).Num
		for i := 1; i < len(e.Args); i++ {
			result = binary[e.Op](result, arg(i).Num)
		}
	case props.Not:
		result = term.Not(arg(0).Num)
	case props.Negate:
		result = term.Neg(arg(0).Num)
	case props.Floor:
		result = term.Floor(arg(0).Num)
	case props.Ceil:
		result = term.Ceil(arg(0).Num)
	case props.In:
		result = q.fits(arg(0), e.Args[1], in)
	case props.Matches:
		result = q.matches(q.execution.text(arg(0), e.Args[0].Type), e.Args[1].Unalias().Name)
	case props.Distinct:
		result = q.distinct(q.lowerAll(e.Args, in), e.Args)
	case props.Forall, props.Exists:
		result = q.quantify(e, in)
	case props.Sum:
		result = q.sum(e.Binders, e.Args[0], in)
	case props.True, props.False:
		result = term.Boolean(e.Op == props.True)
	case props.Success:
		result = runs.Success()
	case props.Fails:
		result = fails(runs, e.Args)
	case props.InChart:
		result = q.inChart(runs)
	case props.Differs:
		result = model.Differ(runs[0], runs[1])
	case props.Modelled:
		result = e.Term.(*term.Term)
	case props.HasMeta:
		result, _ = before.Meta(arg(0), arg(1).Name)
	case props.Meta, props.MetaAfter:
		if e.Op == props.MetaAfter {
			before, q.metaAfter = slices.Concat(before, runs), true
		}
		present, text := before.Meta(arg(0), arg(1).Name)
		return model.Value{Name: term.If(present, text, term.Empty)}
	case props.HasTxMeta:
		result, _ = runs.TxMeta(arg(0).Name)
	case props.TxMeta:
		_, text := runs.TxMeta(arg(0).Name)
		return model.Value{Name: text}
	case props.AssetOf:
		return q.variable(e.Args[0]).Asset()
	case props.Scoped, props.Colored:
		return model.Value{Name: arg(0).Name, Part: arg(1).Name}
	case props.DistinctAccounts, props.PlainIDs:
		return arg(0)
	case props.If:
		return model.Choose(arg(0).Num, arg(1), arg(2))
	case props.Before, props.After, props.Delta, props.Sent, props.Received, props.Moved:
		args := q.lowerAll(e.Args, in)
		return q.note(e, in, args, model.Value{Num: q.ledgerAtom(e, args)})
	default:
		panic("no meaning for " + e.Op)
	}
	return model.Value{Num: result}
}

var binary = map[props.Op]func(a, b *term.Term) *term.Term{
	props.Implies: term.Implies, props.Less: term.Lt, props.AtMost: term.Le,
	props.Minus: term.Sub, props.Times: term.Mul, props.Ratio: term.Quo, props.Min: term.Min, props.Max: term.Max,
	props.Or:        func(a, b *term.Term) *term.Term { return term.Or(a, b) },
	props.And:       func(a, b *term.Term) *term.Term { return term.And(a, b) },
	props.Greater:   func(a, b *term.Term) *term.Term { return term.Lt(b, a) },
	props.AtLeast:   func(a, b *term.Term) *term.Term { return term.Le(b, a) },
	props.Plus:      func(a, b *term.Term) *term.Term { return term.Add(a, b) },
	props.Quotient:  func(a, b *term.Term) *term.Term { return term.Floor(term.Quo(a, b)) },
	props.Remainder: func(a, b *term.Term) *term.Term { return term.Sub(a, term.Mul(b, term.Floor(term.Quo(a, b)))) },
}

func (q *Query) distinct(values []model.Value, written []*props.Expr) *term.Term {
	var differ []*term.Term
	for i, a := range values {
		for j, b := range values[:i] {
			if equal := q.same(a, b, written[i], written[j]); equal != term.False {
				differ = append(differ, term.Not(equal))
			}
		}
	}
	return term.And(differ...)
}

func fails(runs model.Ledger, kind []*props.Expr) *term.Term {
	if len(kind) == 0 {
		return term.Not(runs.Success())
	}
	ways := make([]*term.Term, len(runs))
	for i, run := range runs {
		ways[i] = run.FailsWith(kind[0].Name)
	}
	return term.Or(ways...)
}

func (q *Query) ledgerAtom(e *props.Expr, args []model.Value) *term.Term {
	h := model.Holding{Account: args[0], Asset: args[len(args)-1]}
	change := term.Zero
	before, _ := q.execution.window(e.Step)
	if slices.ContainsFunc(args, q.isStranger) {
		before = before.Initial()
	} else if e.Op != props.Before || e.Step != "" {
		if !q.seen[h.Key()] {
			q.Observed, q.seen[h.Key()] = append(q.Observed, h), true
		}
		if e.Op != props.Before {
			change = q.total(e, model.Exactly(h), args[1].Equals)
		}
	}
	if e.Op == props.Before || e.Op == props.After {
		return term.Add(before.Balance(h), change)
	}
	return change
}

// total is the part of a ledger atom that postings make up. Only moved uses to.
func (q *Query) total(e *props.Expr, s model.Selection, to model.AccountSet) *term.Term {
	_, runs := q.execution.window(e.Step)
	return runs.Total(func(run *model.Run) *term.Term {
		switch e.Op {
		case props.Sent:
			return run.TotalSent(s)
		case props.Received:
			return run.TotalReceived(s)
		case props.Moved:
			return run.TotalMoved(s, to)
		}
		return run.Delta(s)
	})
}

const complexChart = "the chart of accounts is too complex to reason about"

// inChart is true when every posting of some runs is between accounts of the chart, and the ledger refuses none for that.
func (q *Query) inChart(runs model.Ledger) *term.Term {
	fits := func(name *term.Term) *term.Term {
		if names := q.execution.Chart.Names(); names != nil {
			return term.Matches(name, names)
		}
		q.doubt = complexChart
		return term.Unknown("in chart", term.Bool, name)
	}
	var claims []*term.Term
	for _, run := range runs {
		for _, party := range run.Parties() {
			claims = append(claims, term.Implies(term.And(run.Success, party.When), fits(party.Account.Name)))
		}
		claims = append(claims, term.Not(run.OffChart))
	}
	return term.And(claims...)
}
