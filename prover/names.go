package prover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script"
)

var (
	// vague variables say too little to be an account's name.
	vague       = []string{"from", "to", "src", "dst", "dest", "source", "destination", "account", "acc", "world"}
	plainNames  = []string{"alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi"}
	plainAssets = []string{"USD/2", "EUR/2", "GBP/2", "JPY", "CHF/2"}
)

// suggest gives readable values for an unknown text, best first.
func (s *Session) suggest(unknown *term.Term) []string {
	role, name := encode.RoleOf(unknown)
	isAsset := unknown.Language == lang.Assets()
	if decl := s.model().scene.ReadInto(unknown); decl != nil {
		name, isAsset = decl.Name, decl.Type == script.TypeAsset
	}
	switch {
	case isAsset:
		return append(s.literalAssets(), plainAssets...)
	case unknown.Language == lang.Scopes() || unknown.Language == lang.Colors():
		return []string{"", "eu", "us", "RED", "BLUE"}
	case role == encode.OfWitness:
		return []string{"other", "another"}
	case name == "":
		return plainNames
	case slices.Contains(s.Spec.Env.Interpolated, name):
		return []string{strings.TrimSuffix(stem(name), "_id") + "1"}
	case isVague(name):
		return s.plainNamesFor(name)
	}
	return []string{stem(name)}
}

// stem drops the number that tells the steps of a history apart.
func stem(name string) string { return cmp.Or(strings.TrimRight(name, "_0123456789"), name) }

func isVague(name string) bool { return len(stem(name)) < 3 || slices.Contains(vague, stem(name)) }

// plainNamesFor hands the plain names out in the order of the script's variables.
func (s *Session) plainNamesFor(name string) []string {
	earlier := 0
	for _, v := range s.variables {
		if v.name == name {
			break
		}
		if v.kind == script.TypeAccount && isVague(v.name) {
			earlier++
		}
	}
	if earlier >= len(plainNames) {
		return []string{name + "1"}
	}
	return plainNames[earlier:]
}

func (s *Session) literalAssets() []string {
	var names []string
	for _, asset := range s.Spec.Assets {
		if asset.Kind == props.AssetName && lang.Assets().Has(asset.Name) {
			names = append(names, asset.Name)
		}
	}
	return names
}
