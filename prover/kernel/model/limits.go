package model

import (
	"math/big"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/source"
)

// Limits says which limits on what ledger 3 can store are modelled.
type Limits struct{ Amounts, Assets, Accounts bool }

// Capacity is the least amount that ledger 3 cannot hold.
var Capacity = num.FromInt(new(big.Int).Lsh(big.NewInt(1), 256))

// checkKeys fails a run that writes metadata under a key which ledger 3 cannot store.
func (in *interpreter) checkKeys() {
	for _, write := range slices.Concat(in.run.TxMeta, in.run.AccountMeta) {
		fits := term.Matches(write.Place[len(write.Place)-1], lang.Ledger3Keys())
		in.failIf(term.And(write.Condition, term.Not(fits)), props.OtherFailure, source.Span{})
	}
}

// checkLimits fails a run whose postings ledger 3 cannot store, wherever the script got their values.
func (in *interpreter) checkLimits() {
	var nowhere source.Span
	for _, totals := range []*Tally{&in.run.Sent, &in.run.Received} {
		for i := 0; in.Limits.Amounts && i < len(totals.Entries); i++ {
			total := totals.total(Exactly(totals.Entries[i].Holding))
			in.failIf(term.Le(term.Number(Capacity), total), props.OtherFailure, nowhere)
		}
	}
	if in.Limits.Accounts {
		for _, party := range in.run.Parties() {
			in.failIf(term.And(party.When, in.isTooLong(party.Account.Name)), props.InvalidAccount, nowhere)
		}
		for _, write := range in.run.AccountMeta {
			in.failIf(term.And(write.Condition, in.isTooLong(write.Place[0])), props.InvalidAccount, nowhere)
		}
	}
	for i := 0; in.Limits.Assets && i < len(in.run.Sent.Entries); i++ {
		entry := in.run.Sent.Entries[i]
		if fits := isStorable(entry.Asset.Name); fits != term.True {
			in.failIf(term.And(term.IsPositive(term.Add(entry.Amounts...)), term.Not(fits)), props.OtherFailure, nowhere)
		}
	}
}

// isStorable asks of the whole text where an asset was read from one, so that an input can be spelled.
// A text that is not an asset or a monetary has failed the run already.
func isStorable(asset *term.Term) *term.Term {
	if asset.Op() == term.OpRead && term.Reading(asset.Name()) == term.AssetOf {
		return term.Matches(asset.Arg(0), lang.MustCompile(props.Ledger3AssetRegex+`( .*)?`))
	}
	return term.Matches(asset, lang.Ledger3Assets())
}

// isTooLong leaves the answer open for an account with several variables in it, since there are
// too many ways to share the length among them. A proof then covers both answers.
func (in *interpreter) isTooLong(account *term.Term) *term.Term {
	hasSeveral := false
	term.Visit(func(t *term.Term) bool {
		if t.Sort() != term.Text {
			return false
		}
		hasSeveral = hasSeveral || len(slices.DeleteFunc(t.Pieces(), (*term.Term).IsConst)) > 1
		return !hasSeveral
	}, account)
	if hasSeveral {
		in.run.Loose = true
		return term.Unknown(Label("too long", account), term.Bool)
	}
	return term.Not(term.Matches(account, lang.Ledger3Accounts()))
}
