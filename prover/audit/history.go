package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// The bounds on building one history.
const maxCalls, maxRuns = 16, 4000

// call is a script with its variables, its runtime and the metadata that it reads.
type call struct {
	*template
	given replay.Input
}

// past is some ordinary calls that commit one after another from the empty ledger, and the ledger that they leave.
type past struct {
	calls  []call
	ledger replay.Input
}

// builder works back from the balances that a fault needs to the calls that make them.
type builder struct {
	*world
	ctx  context.Context
	runs int
	// wanted are the balances that the last call is to find.
	wanted []replay.Holding
}

func (b *builder) run(ledger replay.Input, c call) *search.Trial {
	b.runs++
	ledger.Variables, ledger.StandIns, ledger.Runtime = c.given.Variables, c.given.StandIns, c.given.Runtime
	ledger.Metadata = invariant.WithRows(ledger, c.given.Metadata)
	return b.session(c.template).Run(ledger)
}

// then is false unless the call is ordinary and commits.
func (b *builder) then(p past, c call) (past, bool) {
	trial := b.run(p.ledger, c)
	if !trial.Succeeds() || !b.session(c.template).Meeting(b.ordinary(c.template))(trial) {
		return p, false
	}
	return past{append(slices.Clip(p.calls), c), trial.Input.After(trial.Outcomes[0])}, true
}

// history gives calls after which the last one still meets a goal, as it did on a trial. It gives nil if it finds none.
func (b *builder) history(last call, trial *search.Trial, goal kernel.Goal) []call {
	meets := b.session(last.template).Meeting(goal)
	for _, row := range trial.Input.Balances {
		b.wanted = append(b.wanted, replay.HoldingOf(row))
	}
	var p past
	// A call that makes one balance may spend another.
	for pass := 0; !meets(b.run(p.ledger, last)); pass++ {
		if pass == 3 {
			return nil
		}
		for _, row := range trial.Input.Balances {
			h := replay.HoldingOf(row)
			p, _ = b.change(p, h, num.FromInt(row.Amount).Sub(p.ledger.Lookup()(h)), last.given.Variables, nil)
		}
	}
	return append(search.Fewest(p.calls, func(fewer []call) bool {
		p, ok := past{}, true
		for i := 0; ok && i < len(fewer); i++ {
			p, ok = b.then(p, fewer[i])
		}
		return ok && meets(b.run(p.ledger, last))
	}), last)
}

// need is funds that a call must find.
type need struct {
	replay.Holding
	amount num.Num
}

// change moves a balance by an amount, or failing that by another in the same direction. It leaves alone the balances that later calls wait for.
func (b *builder) change(p past, h replay.Holding, by num.Num, known map[string]string, waiting []replay.Holding) (past, bool) {
	if by.Sign() == 0 || slices.Contains(waiting, h) || len(p.calls)+len(waiting) >= maxCalls {
		return p, by.Sign() == 0
	}
	// Calls that upset another wanted balance will do only if no others will.
	var upsetting *past
	for _, l := range b.byDepth {
		if l.isSource() != (by.Sign() < 0) || b.runs > maxRuns || b.ctx.Err() != nil {
			continue
		}
		c, fits := b.aimed(l, h, known)
		if !fits {
			continue
		}
		c, needs, works := b.sized(p, c, l, h, by)
		next := p
		for i := 0; works && i < len(needs); i++ {
			lacking := needs[i].amount.Sub(next.ledger.Lookup()(needs[i].Holding))
			next, works = b.change(next, needs[i].Holding, num.Max(lacking, num.Num{}), c.given.Variables, append(slices.Clip(waiting), h))
		}
		if works {
			next, works = b.then(next, c)
		}
		moved := func(h replay.Holding) int { return next.ledger.Lookup()(h).Cmp(p.ledger.Lookup()(h)) }
		if !works || moved(h) != by.Sign() {
			continue
		} else if !slices.ContainsFunc(b.wanted, func(other replay.Holding) bool { return other != h && moved(other) != 0 }) {
			return next, true
		}
		upsetting = cmp.Or(upsetting, &next)
	}
	return *cmp.Or(upsetting, &p), upsetting != nil
}

// aimed gives a usual call in which a leg is about a balance. Its other ids are those that are known by the same name.
func (b *builder) aimed(l *leg, h replay.Holding, known map[string]string) (c call, fits bool) {
	t, account := l.send.in, &family{segments: strings.Split(h.Account.Name, ":")}
	switch {
	case !l.isNamed() || l.send.asset.Kind == props.AssetName && l.send.asset.Name != h.Asset.Name:
		return c, false
	case l.isChosen() && slices.ContainsFunc(b.families, func(f *family) bool { return f.meet(account) != nil }):
		return c, false
	case !l.isChosen() && l.family.meet(account) == nil || b.usual(b.ctx, t) == nil:
		return c, false
	}
	usual := b.usual(b.ctx, t)
	c = call{t, usual.Input.Clone()}
	variables, was := c.given.Variables, b.session(t).Evaluator(usual).Evaluate(l.send.asset).Name
	for name, value := range variables {
		switch kind := t.Env.Vars[name]; {
		case slices.Contains(t.Env.Interpolated, name) && known[name] != "" && !strings.Contains(known[name], ":") && kind != props.Int:
			variables[name] = known[name]
		case kind == props.Asset || kind == props.Monetary:
			variables[name] = strings.Replace(value, was, h.Asset.Name, 1)
		}
	}
	set := func(variable *props.Expr, value string) {
		if _, given := variables[variable.Name]; given && variable.Kind == props.Variable {
			variables[variable.Name] = value
		}
	}
	set(l.account, h.Account.Name)
	for i := 0; l.account.Kind == props.AccountName && i < len(l.account.Args); i++ {
		set(l.account.Args[i], account.segments[i])
	}
	return c, true
}

// sized gives a call the amounts that come nearest to a change with the fewest needs.
func (b *builder) sized(p past, c call, l *leg, h replay.Holding, by num.Num) (best call, needs []need, works bool) {
	size, have, score := by.Abs(), p.ledger.Lookup(), 0
	tenth, ten := num.Max(size.Div(num.Int(10)), one), num.Int(10)
	sized := []call{
		c.with(l.send, size, tenth, one), c.with(l.send, size.Add(tenth.Mul(num.Int(int64(len(l.after))))), tenth, one),
		c.with(l.send, size.Mul(ten), size, one), c.with(l.send, size, tenth, num.Int(2)), c.with(l.send, size, size, one),
		c.with(l.send, size.Mul(num.Int(2)), tenth, num.Int(2)), c.with(l.send, size.Mul(ten).Mul(ten), tenth, one), c,
	}
	for _, c := range sized {
		for _, level := range []num.Num{{}, size, size.Mul(num.Int(1_000_000))} {
			funded := b.funded(p.ledger, c, h, level)
			trial := b.run(funded, c)
			before, after := trial.Change(h, 0, 1)
			// Too little is the last resort, since the call may be made again.
			miss := map[int]int{-1: 100, 1: 1}[after.Sub(before).Sub(by).Sign()*by.Sign()]
			if after.Sub(before).Sign() != by.Sign() || !b.session(c.template).Meeting(b.ordinary(c.template))(trial) {
				continue
			}
			own := needsOf(trial, func(h replay.Holding) bool { return have(h).Cmp(funded.Lookup()(h)) != 0 })
			if rank := 2*len(own) + miss; !works || rank < score {
				best, needs, works, score = c, own, true, rank
			}
			if miss <= 1 {
				break
			}
		}
	}
	return best, needs, works
}

// with gives one send an amount, and each earlier one some times that of the next. Caps and limits are minor.
func (c call) with(main *send, amount, minor, times num.Num) call {
	c.given.Variables = maps.Clone(c.given.Variables)
	set := func(name string, value num.Num) {
		kind := c.Env.Vars[name]
		if old, given := c.given.Variables[name]; given && (kind == props.Monetary || kind == props.Int && !slices.Contains(c.Env.Interpolated, name)) {
			c.given.Variables[name] = old[:strings.IndexByte(old, ' ')+1] + value.String()
		}
	}
	for name := range c.given.Variables {
		set(name, minor)
	}
	at := slices.Index(c.sends, main)
	for _, each := range append(slices.Clone(c.sends), main) {
		value := amount
		for range at - slices.Index(c.sends, each) {
			value = value.Mul(times)
		}
		if slices.Index(c.sends, each) > at && times.Is(2) {
			value = minor
		}
		if each.amount != nil && each.amount.Kind == props.Variable {
			set(each.amount.Name, value)
		}
	}
	return c
}

// funded raises each balance that a call must draw on to a level, but for one.
func (b *builder) funded(ledger replay.Input, c call, but replay.Holding, level num.Num) replay.Input {
	if level.Sign() == 0 {
		return ledger
	}
	ev := b.session(c.template).Evaluator(b.run(ledger, c))
	for _, l := range c.legs {
		if l.isSource() && l.isNamed() && !l.from.Unbounded && !l.account.Is(props.World) {
			account, asset := ev.Evaluate(l.account), ev.Evaluate(l.send.asset)
			h := replay.Holding{Account: replay.Account{Name: account.Name, Scope: account.Part}, Asset: replay.Asset{Name: asset.Name, Color: asset.Part}}
			if lacking := level.Sub(ledger.Lookup()(h)); h != but && lacking.Sign() > 0 {
				ledger = ledger.After(replay.Outcome{Postings: []replay.Posting{{
					Source: "world", Destination: h.Account.Name, DestinationScope: h.Account.Scope, Asset: h.Asset.Name, Color: h.Asset.Color, Amount: lacking.BigInt(),
				}}})
			}
		}
	}
	return ledger
}

// needsOf gives the most that a run has drawn, at any point, from each of some balances.
func needsOf(trial *search.Trial, counts func(replay.Holding) bool) (needs []need) {
	drawn := map[replay.Holding]num.Num{}
	for _, posting := range trial.Outcomes[0].Postings {
		from, to := replay.Ends(posting)
		drawn[from] = drawn[from].Add(num.FromInt(posting.Amount))
		if at := slices.IndexFunc(needs, func(n need) bool { return n.Holding == from }); at >= 0 {
			needs[at].amount = num.Max(needs[at].amount, drawn[from])
		} else if drawn[from].Sign() > 0 && counts(from) && from.Account.Name != "world" {
			needs = append(needs, need{from, drawn[from]})
		}
		drawn[to] = drawn[to].Sub(num.FromInt(posting.Amount))
	}
	return needs
}

// example replays a history as a whole. It gives nil unless each call then does what it did alone.
func (b *builder) example(calls []call, at script.Node) *explain.Example {
	var scripts []int
	var given []replay.Input
	for _, c := range calls {
		scripts, given = append(scripts, c.index), append(given, c.given)
	}
	sequence := b.Sequence(kernel.EmptyLedger, scripts)
	trial, ledger := sequence.Replay(given), replay.Input{}
	for i, c := range calls {
		alone := b.run(ledger, c)
		if trial.Fault != "" || replay.Difference(alone.Outcomes[0], trial.Outcomes[i]) != "" {
			return nil
		}
		ledger = alone.Input.After(alone.Outcomes[0])
	}
	example := explain.Describe(sequence.Session, trial, props.True.Of())
	example.Variables, example.Parts, example.Note, example.Blame = nil, nil, invariant.FromEmpty, at.Where()
	example.FromEmpty = true
	return example
}
