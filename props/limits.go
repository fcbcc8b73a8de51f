package props

// The limits past which input is refused.
const (
	// MaxBytes bounds the size of a text.
	MaxBytes = 1 << 20
	// MaxDepth bounds the height of a formula with its lets written out. Each
	// operator of a chain such as a + b + c is one level.
	MaxDepth = 1000
	// MaxNodes bounds the size of a formula with its lets written out.
	MaxNodes = 100_000
	// MaxDigits bounds a number, whether written or computed from constants.
	MaxDigits = 1000
	// MaxRegex bounds the bytes of a regular expression, and its size with
	// counted repeats written out.
	MaxRegex = 4096
	// MaxAmounts bounds the amounts whose assets one comparison holds against a literal such as [USD/2 5].
	MaxAmounts = 64
	// MaxSteps bounds the steps of a scenario.
	MaxSteps = 128
	// MaxOptionalSteps bounds the scripts times the turns of a scenario's `run any`.
	MaxOptionalSteps = 32
	// MaxCombinations bounds the ways to pick a variant for each of a scenario's other runs.
	MaxCombinations = 16
)
