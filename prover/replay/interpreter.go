package replay

import (
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/script"
)

// Interpreter runs a script that ledger 2.4's interpreter accepts, as that does with its features on.
type Interpreter struct{ Script *script.Script }

type interpreterRun struct {
	executor
	// known has the balances that were loaded, or that started from 0 since they changed first.
	known map[slot]num.Num
	// asked waits until one of them is not known.
	asked []slot
	asset string
	// queue can outlive a statement, if a share was negative.
	queue []pulled
}

type pulled struct {
	account, color string
	amount         num.Num
}

// Run is as for a Script.
func (i Interpreter) Run(input Input) (Outcome, map[string]Value) {
	r := &interpreterRun{executor: newExecutor(input), known: map[slot]num.Num{}}
	r.balanceNow = func(s slot) num.Num {
		r.ask(s)
		r.load()
		return r.known[s]
	}
	for _, decl := range i.Script.Vars {
		r.define(decl)
	}
	return r.end(i.Script, func() {
		for _, statement := range i.Script.Statements {
			r.lookAhead(statement)
		}
		r.load()
		for _, statement := range i.Script.Statements {
			r.execute(statement)
		}
		for _, p := range r.outcome.Postings {
			if name := (Asset{p.Asset, p.Color}).Stored(); p.Amount.Sign() < 0 || !lang.StoredAssets().Has(name) {
				failIf(true, props.OtherFailure, "%s %s cannot be posted", name, p.Amount)
			}
		}
	})
}

func (r *interpreterRun) ask(s slot) {
	if s.account != "world" {
		r.asked = append(r.asked, s)
	}
}

func (r *interpreterRun) load() {
	before := len(r.known)
	for _, s := range r.asked {
		if _, ok := r.known[s]; !ok {
			r.known[s] = r.stored(s)
		}
	}
	if len(r.known) > before {
		r.asked = nil
	}
}

func (r *interpreterRun) slotOf(account, color string) slot {
	return slot{account, Asset{r.asset, color}.Stored()}
}

func (r *interpreterRun) color(from *script.FromAccount) string {
	if from.Color == nil {
		return ""
	}
	return r.evaluate(from.Color).Name
}

// lookAhead evaluates what says which balances to load.
func (r *interpreterRun) lookAhead(statement script.Statement) {
	switch statement := statement.(type) {
	case *script.Save:
		r.asset = r.evaluate(statement.Sent.Value).Name
		r.ask(r.slotOf(r.evaluate(statement.Account).Name, ""))
	case *script.Send:
		r.asset = r.evaluate(statement.Sent.Value).Name
		script.Inspect(statement.Source, func(node script.Node) bool {
			if from, ok := node.(*script.FromAccount); ok && !from.Unbounded {
				account := r.evaluate(from.Account).Name
				r.ask(r.slotOf(account, r.color(from)))
			}
			return true
		})
	}
}

func (r *interpreterRun) execute(statement script.Statement) {
	switch statement := statement.(type) {
	case *script.Call:
		r.writeMeta(statement)
	case *script.Save:
		saved := r.evaluate(statement.Sent.Value)
		requireNotNegative(saved.Num)
		s := slot{r.evaluate(statement.Account).Name, saved.Name}
		if statement.Sent.All {
			r.known[s] = num.Min(num.Num{}, r.known[s])
		} else {
			r.known[s] = num.Max(num.Num{}, r.known[s].Sub(saved.Num))
		}
	case *script.Send:
		sent := r.evaluate(statement.Sent.Value)
		r.asset = sent.Name
		if statement.Sent.All {
			sent.Num = r.pull(statement.Source, nil)
		} else {
			requireNotNegative(sent.Num)
			r.pullExactly(statement.Source, sent.Num)
		}
		r.deliver(statement.Destination, sent.Num)
	}
}

func (r *interpreterRun) amountOf(e script.Expr) num.Num {
	value := r.evaluate(e)
	requireAsset(r.asset, value.Name)
	return value.Num
}

func (r *interpreterRun) divide(amount num.Num, exprs []script.Expr) []num.Num {
	portions, left, hasRemaining := r.shares(exprs)
	failIf(!hasRemaining && !left.Is(0), props.BadAllotment, "the shares do not add up to 100%%")
	return divide(amount, portions)
}

func (r *interpreterRun) pullExactly(from script.Source, amount num.Num) {
	if found := r.pull(from, &amount); found.Cmp(amount) != 0 {
		lackFunds(r.asset, amount, found)
	}
}

// pull queues up to an amount, or with nil all that there is.
func (r *interpreterRun) pull(from script.Source, wanted *num.Num) (found num.Num) {
	switch from := from.(type) {
	case *script.FromAccount:
		return r.pullAccount(from, wanted)
	case *script.FromCapped:
		limit := r.amountOf(from.Cap)
		if wanted != nil {
			limit = num.Min(limit, *wanted)
		}
		return r.pull(from.Source, new(num.Max(num.Num{}, limit)))
	case *script.FromShares:
		failIf(wanted == nil, props.OtherFailure, "a source with shares cannot be emptied")
		for i, share := range r.divide(*wanted, from.Portions()) {
			r.pullExactly(from.Shares[i].Source, share)
		}
		return *wanted
	}
	list := from.(*script.FromList)
	for i, source := range list.Sources {
		switch {
		case list.OneOf:
			known, queued := maps.Clone(r.known), len(r.queue)
			if found = r.pull(source, wanted); wanted == nil || i == len(list.Sources)-1 || found.Cmp(*wanted) == 0 {
				return found
			}
			r.known, r.queue = known, r.queue[:queued]
		case wanted == nil:
			found = found.Add(r.pull(source, nil))
		default:
			found = found.Add(r.pull(source, new(wanted.Sub(found))))
		}
	}
	return found
}

func (r *interpreterRun) pullAccount(from *script.FromAccount, wanted *num.Num) num.Num {
	var overdraft num.Num
	if from.Overdraft != nil {
		overdraft = num.Max(overdraft, r.amountOf(from.Overdraft))
	}
	account := r.evaluate(from.Account).Name
	unbounded := from.Unbounded || account == "world"
	failIf(unbounded && wanted == nil, props.OtherFailure, "an unbounded source cannot be emptied")
	color := r.color(from)
	failIf(strings.ContainsFunc(color, func(c rune) bool { return c < 'A' || c > 'Z' }), props.OtherFailure, "a colour has only capital letters")
	s := r.slotOf(account, color)
	amount := num.Max(num.Num{}, r.known[s].Add(overdraft))
	if unbounded || wanted != nil && wanted.Cmp(amount) < 0 {
		amount = *wanted
	}
	if !amount.Is(0) {
		r.known[s], r.queue = r.known[s].Sub(amount), append(r.queue, pulled{account, color, amount})
	}
	return amount
}

func (r *interpreterRun) deliver(to script.Destination, amount num.Num) {
	switch to := to.(type) {
	case *script.Kept:
		r.pay("", amount)
	case *script.ToAccount:
		r.pay(r.evaluate(to.Account).Name, amount)
	case *script.ToShares:
		for i, share := range r.divide(amount, script.Limits(to.Clauses)) {
			r.deliver(to.Clauses[i].To, share)
		}
	case *script.ToList:
		for _, clause := range to.Clauses {
			limit, share := amount, amount
			if clause.Limit != nil {
				limit = r.amountOf(clause.Limit)
				share = num.Max(num.Num{}, num.Min(limit, amount))
			}
			switch {
			case to.OneOf && limit.Cmp(amount) >= 0:
				r.deliver(clause.To, amount)
				return
			case to.OneOf:
			case amount.Is(0):
				return
			case !share.Is(0):
				r.deliver(clause.To, share)
				amount = amount.Sub(share)
			}
		}
	}
}

// pay takes an amount off the queue for an account, or with "" for the sources themselves.
func (r *interpreterRun) pay(to string, amount num.Num) {
	for !amount.Is(0) && len(r.queue) > 0 {
		for len(r.queue) > 1 && r.queue[0].account == r.queue[1].account && r.queue[0].color == r.queue[1].color {
			r.queue[1].amount, r.queue = r.queue[1].amount.Add(r.queue[0].amount), r.queue[1:]
		}
		head := r.queue[0]
		share := num.Min(head.amount, amount)
		amount, r.queue[0].amount = amount.Sub(share), head.amount.Sub(share)
		if r.queue[0].amount.Is(0) {
			r.queue = slices.Clip(r.queue[1:])
		}
		credited := r.slotOf(head.account, head.color)
		if to != "" {
			r.post(credited, to, share)
			credited.account = to
		}
		r.known[credited] = r.known[credited].Add(share)
	}
}
