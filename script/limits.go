package script

// The limits on a script. They keep the official runtime, which cannot be
// cancelled, from taking very long or overflowing its stack.
const (
	// MaxFileSize is in bytes.
	MaxFileSize = 1 << 20
	// MaxNesting bounds how deep expressions, sources and destinations nest, together.
	MaxNesting = 32
	// MaxOperators bounds the +, - and / of one expression.
	MaxOperators = 256
	// MaxNestedComments bounds the "/*" that a block comment holds.
	MaxNestedComments = 100
	// MaxRereadTokens bounds the tokens in destinations that start with
	// `{ remaining`, counted once for each that they are in. The official parser
	// reads each such destination ahead, slowly, to tell which kind it is.
	MaxRereadTokens = 50_000
	// MaxDigits bounds a number or a percentage.
	MaxDigits = 1000
	// MaxAccountLength bounds an interpolated account once its variables are
	// expanded. A value that only a run can know counts as one character.
	MaxAccountLength = 4096
)
