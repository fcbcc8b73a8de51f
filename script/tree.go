// Package script reads Numscript into trees with spans.
package script

import (
	"math/big"

	"github.com/numprove/numprove/source"
)

// Script is a parsed and type-checked file. After errors it holds what could
// be read, with Bad nodes in the gaps: a required child is never nil.
type Script struct {
	File       *source.File
	Header     source.Span
	Features   []*String
	VarsBlock  source.Span
	Vars       []*VarDecl
	Statements []Statement
	Comments   []source.Span
	// HasHoles says that some variable has a Splice.
	HasHoles bool
}

// Node is any part of the tree.
type Node interface{ Where() source.Span }

// Type is the type of a value, as a script spells it.
type Type string

// The types. TypeAny is that of meta() and of what could not be read.
const (
	TypeAccount  Type = "account"
	TypeAsset    Type = "asset"
	TypeNumber   Type = "number"
	TypeMonetary Type = "monetary"
	TypePortion  Type = "portion"
	TypeString   Type = "string"
	TypeAny      Type = "any"
)

// VarDecl declares a variable. With no Origin, the caller gives its value.
type VarDecl struct {
	source.Span
	Type     Type
	TypeSpan source.Span
	// Name has no "$"; NameSpan covers it.
	Name     string
	NameSpan source.Span
	Origin   Expr
	Splice   *Splice
}

// Meta gives the call of meta() that is the variable's origin, or nil.
func (d *VarDecl) Meta() *Call {
	if call, ok := d.Origin.(*Call); ok && call.Name == "meta" {
		return call
	}
	return nil
}

// Expr is a value. The span of one in parentheses covers them.
type Expr interface {
	Node
	expr()
}

type (
	// Variable is a use of Decl, the latest earlier declaration of Name.
	Variable struct {
		source.Span
		Name string
		Decl *VarDecl
		// NameSpan covers "$name" alone, without any parentheses.
		NameSpan source.Span
	}
	// Asset is a literal such as USD/2.
	Asset struct {
		source.Span
		Name string
	}
	// String holds the text between the quotes, backslashes included.
	String struct {
		source.Span
		Value string
	}
	// Number is an integer literal.
	Number struct {
		source.Span
		Value *big.Int
	}
	// Percent is a literal such as 2.5%, whose Value is 1/40.
	Percent struct {
		source.Span
		Value *big.Rat
	}
	// Account is @a:$b:c. Each part between colons is a *String or a *Variable.
	Account struct {
		source.Span
		Parts []Expr
	}
	// Monetary is [Asset Amount].
	Monetary struct {
		source.Span
		Asset, Amount Expr
	}
	// Negate is -Operand.
	Negate struct {
		source.Span
		Operand Expr
	}
	// Binary has the Operator '+', '-' or '/'.
	Binary struct {
		source.Span
		Operator    byte
		Left, Right Expr
	}
	// Call applies a built-in function, as a value or as a statement.
	Call struct {
		source.Span
		Name     string
		NameSpan source.Span
		Args     []Expr
	}
	// Bad stands for an expression, source or destination that could not be read.
	Bad struct{ source.Span }
)

// Statement is a *Send, a *Save, a *Call, a *Print or a *Fail.
type Statement interface {
	Node
	statement()
}

// Sent is what a send or save is about: a monetary Value, or with All, as in
// [USD/2 *], an asset Value.
type Sent struct {
	source.Span
	All   bool
	Value Expr
}

type (
	// Send moves funds.
	Send struct {
		source.Span
		Sent        Sent
		Source      Source
		Destination Destination
	}
	// Save keeps funds from later sends.
	Save struct {
		source.Span
		Sent    Sent
		Account Expr
	}
	// Print and Fail are the machine's alone.
	Print struct {
		source.Span
		Value Expr
	}
	// Fail ends the run.
	Fail struct{ source.Span }
)

// Source is where a send takes funds from.
type Source interface {
	Node
	source()
}

type (
	// FromAccount is an account with its optional clauses: `\ Color`,
	// `allowing overdraft up to Overdraft`, `allowing unbounded overdraft`
	// and `with scaling through Swap`.
	FromAccount struct {
		source.Span
		Account, Color, Overdraft, Swap Expr
		Unbounded                       bool
	}
	// FromList is `{ a b }`, or with OneOf `oneof { a b }`.
	FromList struct {
		source.Span
		OneOf   bool
		Sources []Source
	}
	// FromCapped is `max Cap from Source`.
	FromCapped struct {
		source.Span
		Cap    Expr
		Source Source
	}
	// FromShares is `{ 1/3 from a  remaining from b }`.
	FromShares struct {
		source.Span
		Shares []SourceShare
	}
	// SourceShare has a nil Portion for `remaining`.
	SourceShare struct {
		source.Span
		Portion Expr
		Source  Source
	}
)

// Destination is where a send puts funds.
type Destination interface {
	Node
	destination()
}

type (
	// ToAccount is a plain account.
	ToAccount struct {
		source.Span
		Account Expr
	}
	// Kept gives funds back to their sources.
	Kept struct{ source.Span }
	// ToList is `{ max m to a  remaining to b }`, or with OneOf its `oneof`
	// form. The last clause is the `remaining` one.
	ToList struct {
		source.Span
		OneOf   bool
		Clauses []Clause
	}
	// ToShares is `{ 1/3 to a  remaining kept }`, and a lone `{ remaining to a }`.
	ToShares struct {
		source.Span
		Clauses []Clause
	}
	// Clause has a cap or a portion as its Limit, which is nil for `remaining`.
	Clause struct {
		source.Span
		Limit Expr
		To    Destination
	}
)

// Portions has nil for `remaining`.
func (f *FromShares) Portions() []Expr {
	portions := make([]Expr, len(f.Shares))
	for i, share := range f.Shares {
		portions[i] = share.Portion
	}
	return portions
}

// Limits gives the cap or portion of each clause.
func Limits(clauses []Clause) []Expr {
	limits := make([]Expr, len(clauses))
	for i, clause := range clauses {
		limits[i] = clause.Limit
	}
	return limits
}

func (*Variable) expr() {}
func (*Asset) expr()    {}
func (*String) expr()   {}
func (*Number) expr()   {}
func (*Percent) expr()  {}
func (*Account) expr()  {}
func (*Monetary) expr() {}
func (*Negate) expr()   {}
func (*Binary) expr()   {}
func (*Call) expr()     {}
func (*Bad) expr()      {}

func (*Send) statement()  {}
func (*Save) statement()  {}
func (*Call) statement()  {}
func (*Print) statement() {}
func (*Fail) statement()  {}

func (*FromAccount) source() {}
func (*FromList) source()    {}
func (*FromCapped) source()  {}
func (*FromShares) source()  {}
func (*Bad) source()         {}

func (*ToAccount) destination() {}
func (*Kept) destination()      {}
func (*ToList) destination()    {}
func (*ToShares) destination()  {}
func (*Bad) destination()       {}
