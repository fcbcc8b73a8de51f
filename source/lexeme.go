package source

// Class is what a lexeme looks like, in a script or in properties.
type Class int

// The classes. An Account is a literal stretch of an account's name, without
// what is interpolated into it.
const (
	Symbol Class = iota
	Word
	Keyword
	Variable
	Account
	Asset
	Number
	String
	Comment
)

// Lexeme is a token or a comment, for those who must read what no tree holds.
type Lexeme struct {
	Span
	Class Class
}
