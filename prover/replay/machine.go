package replay

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/script"
)

// Machine runs a script that the ledger's machine accepts, as that does.
type Machine struct{ Script *script.Script }

type machineRun struct {
	executor
	// usable has only the balances that the machine loads, and loaded their accounts.
	usable map[slot]num.Num
	loaded map[string]bool
	// unset are the balance() variables that are left without an amount.
	unset map[*script.VarDecl]bool
}

// Run is as for a Script.
func (m Machine) Run(input Input) (Outcome, map[string]Value) {
	if m.Script.HasHoles {
		return m.runSpliced(input)
	}
	return m.run(input)
}

func (m Machine) run(input Input) (Outcome, map[string]Value) {
	r := &machineRun{executor: newExecutor(input), usable: map[slot]num.Num{}, loaded: map[string]bool{}, unset: map[*script.VarDecl]bool{}}
	r.onMachine, r.balanceNow = true, r.load
	var fromMeta, fromBalance []*script.VarDecl
	for _, decl := range m.Script.Vars {
		switch {
		case decl.Origin == nil:
			r.define(decl)
		case decl.Meta() != nil:
			fromMeta = append(fromMeta, decl)
		default:
			fromBalance = append(fromBalance, decl)
		}
	}
	for _, decl := range fromMeta {
		r.define(decl)
	}
	blank := r.shadowed(fromBalance)
	r.attempt(func() { r.loadSources(m.Script, blank) })
	for _, decl := range fromBalance {
		if !r.unset[decl] {
			r.define(decl)
		}
	}
	return r.end(m.Script, func() {
		for decl, value := range blank {
			if r.unset[decl] {
				r.values[decl] = value
			}
		}
		for _, statement := range m.Script.Statements {
			r.execute(statement)
		}
	})
}

// shadowed marks all but the last balance() of each account as unset. It gives each variable's asset.
func (r *machineRun) shadowed(decls []*script.VarDecl) map[*script.VarDecl]Value {
	blank, asked := map[*script.VarDecl]Value{}, map[string]bool{}
	for _, decl := range slices.Backward(decls) {
		r.attempt(func() {
			args := r.arguments(decl.Origin.(*script.Call))
			r.unset[decl], blank[decl] = asked[args[0].Name], Value{Name: args[1].Name}
			asked[args[0].Name] = true
		})
	}
	return blank
}

func (r *machineRun) load(s slot) num.Num {
	r.usable[s], r.loaded[s.account] = r.stored(s), true
	return r.usable[s]
}

func firstOperand(e script.Expr) script.Expr {
	if sum, ok := e.(*script.Binary); ok {
		return firstOperand(sum.Left)
	}
	return e
}

func isUnbounded(from *script.FromAccount) bool {
	return from.Unbounded || from.Account.Where().Text() == "@world"
}

func (r *machineRun) loadSources(s *script.Script, blank map[*script.VarDecl]Value) {
	for _, statement := range s.Statements {
		send, ok := statement.(*script.Send)
		if !ok {
			continue
		}
		var sent Value
		if use, ok := firstOperand(send.Sent.Value).(*script.Variable); ok && blank[use.Decl].Name != "" {
			sent = blank[use.Decl]
		} else {
			sent = r.evaluate(firstOperand(send.Sent.Value))
		}
		script.Inspect(send.Source, func(node script.Node) bool {
			if from, ok := node.(*script.FromAccount); ok && !isUnbounded(from) {
				account := r.evaluate(from.Account).Name
				failIf(account == "world", props.InvalidAccount, "a variable that is a bounded source cannot be `world`")
				r.load(slot{account, sent.Name})
			}
			return true
		})
	}
}

func (r *machineRun) execute(statement script.Statement) {
	switch statement := statement.(type) {
	case *script.Send:
		r.giveBack(r.deliver(statement.Destination, r.collect(statement)))
	case *script.Save:
		saved := r.evaluate(firstOperand(statement.Sent.Value))
		s := slot{r.evaluate(statement.Account).Name, saved.Name}
		if statement.Sent.All {
			saved.Num = num.Max(num.Num{}, r.usable[s])
		}
		r.change(s, saved.Num.Neg())
	case *script.Call:
		r.writeMeta(statement)
	case *script.Print:
		r.evaluate(statement.Value)
	case *script.Fail:
		failIf(true, props.OtherFailure, "the script says `fail`")
	}
}

func (r *machineRun) change(s slot, by num.Num) {
	if balance, ok := r.usable[s]; ok {
		r.usable[s] = balance.Add(by)
	}
}

// giveBack starts a balance from 0 if its account was loaded in another asset only.
func (r *machineRun) giveBack(f funds) {
	for _, p := range f.parts {
		if r.loaded[p.account] {
			r.usable[slot{p.account, f.asset}] = r.usable[slot{p.account, f.asset}].Add(p.amount)
		}
	}
}

func (r *machineRun) requireAmount(e script.Expr) {
	if use, ok := e.(*script.Variable); ok && r.unset[use.Decl] {
		failIf(true, props.OtherFailure, "the machine panics: $%s has no value, since a later balance() reads the same account", use.Name)
	}
}

// limit evaluates what some funds are cut to.
func (r *machineRun) limit(e script.Expr, f funds) num.Num {
	value := r.evaluate(e)
	r.requireAmount(e)
	requireNotNegative(value.Num)
	requireAsset(f.asset, value.Name)
	return value.Num
}

func (r *machineRun) collect(send *script.Send) funds {
	asset := r.evaluate(firstOperand(send.Sent.Value)).Name
	split, isSplit := send.Source.(*script.FromShares)
	if !isSplit {
		f, fallback := r.empty(send.Source, asset)
		if send.Sent.All {
			return f
		}
		return r.draw(f, fallback, r.evaluate(send.Sent.Value), send.Sent.Value)
	}
	amount, portions := r.evaluate(send.Sent.Value).Num, r.portions(split.Portions())
	r.requireAmount(send.Sent.Value)
	all := funds{asset: asset}
	for i, share := range divide(amount, portions) {
		f, fallback := r.empty(split.Shares[i].Source, asset)
		all = all.then(r.draw(f, fallback, Value{Num: share, Name: asset}, nil))
	}
	return all
}

func (r *machineRun) portions(exprs []script.Expr) []num.Num {
	portions, left, _ := r.shares(exprs)
	failIf(left.Sign() < 0, props.BadAllotment, "the shares add up to more than 100%%")
	return portions
}

// draw keeps an amount of some funds, and gives the rest back.
func (r *machineRun) draw(f funds, fallback string, amount Value, written script.Expr) funds {
	if fallback != "" {
		r.requireAmount(written)
		requireNotNegative(amount.Num)
		requireAsset(f.asset, amount.Name)
		return r.topUp(f, fallback, amount.Num)
	}
	requireAsset(f.asset, amount.Name)
	r.requireAmount(written)
	taken, rest := f.take(amount.Num)
	r.giveBack(rest)
	return taken
}

// topUp keeps up to a limit, and has the unbounded account, if there is one, pay what is missing.
func (r *machineRun) topUp(f funds, fallback string, limit num.Num) funds {
	kept, rest := f.cut(limit)
	r.giveBack(rest)
	if fallback == "" {
		return kept
	}
	missing := limit.Sub(kept.total())
	r.change(slot{fallback, f.asset}, missing.Neg())
	return kept.then(funds{f.asset, []part{{fallback, missing}}})
}

// empty takes all that a source has, and names the unbounded account that it ends in.
func (r *machineRun) empty(from script.Source, asset string) (f funds, fallback string) {
	switch from := from.(type) {
	case *script.FromAccount:
		account, overdraft := r.evaluate(from.Account).Name, Value{Name: asset}
		if isUnbounded(from) {
			return funds{asset, []part{{account: account}}}, account
		} else if from.Overdraft != nil {
			overdraft = r.evaluate(from.Overdraft)
		}
		s := slot{account, overdraft.Name}
		if _, ok := r.usable[s]; !ok {
			requireAsset(asset, overdraft.Name)
		}
		amount := num.Max(num.Num{}, r.usable[s].Add(overdraft.Num))
		if amount.Sign() > 0 {
			r.requireAmount(from.Overdraft)
		}
		r.change(s, amount.Neg())
		return funds{s.asset, []part{{account, amount}}}, ""
	case *script.FromCapped:
		f, fallback = r.empty(from.Source, asset)
		return r.topUp(f, fallback, r.limit(from.Cap, f)), ""
	}
	sources := from.(*script.FromList).Sources
	each := make([]funds, len(sources))
	for i, source := range sources {
		each[i], fallback = r.empty(source, asset)
	}
	f.asset = each[0].asset
	for _, next := range each {
		requireAsset(f.asset, next.asset)
		f = f.then(next)
	}
	return f, fallback
}

// deliver gives what a destination leaves of some funds.
func (r *machineRun) deliver(to script.Destination, f funds) funds {
	switch to := to.(type) {
	case *script.ToAccount:
		account := r.evaluate(to.Account).Name
		sent, rest := f.take(f.total())
		for _, p := range sent.parts {
			r.change(slot{account, f.asset}, p.amount)
			r.post(slot{p.account, f.asset}, account, p.amount)
		}
		return rest
	case *script.ToShares:
		for i, share := range divide(f.total(), r.portions(script.Limits(to.Clauses))) {
			taken, rest := f.take(share)
			f = r.deliver(to.Clauses[i].To, taken).then(rest)
		}
	case *script.ToList:
		var kept num.Num
		last := len(to.Clauses) - 1
		for _, clause := range to.Clauses[:last] {
			taken, rest := f.cut(r.limit(clause.Limit, f))
			left := r.deliver(clause.To, taken)
			kept, f = kept.Add(left.total()), left.then(rest)
		}
		tail, head := f.reversed().take(kept)
		return r.deliver(to.Clauses[last].To, head.reversed()).then(tail.reversed())
	}
	return f
}

// funds are in the order that they will be spent. A part may be 0, and still makes a posting.
type funds struct {
	asset string
	parts []part
}

type part struct {
	account string
	amount  num.Num
}

func (f funds) total() (total num.Num) {
	for _, p := range f.parts {
		total = total.Add(p.amount)
	}
	return total
}

func (f funds) reversed() funds {
	f.parts = slices.Clone(f.parts)
	slices.Reverse(f.parts)
	return f
}

// then makes one part of two neighbours from one account.
func (f funds) then(next funds) funds {
	last := len(f.parts) - 1
	f.parts = slices.Concat(f.parts, next.parts)
	if last >= 0 && len(next.parts) > 0 && f.parts[last].account == next.parts[0].account {
		f.parts[last].amount = f.parts[last].amount.Add(next.parts[0].amount)
		f.parts = slices.Delete(f.parts, last+1, last+2)
	}
	return f
}

// cut splits the funds where a limit is reached.
func (f funds) cut(limit num.Num) (front, back funds) {
	front, back = funds{asset: f.asset}, f
	for ; limit.Sign() > 0 && len(back.parts) > 0; back.parts = back.parts[1:] {
		p := back.parts[0]
		front.parts = append(front.parts, part{p.account, num.Min(p.amount, limit)})
		if limit = limit.Sub(p.amount); limit.Sign() < 0 {
			back.parts = slices.Concat([]part{{p.account, limit.Neg()}}, back.parts[1:])
			break
		}
	}
	return front, back
}

// take is cut for an amount that must be there. For 0 it still names the first account.
func (f funds) take(amount num.Num) (front, back funds) {
	front, back = f.cut(amount)
	if front.total().Cmp(amount) != 0 {
		lackFunds(f.asset, amount, f.total())
	} else if amount.Is(0) && len(f.parts) > 0 {
		front.parts = []part{{account: f.parts[0].account}}
	}
	return front, back
}
