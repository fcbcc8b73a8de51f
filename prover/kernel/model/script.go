package model

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Start is what a run begins from.
type Start struct {
	Ledger Ledger
	// Inputs hold the caller's variables.
	Inputs map[string]Value
	// Label keeps this run's own unknowns apart from those of other runs.
	Label string
	// Scales is the finest scale that asset scaling is modelled for exactly.
	Scales int
	Pins   []Pin
	// Unchecked says that an input may be one that the runtime refuses.
	Unchecked map[string]bool
}

// interpreter follows the reference's order of evaluation, since the first
// failure is the one that counts.
type interpreter struct {
	engine
	Start
	Semantics
	cache  balanceCache
	values map[*script.VarDecl]Value
	// sources follow the queue.
	sources []*script.FromAccount
	// unevaluated says when a variable's origin, or one that it uses, fails.
	unevaluated map[*script.VarDecl]*term.Term
}

// runScript models one run of a script that has no errors.
func runScript(s *script.Script, semantics Semantics, start Start) *Run {
	in := &interpreter{
		engine: newEngine(start.Ledger), Start: start, Semantics: semantics, cache: newBalanceCache(s),
		values: map[*script.VarDecl]Value{}, unevaluated: map[*script.VarDecl]*term.Term{},
	}
	in.run.clauses, in.run.emptyShares = map[script.Node]Clause{}, map[*script.Clause]*term.Term{}
	for _, feature := range s.Features {
		in.failIf(term.Boolean(!slices.Contains(script.Features, feature.Value)), props.OtherFailure, feature.Span)
	}
	in.departIfRefused(s)
	for _, decl := range s.Vars {
		in.declare(decl)
	}
	for _, statement := range s.Statements {
		in.prefetch(statement)
	}
	for _, statement := range s.Statements {
		in.execute(statement)
	}
	return in.finish(func(p Posting) *term.Term { return term.Matches(p.From.Asset.Name, lang.Assets()) })
}

func (in *interpreter) declare(decl *script.VarDecl) {
	if decl.Origin == nil {
		in.values[decl], in.unevaluated[decl] = in.Inputs[decl.Name], term.False
		in.run.Variables[decl.Name] = in.values[decl]
		if in.Unchecked[decl.Name] {
			in.check(in.values[decl], decl)
		}
		return
	}
	earlier := len(in.run.Failures)
	if call := decl.Meta(); call != nil {
		account, key := in.evaluate(call.Args[0]), in.evaluate(call.Args[1]).Name
		in.values[decl] = in.parse(in.readMeta(account, key, call.Span), decl.Type, call.Span)
		_, stored := Ledger{}.Meta(account, key)
		in.run.MetaReads[stored.ID] = decl
	} else {
		in.values[decl] = in.evaluate(decl.Origin)
	}
	var causes []*term.Term
	for _, f := range in.run.Failures[earlier:] {
		causes = append(causes, f.Condition)
	}
	script.Inspect(decl.Origin, func(node script.Node) bool {
		if use, ok := node.(*script.Variable); ok {
			causes = append(causes, in.unevaluated[use.Decl])
		}
		return true
	})
	in.unevaluated[decl] = term.Or(causes...)
	standIn, facts := Variable(StandIn(in.Label, decl.Name), decl.Type)
	if in.unevaluated[decl] != term.False {
		in.run.Facts = append(in.run.Facts, facts...)
	}
	in.run.Variables[decl.Name] = Choose(in.unevaluated[decl], standIn, in.values[decl])
}

// check fails the run on an input that is not well formed.
func (in *interpreter) check(value Value, decl *script.VarDecl) {
	switch decl.Type {
	case script.TypeAccount:
		in.require(value.Name, lang.Accounts(), props.InvalidAccount, decl.Span)
	case script.TypeAsset, script.TypeMonetary:
		in.require(value.Name, lang.Assets(), props.OtherFailure, decl.Span)
	case script.TypePortion:
		in.failIf(term.Or(term.IsNegative(value.Num), term.Lt(term.One, value.Num)), props.OtherFailure, decl.Span)
	}
}

// prefetch is the reference's early pass, which evaluates amounts and sources
// against the initial state and can fail there.
func (in *interpreter) prefetch(statement script.Statement) {
	fetch := func(account Value, color *term.Term) {
		in.cache.touch(in.holding(account, color), term.Not(isWorld(account)))
	}
	switch statement := statement.(type) {
	case *script.Save:
		in.asset = in.evaluate(statement.Sent.Value).Name
		fetch(in.evaluate(statement.Account), term.Empty)
	case *script.Send:
		in.asset = in.evaluate(statement.Sent.Value).Name
		script.Inspect(statement.Source, func(node script.Node) bool {
			if from, ok := node.(*script.FromAccount); ok && !from.Unbounded {
				if account := in.evaluate(from.Account); from.Swap == nil {
					fetch(account, in.optionalText(from.Color))
				}
			}
			return true
		})
	}
}

func (in *interpreter) execute(statement script.Statement) {
	in.statement = statement.Where()
	switch statement := statement.(type) {
	case *script.Send:
		amount := in.begin(statement.Sent)
		if amount == nil {
			amount = in.takeAll(statement.Source)
		} else {
			in.takeExactly(statement.Source, amount)
		}
		in.deliver(statement.Destination, amount)
		for i, f := range in.queue {
			in.run.clauses[in.sources[i]] = Clause{in.holding(f.account, f.color), f.pulled}
		}
		in.sources = nil
		in.settleSend()
	case *script.Save:
		// The account cannot fail here: it has passed the early pass.
		amount := in.begin(statement.Sent)
		h := in.holding(in.evaluate(statement.Account), term.Empty)
		in.cache.loadWithoutStore(in.reached, h.equals)
		in.cache.touch(h, in.reached)
		balance := in.cachedBalance(h)
		in.departIf("a `save` beyond the balance", statement.Span, func() *term.Term { return term.Lt(balance, cmp.Or(amount, term.Zero)) })
		in.save(h, balance, amount)
	case *script.Call:
		in.writeMeta(statement)
	}
}

// begin sets the statement's asset, and gives its amount or nil for all.
func (in *interpreter) begin(sent script.Sent) *term.Term {
	value := in.evaluate(sent.Value)
	in.asset = value.Name
	if sent.All {
		return nil
	}
	in.failIf(term.IsNegative(value.Num), props.NegativeAmount, sent.Span)
	in.departIf("a negative amount", sent.Span, func() *term.Term { return term.IsNegative(value.Num) })
	return value.Num
}

func (in *interpreter) writeMeta(call *script.Call) {
	args := in.evaluateAll(call.Args)
	last := len(args) - 1
	text := in.render(args[last], script.TypeOf(call.Args[last]), call.Span)
	if call.Name == "set_tx_meta" {
		in.setTxMeta(args[0].Name, text)
	} else {
		in.setAccountMeta(args[0], args[1].Name, text)
	}
}

// Departure is a way in which the ledger's older runtime is known to differ from the reference.
type Departure struct {
	Construct string
	Span      source.Span
	// When leaves out whether the reference gets that far, since the older runtime may.
	When *term.Term
}

// Departures lists those of the runs that the older runtime may make.
func (l Ledger) Departures() (departures []Departure) {
	for _, run := range l {
		departures = append(departures, run.departures...)
	}
	return departures
}

// Departs is true when some run reaches a departure.
func (l Ledger) Departs() *term.Term {
	var ways []*term.Term
	for _, departure := range l.Departures() {
		ways = append(ways, departure.When)
	}
	return term.Or(ways...)
}

func (in *interpreter) departIf(construct string, at source.Span, condition func() *term.Term) {
	if in.Departs {
		in.run.departures = append(in.run.departures, Departure{construct, at, condition()})
	}
}

func (in *interpreter) departIfRefused(s *script.Script) {
	if in.Departs {
		construct, at := script.OlderRuntimeRefusal(s)
		in.departIf(construct+", which it does not compile", at, func() *term.Term { return term.Boolean(construct != "") })
	}
}

func (in *interpreter) departIfKept(amount *term.Term, at source.Span) {
	in.departIf("`kept` with several sources", at, func() *term.Term {
		giving := []*term.Term{term.Zero}
		for _, f := range in.queue {
			giving = append(giving, term.When(term.IsPositive(f.taken), term.One))
		}
		return term.And(term.IsPositive(amount), term.Lt(term.One, term.Add(giving...)))
	})
}
