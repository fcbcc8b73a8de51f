package lang

import (
	"sync"

	"github.com/numprove/numprove/props"
)

const numberRegex = `[+-]?[0-9]+`

// The texts that the runtime accepts for each kind of value.
var (
	Anything   = known(`(?s).*`)
	Accounts   = known(props.AccountRegex)
	Assets     = known(props.AssetRegex)
	Colors     = known(props.ColorRegex)
	Scopes     = known(props.ScopeRegex)
	Numbers    = known(numberRegex)
	Monetaries = known(props.AssetRegex + ` ` + numberRegex)
)

// The texts that the runtime writes for numbers and portions.
var (
	Integers  = known(`0|-?[1-9][0-9]*`)
	Negatives = known(`-.*`)
	Fractions = known(`(0|-?[1-9][0-9]*)/[1-9][0-9]*`)
)

// Nothing has no string.
var Nothing = known(`[^\x00-\x{10FFFF}]`)

// Texts that lack one of the separators.
var (
	WithoutColon = known(`[^:]*`)
	WithoutSpace = known(`[^ ]*`)
)

func known(regex string) func() *Language {
	return sync.OnceValue(func() *Language { return MustCompile(regex) })
}

// MustCompile is Compile for a regex that we wrote ourselves.
func MustCompile(regex string) *Language {
	language, err := Compile(regex)
	if err != nil {
		panic(err)
	}
	return language
}
