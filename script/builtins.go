package script

import "strings"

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
