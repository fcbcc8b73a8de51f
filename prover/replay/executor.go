package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/script"
)

// executor is what one run on either runtime of ledger 2 has in common. Neither
// can be linked, so we run them ourselves. Assets go by their stored names here.
type executor struct {
	input     Input
	lookup    func(Holding) num.Num
	onMachine bool
	values    map[*script.VarDecl]Value
	// balanceNow answers balance() and overdraft().
	balanceNow func(slot) num.Num
	outcome    Outcome
}

// slot identifies a balance.
type slot struct{ account, asset string }

func newExecutor(input Input) executor {
	return executor{input: input, lookup: input.Lookup(), values: map[*script.VarDecl]Value{}}
}

func (x *executor) stored(s slot) num.Num {
	asset := StoredAs(s.asset)
	if !lang.Colors().Has(asset.Color) {
		return num.Num{}
	}
	return x.lookup(Holding{Account{Name: s.account}, asset})
}

// failIf ends the step that is being attempted.
func failIf(failed bool, kind, format string, args ...any) {
	if failed {
		panic(&Failure{Kind: kind, Message: fmt.Sprintf(format, args...)})
	}
}

// attempt keeps the first failure of a run.
func (x *executor) attempt(step func()) {
	defer func() {
		cause := recover()
		if failure, ok := cause.(*Failure); ok {
			x.outcome.Failure = cmp.Or(x.outcome.Failure, failure)
		} else if cause != nil {
			panic(cause)
		}
	}()
	step()
}

// define gives a variable its value if it can. A run goes on to the other variables, which properties may read.
func (x *executor) define(decl *script.VarDecl) {
	x.attempt(func() {
		switch call := decl.Meta(); {
		case decl.Origin == nil:
			text := x.input.Variables[decl.Name]
			x.values[decl] = ParseValue(text, decl.Type).flat()
			x.admit(text, decl)
		case call != nil:
			account, key := x.evaluate(call.Args[0]).Name, strings.Trim(call.Args[1].Where().Text(), `"`)
			if !x.onMachine {
				key = x.evaluate(call.Args[1]).Name
			}
			text, present := x.input.Meta(Account{Name: account}, key)
			failIf(!present, props.MissingMeta, "@%s has no metadata %q", account, key)
			x.values[decl] = x.admit(text, decl)
		default:
			x.values[decl] = x.evaluate(decl.Origin)
		}
	})
}

// admit reads the text of a variable.
func (x *executor) admit(text string, decl *script.VarDecl) Value {
	wellFormed, kind := true, props.OtherFailure
	switch decl.Type {
	case script.TypeAccount:
		wellFormed, kind = lang.Accounts().Has(text), props.InvalidAccount
	case script.TypeAsset:
		wellFormed = lang.StoredAssets().Has(text)
	case script.TypeMonetary:
		wellFormed = lang.StoredMonetaries().Has(text)
	case script.TypePortion:
		_, wellFormed = num.ParsePortion(text)
	case script.TypeNumber:
		wellFormed = lang.Numbers().Has(text)
		if x.onMachine {
			wellFormed, text = lang.JSONIntegers().Has(text), strings.TrimSpace(text)
		}
	}
	failIf(!wellFormed, kind, "$%s cannot be %q", decl.Name, text)
	value := ParseValue(text, decl.Type).flat()
	failIf(x.onMachine && decl.Type == script.TypeMonetary && value.Num.Sign() < 0, props.NegativeAmount, "$%s cannot be negative", decl.Name)
	return value
}

func (v Value) flat() Value { return Value{Num: v.Num, Name: Asset{v.Name, v.Part}.Stored()} }

// end runs the statements unless a variable failed, and gives what Runner.Run does.
func (x *executor) end(s *script.Script, statements func()) (Outcome, map[string]Value) {
	var computed map[string]Value
	for _, decl := range s.Vars {
		delete(computed, decl.Name)
		if value, ok := x.values[decl]; ok && decl.Origin != nil {
			if decl.Type == script.TypeAsset || decl.Type == script.TypeMonetary {
				asset := StoredAs(value.Name)
				value.Name, value.Part = asset.Name, asset.Color
			}
			if computed == nil {
				computed = map[string]Value{}
			}
			computed[decl.Name] = value
		}
	}
	if x.outcome.Failure == nil {
		x.attempt(statements)
	}
	if x.outcome.Failure != nil {
		return Outcome{Failure: x.outcome.Failure}, computed
	}
	slices.SortFunc(x.outcome.AccountMeta, func(a, b numscript.SetAccountMetadataRow) int {
		return cmp.Or(cmp.Compare(a.Account, b.Account), cmp.Compare(a.Key, b.Key))
	})
	return x.outcome, computed
}

func (x *executor) evaluate(e script.Expr) Value {
	switch e := e.(type) {
	case *script.Variable:
		value, ok := x.values[e.Decl]
		failIf(!ok, props.OtherFailure, "an earlier variable has failed")
		return value
	case *script.Asset:
		return Value{Name: e.Name}
	case *script.String:
		if x.onMachine {
			text, _ := strconv.Unquote(e.Text()) // The machine refuses a script where this fails.
			return Value{Name: text}
		}
		return Value{Name: e.Value}
	case *script.Number:
		return Value{Num: num.FromInt(e.Value)}
	case *script.Percent:
		return Value{Num: num.FromRat(e.Value)}
	case *script.Account:
		return Value{Name: x.accountName(e)}
	case *script.Monetary:
		asset := x.evaluate(e.Asset).Name
		return Value{Num: x.evaluate(e.Amount).Num, Name: asset}
	case *script.Negate:
		value := x.evaluate(e.Operand)
		return Value{Num: value.Num.Neg(), Name: value.Name}
	case *script.Binary:
		return x.compute(e)
	}
	return x.call(e.(*script.Call))
}

func (x *executor) accountName(account *script.Account) string {
	segments, interpolated := make([]string, len(account.Parts)), false
	for i, part := range account.Parts {
		if literal, ok := part.(*script.String); ok {
			segments[i] = literal.Value
			continue
		}
		kind := script.TypeOf(part)
		segments[i], interpolated = written(x.evaluate(part), kind), true
		failIf(kind != script.TypeAccount && kind != script.TypeString && kind != script.TypeNumber, props.OtherFailure, "an account's name cannot hold this type")
	}
	name := strings.Join(segments, ":")
	if interpolated && !lang.Accounts().Has(name) {
		failIf(true, props.InvalidAccount, "%q is not an account's name", name)
	}
	return name
}

func (x *executor) compute(e *script.Binary) Value {
	if e.Operator == '/' && x.onMachine {
		portion, _ := num.ParsePortion(e.Text())
		return Value{Num: portion}
	}
	left, right := x.evaluate(e.Left), x.evaluate(e.Right)
	if e.Operator == '/' {
		failIf(right.Num.Is(0), props.DivideByZero, "division by zero")
		return Value{Num: left.Num.Quo(right.Num)}
	}
	// A number has no name.
	requireAsset(left.Name, right.Name)
	if e.Operator == '-' {
		right.Num = right.Num.Neg()
	}
	return Value{Num: left.Num.Add(right.Num), Name: left.Name}
}

func requireAsset(wanted, found string) {
	if wanted != found {
		failIf(true, props.AssetMismatch, "expected an amount in %s, found one in %s", wanted, found)
	}
}

func requireNotNegative(amount num.Num) {
	if amount.Sign() < 0 {
		failIf(true, props.NegativeAmount, "the amount %s is negative", amount)
	}
}

func lackFunds(asset string, needed, found num.Num) {
	failIf(true, props.MissingFunds, "%s %s is needed, and only %s %s is there", asset, needed, asset, found)
}

func (x *executor) arguments(call *script.Call) []Value {
	args := make([]Value, len(call.Args))
	for i, arg := range call.Args {
		args[i] = x.evaluate(arg)
	}
	return args
}

func (x *executor) call(call *script.Call) Value {
	args := x.arguments(call)
	switch call.Name {
	case "get_asset":
		return Value{Name: args[0].Name}
	case "get_amount":
		return Value{Num: args[0].Num}
	}
	failIf(call.Name == "meta", props.OtherFailure, "meta() must be the whole value of a variable")
	balance := x.balanceNow(slot{args[0].Name, args[1].Name})
	if call.Name == "overdraft" {
		balance = num.Max(num.Num{}, balance.Neg())
	} else if balance.Sign() < 0 {
		failIf(true, props.NegativeBalance, "the balance of @%s is negative: %s %s", args[0].Name, args[1].Name, balance)
	}
	return Value{Num: balance, Name: args[1].Name}
}

// written gives a value as it goes into metadata.
func written(value Value, kind script.Type) string {
	if kind == script.TypePortion {
		return value.Num.Fraction()
	}
	return value.Given(kind)
}

func (x *executor) writeMeta(call *script.Call) {
	args := x.arguments(call)
	last := len(args) - 1
	key, text := args[last-1].Name, written(args[last], script.TypeOf(call.Args[last]))
	if call.Name == "set_tx_meta" {
		if x.outcome.TxMeta == nil {
			x.outcome.TxMeta = map[string]string{}
		}
		x.outcome.TxMeta[key] = text
		return
	}
	x.outcome.AccountMeta = append(slices.DeleteFunc(x.outcome.AccountMeta, func(row numscript.SetAccountMetadataRow) bool {
		return row.Account == args[0].Name && row.Key == key
	}), numscript.SetAccountMetadataRow{Account: args[0].Name, Key: key, Value: text})
}

func (x *executor) post(from slot, to string, amount num.Num) {
	asset := StoredAs(from.asset)
	x.outcome.Postings = append(x.outcome.Postings, Posting{Source: from.account, Destination: to, Asset: asset.Name, Color: asset.Color, Amount: amount.BigInt()})
}

// shares evaluates portions, where nil is `remaining`, and gives what they leave of the whole.
func (x *executor) shares(exprs []script.Expr) (portions []num.Num, left num.Num, hasRemaining bool) {
	portions, left = make([]num.Num, len(exprs)), num.Int(1)
	remaining := -1
	for i, e := range exprs {
		if e == nil {
			remaining = i
		} else {
			portions[i] = x.evaluate(e).Num
			left = left.Sub(portions[i])
		}
	}
	if remaining >= 0 {
		portions[remaining] = left
	}
	return portions, left, remaining >= 0
}

// divide rounds each share down, and hands out the rest one by one from the first.
func divide(amount num.Num, portions []num.Num) []num.Num {
	parts, rest := make([]num.Num, len(portions)), amount
	for i, portion := range portions {
		parts[i] = amount.Mul(portion).Floor()
		rest = rest.Sub(parts[i])
	}
	for i := 0; i < len(parts) && rest.Sign() > 0; i++ {
		parts[i], rest = parts[i].Add(num.Int(1)), rest.Sub(num.Int(1))
	}
	return parts
}
