package evaluate

import (
	"regexp"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
)

func (v Value) account() replay.Account { return replay.Account{Name: v.Name, Scope: v.Part} }

func (v Value) asset() replay.Asset { return replay.Asset{Name: v.Name, Color: v.Part} }

// operate evaluates what can have a value although an argument is open, and otherwise the arguments first.
func (ev *Evaluator) operate(e *props.Expr) Value {
	switch e.Op {
	case props.Or, props.And:
		return ev.either(ev.Evaluate(e.Args[0]), e.Args[1], e.Op == props.Or)
	case props.Implies:
		return ev.either(ev.Evaluate(e.Args[0]).not(), e.Args[1], true)
	case props.Forall, props.Exists, props.Sum:
		return ev.bind(e)
	case props.If:
		condition := ev.Evaluate(e.Args[0])
		if condition.Open {
			return open
		} else if condition.Is(true) {
			return ev.Evaluate(e.Args[1])
		}
		return ev.Evaluate(e.Args[2])
	}
	var few [3]Value
	args := few[:0]
	for _, arg := range e.Args {
		if arg.Kind != props.Pattern {
			args = append(args, ev.Evaluate(arg))
		}
	}
	if slices.ContainsFunc(args, func(arg Value) bool { return arg.Open }) {
		return open
	}
	return ev.compute(e, args)
}

func (ev *Evaluator) compute(e *props.Expr, args []Value) Value {
	first, end := ev.window(e.Step)
	outcomes, a, b := ev.Outcomes[first:end], &args[:2][0], &args[:2][1]
	if ev.read != nil {
		ev.tell(e.Op, args, first, end)
	}
	//exhaustive:enforce
	switch e.Op {
	case props.Not:
		return a.not()
	case props.Iff, props.Equal, props.Unequal:
		return truth(ev.equal(*a, *b, e.Args[0], e.Args[1]) != (e.Op == props.Unequal))
	case props.Less, props.AtLeast:
		return truth(a.Num.Cmp(b.Num) < 0 == (e.Op == props.Less))
	case props.Greater, props.AtMost:
		return truth(a.Num.Cmp(b.Num) > 0 == (e.Op == props.Greater))
	case props.In:
		return truth(ev.fits(a.Name, e.Args[1]))
	case props.Matches:
		return truth(matches(ev.Text(a.Value, e.Args[0].Type), b.Name))
	case props.Plus:
		return number(a.Num.Add(b.Num))
	case props.Minus:
		return number(a.Num.Sub(b.Num))
	case props.Negate:
		return number(a.Num.Neg())
	case props.Times:
		return number(a.Num.Mul(b.Num))
	case props.Quotient:
		return number(a.Num.Div(b.Num))
	case props.Remainder:
		return number(a.Num.Sub(a.Num.Div(b.Num).Mul(b.Num)))
	case props.Ratio:
		return number(a.Num.Quo(b.Num))
	case props.Floor:
		return number(a.Num.Floor())
	case props.Ceil:
		return number(a.Num.Neg().Floor().Neg())
	case props.Min:
		return slices.MinFunc(args, bySize)
	case props.Max:
		return slices.MaxFunc(args, bySize)
	case props.Distinct:
		return truth(ev.distinct(args, e.Args))
	case props.Scoped, props.Colored:
		return text(a.Name, b.Name)
	case props.AssetOf:
		return text(ev.variable(e.Args[0]).Name, ev.variable(e.Args[0]).Part)
	case props.DistinctAccounts, props.PlainIDs:
		return *a
	case props.True, props.False:
		return truth(e.Op == props.True)
	case props.Success, props.Fails:
		failed := slices.ContainsFunc(outcomes, func(o replay.Outcome) bool {
			return o.Failure != nil && (len(args) == 0 || o.Failure.Kind == a.Name)
		})
		return truth(failed == (e.Op == props.Fails))
	case props.InChart:
		return truth(!slices.ContainsFunc(outcomes, func(o replay.Outcome) bool {
			return o.Failure != nil && o.Failure.OffChart ||
				slices.ContainsFunc(o.Postings, func(p replay.Posting) bool { return !ev.InChart(p.Source) || !ev.InChart(p.Destination) })
		}))
	case props.Differs:
		return truth(replay.Difference(outcomes[0], outcomes[1]) != "")
	case props.Modelled:
		return truth(ev.Modelled(e, ev.Input))
	case props.HasMeta, props.Meta, props.MetaAfter:
		state := ev.Input
		if e.Step != "" {
			state = ev.Steps[first].Input
		}
		for i := 0; e.Op == props.MetaAfter && i < len(outcomes); i++ {
			state = state.After(outcomes[i])
		}
		value, present := state.Meta(a.account(), b.Name)
		if e.Op == props.HasMeta {
			return truth(present)
		}
		return text(value, "")
	case props.HasTxMeta:
		_, present := txMeta(outcomes, a.Name)
		return truth(present)
	case props.TxMeta:
		value, _ := txMeta(outcomes, a.Name)
		return text(value, "")
	case props.Before, props.After, props.Delta, props.Sent, props.Received, props.Moved:
		return number(ev.ledgerAtom(e.Op, args, first, end))
	case props.Or, props.And, props.Implies, props.Forall, props.Exists, props.Sum, props.If:
	}
	panic("no meaning for " + e.Op)
}

func bySize(a, b Value) int { return a.Num.Cmp(b.Num) }

func txMeta(outcomes []replay.Outcome, key string) (string, bool) {
	for _, outcome := range slices.Backward(outcomes) {
		if value, present := outcome.TxMeta[key]; present {
			return value, true
		}
	}
	return "", false
}

func (ev *Evaluator) ledgerAtom(op props.Op, args []Value, first, end int) num.Num {
	h := replay.Holding{Account: args[0].account(), Asset: args[len(args)-1].asset()}
	switch before, after := ev.Change(h, first, end); op {
	case props.Before:
		return before
	case props.After:
		return after
	case props.Delta:
		return after.Sub(before)
	case props.Sent:
		return ev.flow(h, first, end).sent
	case props.Received:
		return ev.flow(h, first, end).received
	}
	var total num.Num
	for _, outcome := range ev.Outcomes[first:end] {
		for _, posting := range outcome.Postings {
			if from, to := replay.Ends(posting); from == h && to.Account == args[1].account() {
				total = total.Add(num.FromInt(posting.Amount))
			}
		}
	}
	return total
}

func (w *World) distinct(values []Value, written []*props.Expr) bool {
	seen := make(map[[3]string]bool, len(values))
	for i, value := range values {
		seen[[3]string{value.Name, value.Part, value.Num.String()}] = true
		for j := 0; written[i].Type == props.String && j < len(values); j++ {
			if j != i && w.equal(value, values[j], written[i], written[j]) {
				return false
			}
		}
	}
	return len(seen) == len(values)
}

var compiled, _ = lru.New[string, *regexp.Regexp](256)

// matches takes a regex that the checker has accepted.
func matches(text, regex string) bool {
	whole, known := compiled.Get(regex)
	if !known {
		whole = regexp.MustCompile(regex)
		whole.Longest()
		compiled.Add(regex, whole)
	}
	found := whole.FindStringIndex(text)
	return found != nil && found[0] == 0 && found[1] == len(text)
}

func (ev *Evaluator) fits(name string, pattern *props.Expr) bool {
	rest := name
	for i, part := range pattern.Args {
		if i > 0 && !strings.HasPrefix(rest, ":") {
			return false
		}
		rest = rest[min(i, 1):]
		var found bool
		taken := rest
		switch {
		case part.Kind == props.Text:
			rest, found = strings.CutPrefix(rest, part.Name)
		case part.Kind != props.Wildcard:
			rest, found = strings.CutPrefix(rest, ev.segment(part))
		case part.Name == "*":
			taken, _, _ = strings.Cut(rest, ":")
			fallthrough
		default:
			rest, found = rest[len(taken):], lang.Accounts().Has(taken)
		}
		if !found {
			return false
		}
	}
	return rest == ""
}
