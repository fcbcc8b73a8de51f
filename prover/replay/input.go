// Package replay runs scripts on the official runtime and reads the results.
package replay

import (
	"math/big"

	"github.com/formancehq/numscript"

	"github.com/numprove/numprove/source"
)

// Runtime names the reference that every report is about.
const Runtime = "numscript interpreter v0.2.0"

// Input is what a run depends on, in the form that `numscript run` takes.
type Input struct {
	Variables map[string]string          `json:"variables"`
	Balances  numscript.Balances         `json:"balances"`
	Metadata  numscript.AccountsMetadata `json:"metadata"`
}

// Posting is one movement of funds.
type Posting = numscript.Posting

// Account is a name in a scope, which is usually empty.
type Account struct{ Name, Scope string }

// String spells the account in the property language.
func (a Account) String() string {
	if a.Scope != "" {
		return `scoped(@` + a.Name + `, "` + a.Scope + `")`
	}
	return "@" + a.Name
}

// Asset is a name in a colour, which is usually empty.
type Asset struct{ Name, Color string }

// String spells the asset in the property language.
func (a Asset) String() string {
	if a.Color != "" {
		return a.Name + ` \ "` + a.Color + `"`
	}
	return a.Name
}

// Holding identifies one balance.
type Holding struct {
	Account Account
	Asset   Asset
}

// Change is what a run did to one balance.
type Change struct {
	Holding
	Before, After *big.Int
}

// Outcome is the result of one run. A failed run has nothing but its Failure.
type Outcome struct {
	Failure     *Failure
	Postings    []Posting
	TxMeta      map[string]string
	AccountMeta numscript.SetAccountsMetadata
}

// Failure says why a run was rejected.
type Failure struct {
	// Kind is spelled as in fails(KIND), such as "missing_funds".
	Kind string
	// Message is the runtime's own.
	Message string
	Span    source.Span
}
