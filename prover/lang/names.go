package lang

import "sync"

// SegmentRegex is one part of an account's name, between colons.
const SegmentRegex = `[a-zA-Z0-9_-]+`

const (
	assetRegex  = `[A-Z][A-Z0-9]{0,16}(/[0-9]{1,6})?`
	numberRegex = `[+-]?[0-9]+`
)

// The texts that the runtime accepts for each kind of value.
var (
	Anything   = known(`(?s).*`)
	Accounts   = known(SegmentRegex + `(:` + SegmentRegex + `)*`)
	Assets     = known(assetRegex)
	Colors     = known(`[A-Z]{0,16}`)
	Scopes     = known(`[a-z0-9_]*`)
	Numbers    = known(numberRegex)
	Monetaries = known(assetRegex + ` ` + numberRegex)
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
