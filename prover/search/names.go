package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

var (
	// vague variables say too little to be an account's name.
	vague       = []string{"from", "to", "src", "dst", "dest", "source", "destination", "account", "acc", "world"}
	plainNames  = []string{"alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi"}
	plainAssets = []string{"USD/2", "EUR/2", "GBP/2", "JPY", "CHF/2"}
)

// suggest gives readable values for an unknown text, best first. Where an
// assumption says what a variable may be, they are among those.
func (s *Session) suggest(unknown *term.Term) []string {
	usual := s.usual(unknown)
	role, name := model.RoleOf(unknown)
	// Each variable starts elsewhere in a language's words, so that they differ.
	wordsOf := func(language *lang.Language) []string {
		words, _ := language.Words(len(s.Variables) + 2)
		words = slices.DeleteFunc(words, func(word string) bool { return !unknown.Language().Has(word) })
		at := slices.IndexFunc(s.Variables, func(v kernel.Variable) bool { return v.Name == name })
		return slices.Concat(words[max(0, at)%max(1, len(words)):], words)
	}
	for _, fact := range props.Conjuncts(s.Assumptions...) {
		if role != model.OfVariable || unknown.Language() == lang.Colors() ||
			fact.Kind != props.Operator || len(fact.Args) != 2 || !s.isInput(fact.Args[0], name) {
			continue
		}
		switch other := fact.Args[1].Unalias(); {
		case fact.Op == props.Equal && (other.Kind == props.AssetName || other.Kind == props.Text):
			return append([]string{other.Name}, usual...)
		case fact.Op == props.Matches:
			if language, err := lang.Compile(other.Name); err == nil && !language.Has(usual[0]) {
				return append(wordsOf(language), usual...)
			}
		case fact.Op == props.In && !other.HasVariable():
			name := strings.NewReplacer("**", usual[0], "*", usual[0]).Replace(other.String()[1:])
			usual = append([]string{name}, usual...)
		}
	}
	if role == model.OfVariable && s.Narrowed[name] != nil && !unknown.Language().Has(usual[0]) {
		return wordsOf(unknown.Language())
	}
	return usual
}

// isInput reports whether e is an input, its asset, or a step's variable that is given it.
func (s *Session) isInput(e *props.Expr, name string) bool {
	e = e.Unalias()
	if e.Op == props.AssetOf {
		e = e.Args[0].Unalias()
	}
	for _, step := range s.Steps {
		if argument := step.With[e.Name].Value; step.Label == e.Step && argument != nil {
			e = argument
			break
		}
	}
	return e.Kind == props.Variable && e.Step == "" && e.Name == name
}

func (s *Session) usual(unknown *term.Term) []string {
	role, name := model.RoleOf(unknown)
	isAsset := unknown.Language() == lang.Assets()
	if decl := s.Execution().ReadInto(unknown); decl != nil {
		name, isAsset = decl.Name, decl.Type == script.TypeAsset
	}
	// A history numbers the variables of each step, and those of one name usually mean the same.
	own := props.Unhide(name)
	if s.FromEmpty && !s.Spec.FromEmpty {
		own = name[:max(0, strings.LastIndex(name, "_"))]
	}
	switch {
	case isAsset:
		return append(s.literalAssets(), plainAssets...)
	case unknown.Language() == lang.Scopes() || unknown.Language() == lang.Colors() ||
		unknown.Language() == lang.SomeColors():
		return []string{"", "eu", "us", "RED", "BLUE"}
	case role == model.OfWitness:
		return []string{"other", "another"}
	case name == "":
		return plainNames
	case slices.Contains(s.Spec.Interpolated, name) && stem(own) == own:
		return []string{strings.TrimSuffix(own, "_id") + "1"}
	case isVague(props.Unhide(name)) && !slices.Contains(s.Spec.Interpolated, name):
		return s.plainNamesFor(name)
	}
	return []string{cmp.Or(own, name)}
}

// stem drops a number at the end.
func stem(name string) string { return cmp.Or(strings.TrimRight(name, "_0123456789"), name) }

func isVague(name string) bool { return len(stem(name)) < 3 || slices.Contains(vague, stem(name)) }

// plainNamesFor hands the plain names out in the order of the script's variables.
func (s *Session) plainNamesFor(name string) []string {
	earlier := 0
	for _, v := range s.Variables {
		if v.Name == name {
			break
		}
		if v.Type == script.TypeAccount && isVague(props.Unhide(v.Name)) {
			earlier++
		}
	}
	if earlier >= len(plainNames) {
		return []string{props.Unhide(name) + "1"}
	}
	return plainNames[earlier:]
}

func (s *Session) literalAssets() (names []string) {
	for _, asset := range s.Spec.Assets {
		if asset.Kind == props.AssetName && lang.Assets().Has(asset.Name) {
			names = append(names, asset.Name)
		}
	}
	return names
}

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
