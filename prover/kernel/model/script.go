package model

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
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
	// Unchecked says that an input may be one that the runtime refuses.
	Unchecked map[string]bool
	// Colors is true where an asset that is given or read can have a colour in its name.
	Colors *term.Term
	// Charted says that some run has a chart, so that it matters who gets a posting of 0.
	Charted bool
	Limits  Limits
}

// interpreter follows a runtime's order of evaluation, since the first failure
// is the one that counts.
type interpreter struct {
	engine
	Start
	runtime props.Runtime
	// color is that of the statement's asset.
	color  *term.Term
	cache  balanceCache
	values map[*script.VarDecl]Value
	// sources follow the queue.
	sources []pullSite
	// unevaluated says when a variable's origin, or one that it uses, fails.
	unevaluated map[*script.VarDecl]*term.Term
	// posted has the ways to make a posting, up to one that is sure.
	posted    []*term.Term
	hasPosted bool
	// The rest is for signed sends.
	signed     bool
	held       funding
	unpostable []Failure
}

// pullSite is a source with the colour that it asks for.
type pullSite struct {
	*script.FromAccount
	color *term.Term
}

// runScript models one run of a script that the runtime accepts.
func runScript(code Code, runtime props.Runtime, start Start) *Run {
	if runtime == props.Machine {
		return splitOnWorld(code, start, MayBeWorld(code.Script), nil)
	}
	return runOnce(code, runtime, start, nil)
}

func runOnce(code Code, runtime props.Runtime, start Start, worlds []*script.VarDecl) *Run {
	in := &interpreter{
		engine: newEngine(start.Ledger), Start: start, runtime: runtime, color: term.Empty, cache: newBalanceCache(code.Script),
		values: map[*script.VarDecl]Value{}, unevaluated: map[*script.VarDecl]*term.Term{},
	}
	in.colorsInName = runtime.IsLedger()
	in.run.clauses, in.run.emptyShares = map[script.Node]Clause{}, map[*script.Clause]*term.Term{}
	if runtime == props.Machine {
		in.runOnMachine(code.Script, worlds)
	} else {
		in.interpret(code.Script)
	}
	if runtime.IsLedger() {
		in.commit(code.Chart)
	}
	return in.finish()
}

func (in *interpreter) interpret(s *script.Script) {
	for _, feature := range s.Features {
		in.failIf(term.Boolean(!slices.Contains(script.Features, feature.Value)), props.OtherFailure, feature.Span)
	}
	for _, decl := range s.Vars {
		in.declare(decl)
	}
	if in.runtime == props.Ledger3 {
		in.resolve(s)
	}
	for _, statement := range s.Statements {
		in.prefetch(statement)
	}
	for _, statement := range s.Statements {
		in.execute(statement)
	}
	in.validate(func(p Posting) *term.Term { return isAsset(p.From.Asset) })
	for _, f := range in.unpostable {
		in.failIf(f.Condition, f.Kind, f.Span)
	}
}

func (in *interpreter) declare(decl *script.VarDecl) {
	earlier := len(in.run.Failures)
	var value Value
	switch call := decl.Meta(); {
	case decl.Origin == nil:
		value = in.Inputs[decl.Name]
		if in.Unchecked[decl.Name] {
			in.check(value, decl)
		}
	case call != nil:
		account, key := in.evaluate(call.Args[0]), in.evaluate(call.Args[1]).Name
		if in.runtime == props.Machine {
			key = term.Literal(strings.Trim(call.Args[1].Where().Text(), `"`))
		}
		value = in.read(in.readMeta(account, key, call.Span), decl.Type, call.Span)
		_, stored := Ledger{}.Meta(account, key)
		in.run.MetaReads[stored.ID()] = decl
	default:
		value = in.evaluate(decl.Origin)
	}
	if in.runtime == props.Machine && decl.Type == script.TypeMonetary {
		in.failIf(term.IsNegative(value.Num), props.NegativeAmount, decl.Span)
	}
	var causes []*term.Term
	for i := earlier; decl.Origin != nil && i < len(in.run.Failures); i++ {
		causes = append(causes, in.run.Failures[i].Condition)
	}
	in.define(decl, value, causes...)
}

// define gives a variable its value. Properties see an arbitrary one where some cause keeps it from having one.
func (in *interpreter) define(decl *script.VarDecl, value Value, causes ...*term.Term) {
	in.values[decl], in.unevaluated[decl] = value, term.Or(append(causes, in.dependsOnFailed(decl))...)
	if in.unevaluated[decl] != term.False {
		standIn, facts := Variable(StandIn(in.Label, decl.Name), decl.Type, in.Colors)
		value, in.run.Facts = Choose(in.unevaluated[decl], standIn, value), append(in.run.Facts, facts...)
	}
	in.run.Variables[decl.Name] = value
}

func (in *interpreter) dependsOnFailed(decl *script.VarDecl) *term.Term {
	var causes []*term.Term
	script.Inspect(decl.Origin, func(node script.Node) bool {
		if use, ok := node.(*script.Variable); ok {
			causes = append(causes, in.unevaluated[use.Decl])
		}
		return true
	})
	return term.Or(causes...)
}

// check fails the run on an input that is not well formed.
func (in *interpreter) check(value Value, decl *script.VarDecl) {
	switch decl.Type {
	case script.TypeAccount:
		in.require(value.Name, lang.Accounts(), props.InvalidAccount, decl.Span)
	case script.TypeAsset, script.TypeMonetary:
		in.failIf(term.Not(isAsset(value)), props.OtherFailure, decl.Span)
		in.failIf(term.And(term.Boolean(!in.runtime.IsLedger2()), term.Not(term.Eq(value.Part, term.Empty))), props.OtherFailure, decl.Span)
	case script.TypePortion:
		in.failIf(term.Or(term.IsNegative(value.Num), term.And(term.Boolean(decl.Splice == nil), term.Lt(term.One, value.Num))), props.OtherFailure, decl.Span)
	}
}

// resolve is ledger 3 finding out what a script touches. Before the run it evaluates
// every expression, reached or not, on the initial state, and can fail there.
func (in *interpreter) resolve(s *script.Script) {
	cache := in.cache
	in.cache = balanceCache{}
	for _, statement := range s.Statements {
		script.Inspect(statement, func(node script.Node) bool {
			e, isExpr := node.(script.Expr)
			if isExpr = isExpr && node != statement; isExpr {
				in.evaluate(e)
			}
			return !isExpr
		})
	}
	in.cache = cache
}

// prefetch is the interpreters' early pass, which evaluates amounts and sources
// against the initial state and can fail there.
func (in *interpreter) prefetch(statement script.Statement) {
	switch statement := statement.(type) {
	case *script.Save:
		in.setAsset(in.evaluate(statement.Sent.Value))
		in.fetch(in.holding(in.evaluate(statement.Account), in.color))
	case *script.Send:
		in.setAsset(in.evaluate(statement.Sent.Value))
		eachAccount(statement.Source, func(from *script.FromAccount) {
			if from.Unbounded {
				return
			}
			if account := in.evaluate(from.Account); from.Swap == nil {
				in.fetch(in.holding(account, in.colored(in.optionalText(from.Color))))
			}
		})
	}
}

func eachAccount(root script.Source, visit func(*script.FromAccount)) {
	script.Inspect(root, func(node script.Node) bool {
		from, ok := node.(*script.FromAccount)
		if ok {
			visit(from)
		}
		return !ok
	})
}

func (in *interpreter) setAsset(asset Value) { in.asset, in.color = asset.Name, asset.Part }

// colored gives the colour of the statement's asset once a source has added its own. Two make no valid one.
func (in *interpreter) colored(own *term.Term) *term.Term {
	if in.color.Is(term.Empty) {
		return own
	}
	return term.If(term.Eq(own, term.Empty), in.color, term.If(term.Eq(in.color, term.Empty), own, term.Concat(in.color, underscore, own)))
}

func (in *interpreter) execute(statement script.Statement) {
	in.statement = statement.Where()
	switch statement := statement.(type) {
	case *script.Send:
		in.interpretSend(statement)
	case *script.Save:
		// The account cannot fail here: it has passed the early pass.
		amount := in.begin(statement.Sent)
		h := in.holding(in.evaluate(statement.Account), in.color)
		in.cache.loadWithoutStore(in.reached, h.equals)
		in.cache.touch(h, in.reached)
		balance := in.balance(h)
		if in.cache.tracksLoads {
			balance = in.cachedBalance(h)
		}
		in.save(h, balance, amount)
	case *script.Call:
		in.writeMeta(statement)
	}
}

func (in *interpreter) interpretSend(send *script.Send) {
	lingers := in.held != nil || in.runtime == props.Interpreter && hasNegativeShare(send.Source)
	in.signed = lingers || in.runtime == props.Interpreter && hasNegativeShare(send.Destination)
	amount := in.begin(send.Sent)
	if amount == nil {
		amount = in.takeAll(send.Source)
	} else {
		in.takeExactly(send.Source, amount)
	}
	if in.signed {
		in.holdSigned()
	}
	in.deliver(send.Destination, amount)
	in.notePosted(term.IsPositive(term.Add(in.delivered...)))
	// Without a negative pull, the shares of a destination always empty the queue.
	if !lingers {
		in.held = nil
	}
	in.endSend()
}

func (in *interpreter) noteSources() {
	for i, f := range in.queue {
		in.run.clauses[in.sources[i].FromAccount] = Clause{in.holding(f.account, f.color), f.pulled}
	}
}

func (in *interpreter) endSend() {
	in.noteSources()
	in.sources = nil
	in.settleSend()
}

// begin sets the statement's asset, and gives its amount or nil for all.
func (in *interpreter) begin(sent script.Sent) *term.Term {
	value := in.evaluate(sent.Value)
	in.setAsset(value)
	if sent.All {
		return nil
	}
	in.failIf(term.IsNegative(value.Num), props.NegativeAmount, sent.Span)
	return value.Num
}

func (in *interpreter) writeMeta(call *script.Call) {
	args := in.evaluateAll(call.Args)
	last := len(args) - 1
	kind := script.TypeOf(call.Args[last])
	text := in.render(args[last], kind, call.Span)
	if in.runtime == props.Ledger3 && kind == script.TypeAccount {
		text = term.Concat(term.Literal("@"), text)
	}
	if call.Name == "set_tx_meta" {
		in.setTxMeta(args[0].Name, text)
	} else {
		in.setAccountMeta(args[0], args[1].Name, text)
	}
}
