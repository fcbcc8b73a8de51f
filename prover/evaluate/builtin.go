package evaluate

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/replay"
)

func (v Value) account() replay.Account { return replay.Account{Name: v.Name, Scope: v.Part} }

func (v Value) asset() replay.Asset { return replay.Asset{Name: v.Name, Color: v.Part} }

func (ev *Evaluator) builtin(e *props.Expr) Value {
	first, end, before := ev.window(e.Step)
	outcomes := ev.Outcomes[first:end]
	switch e.Name {
	case "true", "false":
		return truth(e.Name == "true")
	case "success", "fails":
		failed := slices.ContainsFunc(outcomes, func(o replay.Outcome) bool {
			return o.Failure != nil && (len(e.Args) == 0 || o.Failure.Kind == e.Args[0].Name)
		})
		return truth(failed == (e.Name == "fails"))
	case "if":
		condition := ev.Evaluate(e.Args[0])
		if condition.Open {
			return open
		}
		if condition.Is(true) {
			return ev.Evaluate(e.Args[1])
		}
		return ev.Evaluate(e.Args[2])
	case "in_chart":
		return truth(!slices.ContainsFunc(outcomes, func(o replay.Outcome) bool {
			return slices.ContainsFunc(o.Postings, func(p replay.Posting) bool { return !ev.InChart(p.Source) || !ev.InChart(p.Destination) })
		}))
	case props.Differs:
		return truth(replay.Difference(outcomes[0], outcomes[1]) != "")
	case props.Modelled:
		return truth(ev.Modelled(e, ev.Input))
	case "asset":
		return text(ev.variable(e.Args[0]).Name, "")
	}
	args, settled := ev.evaluateAll(e.Args)
	if !settled {
		return open
	}
	switch e.Name {
	case "distinct_accounts", "plain_ids":
		return args[0]
	case "scoped":
		return text(args[0].Name, args[1].Name)
	case "has_meta":
		_, present := before.Meta(args[0].account(), args[1].Name)
		return truth(present)
	case "has_tx_meta", "tx_meta":
		value, present := txMeta(outcomes, args[0].Name)
		if e.Name == "tx_meta" {
			return text(value, "")
		}
		return truth(present)
	case "before", "after", "delta", "sent", "received", "moved":
		return number(ev.ledgerAtom(e.Name, args, first, end))
	case "distinct":
		return truth(distinct(args))
	}
	return number(calculate(e.Name, args))
}

func txMeta(outcomes []replay.Outcome, key string) (string, bool) {
	for _, outcome := range slices.Backward(outcomes) {
		if value, present := outcome.TxMeta[key]; present {
			return value, true
		}
	}
	return "", false
}

func (ev *Evaluator) ledgerAtom(name string, args []Value, first, end int) num.Num {
	h := replay.Holding{Account: args[0].account(), Asset: args[len(args)-1].asset()}
	if ev.read != nil {
		ev.read(h)
	}
	switch before, after := ev.Change(h, first, end); name {
	case "before":
		return before
	case "after":
		return after
	case "delta":
		return after.Sub(before)
	case "sent":
		return ev.flow(h, first, end).sent
	case "received":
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

func distinct(values []Value) bool {
	seen := make(map[[3]string]bool, len(values))
	for _, value := range values {
		seen[[3]string{value.Name, value.Part, value.Num.String()}] = true
	}
	return len(seen) == len(values)
}

func calculate(name string, args []Value) num.Num {
	result := args[0].Num
	switch name {
	case "floor":
		return result.Floor()
	case "ceil":
		return result.Neg().Floor().Neg()
	case "portion":
		return result.Quo(args[1].Num)
	}
	for _, arg := range args[1:] {
		if (arg.Num.Cmp(result) < 0) == (name == "min") {
			result = arg.Num
		}
	}
	return result
}
