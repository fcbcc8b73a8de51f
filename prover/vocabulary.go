package prover

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
)

// maxParties bounds the pairs of accounts that conditions speak of.
const maxParties = 16

// Parties are the sources and destinations, but for @world, that matter most to
// a formula: those that variables choose or that it names, then the others.
func (s *Session) Parties(formula *props.Expr) []string {
	var named, first, last []string
	for _, e := range props.Named(formula) {
		named = append(named, e.String())
	}
	for _, party := range s.Spec.Env.Parties {
		switch {
		case party == "@world":
		case strings.Contains(party, "$") || slices.Contains(named, party):
			first = append(first, party)
		default:
			last = append(last, party)
		}
	}
	for _, e := range props.Named(formula) {
		if text := e.String(); e.Kind == props.AccountName && text != "@world" && !slices.Contains(first, text) {
			first = append(first, text)
		}
	}
	parties := slices.Concat(first, last)
	return parties[:min(maxParties, len(parties))]
}

// Amounts are the numbers and monetaries that come from outside the script, as "$name".
func (s *Session) Amounts() []string { return s.chosen(script.TypeNumber, script.TypeMonetary) }

// Portions are the portions that come from outside the script, as "$name".
func (s *Session) Portions() []string { return s.chosen(script.TypePortion) }

func (s *Session) chosen(kinds ...script.Type) []string {
	var names []string
	for _, v := range s.variables {
		if slices.Contains(kinds, v.kind) && (v.origin == nil || v.metaCall() != nil) {
			names = append(names, v.use().String())
		}
	}
	return names
}

// Balances spells an account's balance before the run, in each of the first few assets.
func (s *Session) Balances(account string) []string {
	if s.Spec.Env.DefaultAsset != "" {
		return []string{"before(" + account + ")"}
	}
	var balances []string
	for _, asset := range s.Spec.Env.Assets[:min(4, len(s.Spec.Env.Assets))] {
		balances = append(balances, "before("+account+", "+asset+")")
	}
	return balances
}

// MetadataConditions say that the metadata which the script reads is there.
func (s *Session) MetadataConditions() []string {
	var conditions []string
	for _, v := range s.variables {
		if call := v.metaCall(); call != nil {
			conditions = append(conditions, "has_meta("+call.Args[0].Where().Text()+", "+call.Args[1].Where().Text()+")")
		}
	}
	return conditions
}
