// Package encode translates scripts and properties to terms.
package encode

import (
	"slices"

	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/term"
)

// Value is any value of a script or a property. A number, portion or truth has
// only Num. A string has only Name. An account has a Name and its scope as
// Part, an asset a Name and its colour, and a monetary is an asset with a Num.
type Value struct{ Num, Name, Part *term.Term }

func named(name *term.Term) Value { return Value{Name: name, Part: term.Empty} }

// terms lists the fields that the value has.
func (v Value) terms() []*term.Term {
	terms := make([]*term.Term, 0, 3)
	for _, t := range [...]*term.Term{v.Num, v.Name, v.Part} {
		if t != nil {
			terms = append(terms, t)
		}
	}
	return terms
}

func flatten(values []Value) []*term.Term {
	var terms []*term.Term
	for _, value := range values {
		terms = append(terms, value.terms()...)
	}
	return terms
}

// is reports whether two values are written the same.
func (v Value) is(other Value) bool {
	return slices.EqualFunc(v.terms(), other.terms(), (*term.Term).Is)
}

func (v Value) equals(other Value) *term.Term { return term.AllEqual(v.terms(), other.terms()) }

func choose(condition *term.Term, then, otherwise Value) Value {
	pick := func(a, b *term.Term) *term.Term {
		if a == nil {
			return nil
		}
		return term.If(condition, a, b)
	}
	return Value{pick(then.Num, otherwise.Num), pick(then.Name, otherwise.Name), pick(then.Part, otherwise.Part)}
}

var worldName = term.Literal("world")

func isWorld(account Value) *term.Term { return term.Eq(account.Name, worldName) }

// holding identifies one balance.
type holding struct{ account, asset Value }

func (h holding) terms() []*term.Term {
	return []*term.Term{h.account.Name, h.account.Part, h.asset.Name, h.asset.Part}
}

func (h holding) key() [4]term.ID {
	return [4]term.ID{h.account.Name.ID, h.account.Part.ID, h.asset.Name.ID, h.asset.Part.ID}
}

func (h holding) isConst() bool {
	return h.account.Name.IsConst() && h.account.Part.IsConst() && h.asset.Name.IsConst() && h.asset.Part.IsConst()
}

func (h holding) equals(other holding) *term.Term { return term.AllEqual(h.terms(), other.terms()) }

// The unknown functions that describe the ledger before the first run.
const (
	balanceFunction = "balance"
	hasMetaFunction = "has meta"
	metaFunction    = "meta"
	// hasRowFunction says whether an account has a row, even of zero, in any scale of an asset.
	hasRowFunction = "has row"
)

// Ledger is the state after some runs, of which the failed ones changed nothing.
// The empty Ledger is an arbitrary state.
type Ledger []*Run

func (l Ledger) balance(h holding) *term.Term {
	parts := []*term.Term{term.Unknown(balanceFunction, term.Int, h.terms()...)}
	for _, run := range l {
		if run.empties {
			parts = parts[:0]
		}
		parts = append(parts, run.delta(exactly(h)))
	}
	return term.Add(parts...)
}

// start gives the state before any real run.
func (l Ledger) start() Ledger {
	if len(l) > 0 && l[0].empties {
		return l[:1]
	}
	return nil
}

func (l Ledger) meta(account Value, key *term.Term) (present, text *term.Term) {
	present = term.Unknown(hasMetaFunction, term.Bool, account.Name, account.Part, key)
	text = term.UnknownText(metaFunction, lang.Anything(), account.Name, account.Part, key)
	for _, run := range l {
		present, text = run.overwrite(run.accountMeta, []*term.Term{account.Name, account.Part, key}, present, text)
	}
	return present, text
}
