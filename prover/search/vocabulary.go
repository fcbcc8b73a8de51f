package search

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
)

// MovesMoney is true of a run that makes a posting.
var MovesMoney = func() *props.Expr {
	a, x := &props.Binder{Name: "a", Type: props.Account}, &props.Binder{Name: "x", Type: props.Asset}
	return props.Greater.Of(props.Sum.Over([]*props.Binder{a, x}, props.Sent.Of(a.Use(), x.Use())), props.Whole(0))
}()

// maxParties bounds the pairs of accounts that conditions speak of.
const maxParties = 16

// Parties are the sources and destinations, but for @world, that matter most to
// a formula: those that variables choose or that it names, then the others.
func (s *Session) Parties(formula *props.Expr) []*props.Expr {
	named := props.Named(formula)
	first := slices.DeleteFunc(slices.Clone(s.Spec.Parties), func(party *props.Expr) bool {
		return !party.HasVariable() && !slices.ContainsFunc(named, party.Is)
	})
	named = slices.DeleteFunc(named, func(e *props.Expr) bool { return e.Kind != props.AccountName })
	parties := slices.DeleteFunc(props.Unique(slices.Concat(first, named, s.Spec.Parties)), props.World.Is)
	return parties[:min(maxParties, len(parties))]
}

// Amounts are the numbers and monetaries that come from outside the script.
func (s *Session) Amounts() []*props.Expr { return s.chosen(script.TypeNumber, script.TypeMonetary) }

// Portions are the portions that come from outside the script.
func (s *Session) Portions() []*props.Expr { return s.chosen(script.TypePortion) }

func (s *Session) chosen(kinds ...script.Type) (uses []*props.Expr) {
	for _, v := range s.Variables {
		if slices.Contains(kinds, v.Type) && (v.Origin == nil || v.Meta() != nil) {
			uses = append(uses, v.Use())
		}
	}
	return uses
}

// Balances gives an account's balance before the run, in each of the first few assets.
func (s *Session) Balances(account *props.Expr) (balances []*props.Expr) {
	assets := s.Spec.Assets[:min(4, len(s.Spec.Assets))]
	if s.Spec.DefaultAsset != nil {
		assets = []*props.Expr{s.Spec.DefaultAsset}
	}
	for _, asset := range assets {
		if asset.Kind != props.Bad {
			balances = append(balances, s.Spec.Atom(props.Before, account, asset))
		}
	}
	return balances
}
