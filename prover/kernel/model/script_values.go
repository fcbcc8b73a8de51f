package model

import (
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

func (in *interpreter) evaluate(e script.Expr) Value {
	switch e := e.(type) {
	case *script.Variable:
		return in.values[e.Decl]
	case *script.Asset:
		return Named(term.Literal(e.Name))
	case *script.String:
		if text, err := strconv.Unquote(e.Text()); in.runtime == props.Machine && err == nil {
			return Value{Name: term.Literal(text)}
		}
		return Value{Name: term.Literal(e.Value)}
	case *script.Number:
		return Value{Num: term.Number(num.FromInt(e.Value))}
	case *script.Percent:
		return Value{Num: term.Number(num.FromRat(e.Value))}
	case *script.Account:
		return in.interpolate(e)
	case *script.Monetary:
		asset := in.evaluate(e.Asset)
		return Value{in.evaluate(e.Amount).Num, asset.Name, asset.Part}
	case *script.Negate:
		value := in.evaluate(e.Operand)
		value.Num = term.Neg(value.Num)
		return value
	case *script.Binary:
		return in.compute(e)
	}
	return in.call(e.(*script.Call))
}

func (in *interpreter) evaluateAll(exprs []script.Expr) []Value {
	values := make([]Value, len(exprs))
	for i, e := range exprs {
		values[i] = in.evaluate(e)
	}
	return values
}

func (in *interpreter) optionalText(e script.Expr) *term.Term {
	if e == nil {
		return term.Empty
	}
	return in.evaluate(e).Name
}

// limit evaluates a cap or an overdraft, which counts as 0 if negative.
func (in *interpreter) limit(e script.Expr) *term.Term { return term.Max(term.Zero, in.amountOf(e)) }

// amountOf evaluates a monetary that must be in the statement's asset.
func (in *interpreter) amountOf(e script.Expr) *term.Term {
	value := in.evaluate(e)
	in.failIf(term.Not(value.Asset().Equals(Value{Name: in.asset, Part: in.color})), props.AssetMismatch, e.Where())
	return value.Num
}

func (in *interpreter) interpolate(account *script.Account) Value {
	parts := make([]*term.Term, len(account.Parts))
	for i, part := range account.Parts {
		kind := script.TypeOf(part)
		castable := kind == script.TypeAccount || kind == script.TypeString || kind == script.TypeNumber
		in.failIf(term.Boolean(!castable), props.OtherFailure, account.Span)
		parts[i] = in.render(in.evaluate(part), kind, account.Span)
	}
	name := JoinSegments(parts)
	in.require(name, lang.Accounts(), props.InvalidAccount, account.Span)
	return Named(name)
}

var colon, space, underscore = term.Literal(":"), term.Literal(" "), term.Literal("_")

func JoinSegments(parts []*term.Term) *term.Term {
	joined := []*term.Term{parts[0]}
	for _, part := range parts[1:] {
		joined = append(joined, colon, part)
	}
	return term.Concat(joined...)
}

func renderMonetary(asset, amount *term.Term) *term.Term {
	return term.Concat(asset, space, term.RenderInt(amount))
}

// render gives a value as the runtime writes it, which a scoped account cannot be.
func (in *interpreter) render(value Value, kind script.Type, at source.Span) *term.Term {
	switch kind {
	case script.TypeNumber:
		return term.RenderInt(value.Num)
	case script.TypePortion:
		return term.RenderFraction(value.Num)
	case script.TypeMonetary:
		return renderMonetary(value.Stored(), value.Num)
	case script.TypeAsset:
		return value.Stored()
	case script.TypeAccount:
		in.failIf(term.Not(term.Eq(value.Part, term.Empty)), props.OtherFailure, at)
	}
	return value.Name
}

// read is parse for a script's runtime. It gives one value on all of them, and they differ in what they refuse.
func (in *interpreter) read(text *term.Term, kind script.Type, at source.Span) Value {
	plain, stored := lang.Assets(), lang.StoredAssets()
	switch {
	case kind == script.TypeNumber && in.runtime == props.Machine:
		in.require(text, lang.JSONIntegers(), props.OtherFailure, at)
		return Value{Num: term.Read(term.AsNumber, text)}
	case kind != script.TypeAsset && kind != script.TypeMonetary || in.Colors == term.False:
		return in.parse(text, kind, at)
	case kind == script.TypeMonetary:
		plain, stored = lang.Monetaries(), lang.StoredMonetaries()
	}
	isPlain := term.Matches(text, plain)
	in.require(text, stored, props.OtherFailure, at)
	in.failIf(term.And(term.Boolean(!in.runtime.IsLedger2()), term.Not(isPlain)), props.OtherFailure, at)
	value := Value{Name: term.Read(term.AssetOf, text), Part: term.If(isPlain, term.Empty, term.Read(term.ColorOf, text))}
	if kind == script.TypeMonetary {
		value.Num = term.Read(term.AmountOf, text)
	} else {
		value.Name = term.If(isPlain, text, value.Name)
	}
	return value
}

// parse reads a metadata text as a value of a type.
func (e *engine) parse(text *term.Term, kind script.Type, at source.Span) Value {
	switch kind {
	case script.TypeAccount:
		e.require(text, lang.Accounts(), props.InvalidAccount, at)
		return Named(text)
	case script.TypeAsset:
		e.require(text, lang.Assets(), props.OtherFailure, at)
		return Named(text)
	case script.TypeNumber:
		e.require(text, lang.Numbers(), props.OtherFailure, at)
		return Value{Num: term.Read(term.AsNumber, text)}
	case script.TypePortion:
		e.failIf(term.Not(term.Read(term.IsPortion, text)), props.OtherFailure, at)
		return Value{Num: term.Read(term.AsPortion, text)}
	case script.TypeMonetary:
		e.require(text, lang.Monetaries(), props.OtherFailure, at)
		return Value{term.Read(term.AmountOf, text), term.Read(term.AssetOf, text), term.Empty}
	}
	return Value{Name: text}
}

func (in *interpreter) compute(e *script.Binary) Value {
	if e.Operator == '/' && in.runtime == props.Machine && !script.Spliced(e) {
		// It is one literal there, in which a leading zero means octal.
		portion, _ := num.ParsePortion(e.Text())
		return Value{Num: term.Number(portion)}
	}
	left, right := in.evaluate(e.Left), in.evaluate(e.Right)
	if e.Operator == '/' {
		in.failIf(term.Eq(right.Num, term.Zero), props.DivideByZero, e.Span)
		return Value{Num: term.Quo(left.Num, right.Num)}
	}
	if left.Name != nil && right.Name != nil {
		in.failIf(term.Not(left.Asset().Equals(right.Asset())), props.AssetMismatch, e.Span)
	}
	if e.Operator == '-' {
		right.Num = term.Neg(right.Num)
	}
	left.Num = term.Add(left.Num, right.Num)
	return left
}

func (in *interpreter) call(call *script.Call) Value {
	args := in.evaluateAll(call.Args)
	switch call.Name {
	case "balance", "overdraft":
		h := Holding{args[0], args[1].Asset()}
		in.ask(h)
		balance := in.cachedBalance(h)
		if call.Name == "overdraft" {
			balance = term.Max(term.Zero, term.Neg(balance))
		}
		in.failIf(term.IsNegative(balance), props.NegativeBalance, call.Span)
		return Value{balance, args[1].Name, args[1].Part}
	case "get_asset":
		return args[0].Asset()
	case "get_amount":
		return Value{Num: args[0].Num}
	case "scoped":
		in.require(args[1].Name, lang.Scopes(), props.OtherFailure, call.Span)
		return Value{Name: args[0].Name, Part: args[1].Name}
	}
	// A meta() inside an expression always fails, and may stand for any type.
	in.failIf(term.True, props.OtherFailure, call.Span)
	return Value{term.Zero, term.Empty, term.Empty}
}
