package script

import "github.com/numprove/numprove/source"

func (c *checker) interpolation(account *Account) {
	interpolated := false
	for _, part := range account.Parts {
		variable, ok := part.(*Variable)
		if !ok {
			continue
		}
		interpolated = true
		if t := TypeOf(variable); t == TypeAsset || t == TypeMonetary || t == TypePortion {
			c.report(source.Warning, variable.Span, CodeInterpolation,
				"a run that gets here fails: an account name can hold an account, a string or a number, but %s is %s",
				quote("$"+variable.Name), t.withArticle())
		}
	}
	if interpolated && c.length(account) > MaxAccountLength {
		c.refuse(account.Span, "this account name expands to more than %d characters, which is the limit", MaxAccountLength)
	}
}

// length estimates the characters that a value adds to an account name. It
// stops counting just past the limit.
func (c *checker) length(e Expr) int {
	length := 1
	switch e := e.(type) {
	case *Variable:
		length = c.lengths[e.Decl]
	case *String:
		length = len(e.Value)
	case *Number:
		length = e.End - e.Start
	case *Account:
		length = len(e.Parts) - 1
		for _, part := range e.Parts {
			length += c.length(part)
		}
	case *Monetary:
		length = c.length(e.Amount)
	case *Negate:
		length += c.length(e.Operand)
	case *Binary:
		length += max(c.length(e.Left), c.length(e.Right))
	case *Call:
		if len(e.Args) > 0 && (e.Name == "scoped" || e.Name == "get_amount") {
			length = c.length(e.Args[0])
		}
	}
	return min(length, MaxAccountLength+1)
}
