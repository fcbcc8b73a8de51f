// Package model says what scripts and IR do to a ledger, as terms over all their inputs.
package model

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
)

// Value is any value of a script or a property. A number, portion or truth has
// only Num. A string has only Name. An account has a Name and its scope as
// Part, an asset a Name and its colour, and a monetary is an asset with a Num.
type Value struct{ Num, Name, Part *term.Term }

func Named(name *term.Term) Value { return Value{Name: name, Part: term.Empty} }

// Asset gives that of a monetary, or the asset itself.
func (v Value) Asset() Value { return Value{Name: v.Name, Part: v.Part} }

// Stored is an asset's name on ledger 2, where a colour is part of it.
func (v Value) Stored() *term.Term {
	if v.Part.Is(term.Empty) {
		return v.Name
	}
	return term.If(term.Eq(v.Part, term.Empty), v.Name, term.Read(term.Stored, term.Concat(v.Name, underscore, v.Part)))
}

// Terms lists the fields that the value has.
func (v Value) Terms() []*term.Term {
	terms := make([]*term.Term, 0, 3)
	for _, t := range [...]*term.Term{v.Num, v.Name, v.Part} {
		if t != nil {
			terms = append(terms, t)
		}
	}
	return terms
}

func Flatten(values []Value) (terms []*term.Term) {
	for _, value := range values {
		terms = append(terms, value.Terms()...)
	}
	return terms
}

// Is reports whether two values are written the same.
func (v Value) Is(other Value) bool {
	return slices.EqualFunc(v.Terms(), other.Terms(), (*term.Term).Is)
}

func (v Value) Equals(other Value) *term.Term { return term.AllEqual(v.Terms(), other.Terms()) }

func Choose(condition *term.Term, then, otherwise Value) Value {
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

// Holding identifies one balance.
type Holding struct{ Account, Asset Value }

func (h Holding) Terms() []*term.Term {
	return []*term.Term{h.Account.Name, h.Account.Part, h.Asset.Name, h.Asset.Part}
}

func (h Holding) Key() [4]term.ID {
	return [4]term.ID{h.Account.Name.ID(), h.Account.Part.ID(), h.Asset.Name.ID(), h.Asset.Part.ID()}
}

func (h Holding) constAccount() (key [2]term.ID, isConst bool) {
	return [2]term.ID{h.Account.Name.ID(), h.Account.Part.ID()}, h.Account.Name.IsConst() && h.Account.Part.IsConst()
}

func (h Holding) equals(other Holding) *term.Term { return term.AllEqual(h.Terms(), other.Terms()) }

// The unknown functions that describe the ledger before the first run.
const (
	BalanceFunction = "balance"
	HasMetaFunction = "has meta"
	MetaFunction    = "meta"
	// HasRowFunction says whether an account has a row, even of zero, in any scale of an asset.
	HasRowFunction = "has row"
	// UsedFunction says whether an account exists, as any does that has a balance or metadata.
	UsedFunction = "used"
)

// Ledger is the state after some runs, of which the failed ones changed nothing.
// The empty Ledger is an arbitrary state.
type Ledger []*Run

func (l Ledger) Balance(h Holding) *term.Term {
	parts := []*term.Term{term.Unknown(BalanceFunction, term.Int, h.Terms()...)}
	for _, run := range l {
		if run.empties {
			parts = parts[:0]
		}
		parts = append(parts, run.Delta(Exactly(h)))
	}
	return term.Add(parts...)
}

// Initial gives the state before any real run.
func (l Ledger) Initial() Ledger {
	if len(l) > 0 && l[0].empties {
		return l[:1]
	}
	return nil
}

func (l Ledger) Meta(account Value, key *term.Term) (present, text *term.Term) {
	present = term.Unknown(HasMetaFunction, term.Bool, account.Name, account.Part, key)
	text = term.UnknownText(MetaFunction, lang.Anything(), account.Name, account.Part, key)
	hasDefaults, isNew := l.HasDefaults(), term.Not(term.Unknown(UsedFunction, term.Bool, account.Name))
	for _, run := range l {
		if hasDefaults && !run.empties {
			used := run.uses(account)
			present, text = run.chart.withDefault(term.And(run.defaults, isNew, used), account, key, present, text)
			isNew = term.And(isNew, term.Not(used))
		}
		present, text = run.overwrite(run.AccountMeta, []*term.Term{account.Name, account.Part, key}, present, text)
	}
	return present, text
}

// HasDefaults reports whether some run may give new accounts the chart's metadata.
func (l Ledger) HasDefaults() bool {
	return slices.ContainsFunc(l, func(run *Run) bool { return !run.empties && run.defaults != term.False })
}

// TxMeta gives what the last of the runs to write a key of the transaction's metadata wrote.
func (l Ledger) TxMeta(key *term.Term) (present, text *term.Term) {
	present, text = term.False, term.Empty
	for _, run := range l {
		present, text = run.overwrite(run.TxMeta, []*term.Term{key}, present, text)
	}
	return present, text
}

// Success is true when every run that takes place commits.
func (l Ledger) Success() *term.Term {
	each := make([]*term.Term, len(l))
	for i, run := range l {
		if each[i] = run.Success; run.skipped != nil {
			each[i] = term.Or(run.skipped, run.Success)
		}
	}
	return term.And(each...)
}

// Total adds up something over the runs.
func (l Ledger) Total(of func(*Run) *term.Term) *term.Term {
	amounts := []*term.Term{term.Zero}
	for _, run := range l {
		amounts = append(amounts, of(run))
	}
	return term.Add(amounts...)
}

func (l Ledger) UsesScaling() bool {
	return slices.ContainsFunc(l, func(run *Run) bool { return len(run.Swaps) > 0 })
}

// Emptied is the state in which all balances are 0.
func Emptied() Ledger { return Ledger{{Success: term.True, empties: true}} }
