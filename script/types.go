package script

import "strings"

var typeNames = []string{
	string(TypeAccount), string(TypeAsset), string(TypeMonetary), string(TypeNumber), string(TypePortion), string(TypeString),
}

// TypeOf gives the type of an expression from Parse, or TypeAny if it has none.
func TypeOf(e Expr) Type {
	switch e := e.(type) {
	case *Variable:
		if e.Decl != nil {
			return e.Decl.Type
		}
	case *Asset:
		return TypeAsset
	case *String:
		return TypeString
	case *Number:
		return TypeNumber
	case *Percent:
		return TypePortion
	case *Account:
		return TypeAccount
	case *Monetary:
		return TypeMonetary
	case *Negate:
		return arithmeticType(e.Operand)
	case *Binary:
		if e.Operator == '/' {
			return TypePortion
		}
		return arithmeticType(e.Left)
	case *Call:
		if result := Builtins[e.Name].Result; result != "" {
			return result
		}
	}
	return TypeAny
}

func arithmeticType(operand Expr) Type {
	if t := TypeOf(operand); t == TypeNumber || t == TypeMonetary {
		return t
	}
	return TypeAny
}

// withArticle reads "an account" or "a number".
func (t Type) withArticle() string {
	if t[0] == 'a' {
		return "an " + string(t)
	}
	return "a " + string(t)
}

// Features are all the flags that the official runtime knows.
var Features = []string{
	"experimental-account-interpolation",
	"experimental-asset-colors",
	"experimental-asset-scaling",
	"experimental-get-amount-function",
	"experimental-get-asset-function",
	"experimental-mid-script-function-call",
	"experimental-oneof",
	"experimental-overdraft-function",
	"experimental-scoped-function",
}

// Signature describes a built-in function.
type Signature struct {
	// Params has TypeAny where any value will do.
	Params []Type
	// Result is empty for a Statement, which has no value.
	Result    Type
	Statement bool
}

// Builtins are the functions that a script may call, by name.
var Builtins = map[string]Signature{
	"balance":          {Params: []Type{TypeAccount, TypeAsset}, Result: TypeMonetary},
	"overdraft":        {Params: []Type{TypeAccount, TypeAsset}, Result: TypeMonetary},
	"meta":             {Params: []Type{TypeAccount, TypeString}, Result: TypeAny},
	"get_asset":        {Params: []Type{TypeMonetary}, Result: TypeAsset},
	"get_amount":       {Params: []Type{TypeMonetary}, Result: TypeNumber},
	"scoped":           {Params: []Type{TypeAccount, TypeString}, Result: TypeAccount},
	"set_tx_meta":      {Params: []Type{TypeString, TypeAny}, Statement: true},
	"set_account_meta": {Params: []Type{TypeAccount, TypeString, TypeAny}, Statement: true},
}

// usage reads "balance(account, asset)".
func (s Signature) usage(name string) string {
	params := make([]string, len(s.Params))
	for i, param := range s.Params {
		params[i] = string(param)
	}
	return name + "(" + strings.Join(params, ", ") + ")"
}
