// Package props reads, checks and prints the property language.
package props

import (
	"math/big"

	"github.com/numprove/numprove/source"
)

// Type is the type of an expression, as messages spell it.
type Type string

// The types. An int is accepted wherever a portion, any exact rational, is.
const (
	Bool    Type = "bool"
	Int     Type = "int"
	Portion Type = "portion"
	Account Type = "account"
	Asset   Type = "asset"
	String  Type = "string"
	// Monetary is the type of a script variable only: as an expression, the
	// variable is its amount, an Int.
	Monetary Type = "monetary"
)

// Kind says what an Expr is and which of its fields count.
type Kind int

// The kinds that parsing gives.
const (
	// Bad could not be read or checked.
	Bad Kind = iota
	// Number is an integer or percentage literal: Value.
	Number
	// Text is a string literal: Name holds what is between the quotes,
	// backslashes included, as in Numscript.
	Text
	// Variable is $Name.
	Variable
	// AccountName is @a:$b. Args are its parts: Text, Variable and, for an id, Bound.
	AccountName
	// Pattern is @a:*:**. Args are as in an AccountName, or Wildcard. An
	// AccountName after `in` becomes a Pattern too.
	Pattern
	// Wildcard has the Name "*" or "**"; in a #![block] shape, "_".
	Wildcard
	// AssetName is a literal asset: Name.
	AssetName
	// Amount is [Args[0] Args[1]], an asset and an int.
	Amount
	// Operator has an Op and Args.
	Operator
	// Binding has an Op, Binders, and the body as Args[0].
	Binding
	// Word is Name, or Name(Args) when Called. Checking resolves it to one of
	// the kinds below.
	Word

	// Builtin is one of the language's atoms or functions: Op and Args.
	// An asset left out is filled in as an Implicit last argument. The kind in
	// fails(KIND) is a Text argument. distinct_accounts and plain_ids hold
	// their meaning as one Implicit argument.
	Builtin
	// Alias is a use of Let. Args[0] is its checked value, shared by all uses.
	Alias
	// Apply is a call of Fn on Args.
	Apply
	// Bound is a use of Binder.
	Bound
)

// Expr is one node of a formula. Trees are never changed once built: checking
// makes a typed copy.
type Expr struct {
	// Span covers any parentheses around the node; NameSpan only its name,
	// keyword or operator.
	source.Span
	NameSpan source.Span
	Kind     Kind
	Op       Op
	Type     Type
	Name     string
	Value    *big.Rat
	Args     []*Expr
	Called   bool
	// Implicit marks a tree that checking supplied. It has no span.
	Implicit bool
	// OfAssets marks an `and` or an `or` by which checking added a condition on assets to a comparison.
	// It is spelled as the comparison, which is Args[1].
	OfAssets bool
	// Step is "first" in first.success, first.sent(...) and first.$name.
	Step string
	// Invariant names the invariant that this is the whole formula of.
	Invariant string

	Binders []*Binder
	// Triggers has one list of terms for each #![trigger ...], and Blocks one
	// shape for each #![block ...].
	Triggers [][]*Expr
	Blocks   []*Expr

	Let    *Let
	Fn     *Fn
	Binder *Binder
	// Term is the prover's own; see Modelled.
	Term any
}

// Binder is `Name in D`. Its Type is Account, Asset, Int or, for `ids`, String.
// Pattern narrows an Account when D is a pattern. An id's Name starts with "$".
type Binder struct {
	source.Span
	Name     string
	NameSpan source.Span
	Type     Type
	Pattern  *Expr
}

// OverLedger reports whether the variable ranges over what the ledger holds.
func (b *Binder) OverLedger() bool { return b.Type == Account || b.Type == Asset }

// IsID reports whether e is a use of a variable that ranges over `ids`.
func (e *Expr) IsID() bool { return e.Kind == Bound && e.Type == String }
