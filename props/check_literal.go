package props

import (
	"errors"
	"regexp"
	"regexp/syntax"

	"github.com/numprove/numprove/source"
)

// The names that a ledger accepts. A segment is one part of an account's, between colons.
const (
	SegmentRegex = `[a-zA-Z0-9_-]+`
	AccountRegex = SegmentRegex + `(:` + SegmentRegex + `)*`
	AssetRegex   = `[A-Z][A-Z0-9]{0,16}(/[0-9]{1,6})?`
	// StoredAssetRegex also has the names under which ledger 2 keeps colours, such as USD_RED/2.
	StoredAssetRegex = `[A-Z][A-Z0-9]{0,16}(_[A-Z]{1,16})?(/[0-9]{1,6})?`
	ColorRegex       = `[A-Z]{0,16}`
	ScopeRegex       = `[a-z0-9_]*`
)

// What ledger 3 can store.
const (
	Ledger3AssetRegex    = `[A-Z][A-Z0-9]{0,16}(/([1-9][0-9]?|1[0-9][0-9]|2[0-4][0-9]|25[0-5]))?`
	Ledger3KeyRegex      = `[a-zA-Z0-9:._/-]+`
	Ledger3AccountLength = 256
)

var validAccount, validAsset, validColor, validScope = anchored(AccountRegex), anchored(AssetRegex), anchored(ColorRegex), anchored(ScopeRegex)

func anchored(regex string) *regexp.Regexp { return regexp.MustCompile("^" + regex + "$") }

// account checks an AccountName or a Pattern.
func (c *checker) account(e *Expr) typed {
	parts := make([]typed, len(e.Args))
	sound := true
	for i, part := range e.Args {
		if part.Kind != Variable {
			parts[i] = c.node(part, part.Kind, String)
			continue
		}
		parts[i] = c.variable(part, true)
		switch t := c.spec.typeOf(parts[i].Expr); {
		case parts[i].Kind == Bad:
			sound = false
		case parts[i].IsID():
		case t != Account && t != String && t != Int:
			c.fail(source.Errorf(part.Span, CodeType, "`%s` is %s; only an account, a string or a number can be part of an account", part, t.withArticle()))
		}
	}
	if !sound {
		return c.bad(e)
	}
	result := c.node(e, e.Kind, Account, parts...)
	c.knownAccount(result.Expr)
	return result
}

func (c *checker) pattern(e *Expr) typed {
	if e.Kind != Pattern {
		return c.refuse(e, source.Errorf(e.Span, CodeType, "`in` needs a pattern such as `@users:*` on its right"))
	}
	return c.account(e)
}

// assetName also resolves a let or bound variable that is named in capitals.
func (c *checker) assetName(e *Expr) typed {
	if c.binder(e.Name) != nil || c.spec.lets[e.Name] != nil {
		return c.word(e)
	}
	c.knownAsset(e)
	return c.node(e, AssetName, Asset)
}

func (c *checker) colored(e *Expr) typed {
	asset, color := c.want(e.Args[0], Asset), c.want(e.Args[1], String)
	switch literal := color.Unalias(); {
	case asset.Unalias().Op == Colored:
		c.fail(source.Errorf(e.Span, CodeType, "`%s` already has a colour", excerpt(asset.Expr)))
	case literal.Kind == Text && !validColor.MatchString(literal.Name):
		c.fail(source.Errorf(color.Span, CodeBadLiteral, "a colour is made of at most 16 capital letters, such as \"RED\""))
	}
	return c.node(e, Operator, Asset, asset, color)
}

func (c *checker) scope(scope *Expr) {
	if literal := scope.Unalias(); literal.Kind == Text && !validScope.MatchString(literal.Name) {
		c.fail(source.Errorf(scope.Span, CodeBadLiteral, "a scope is made of small letters, digits and `_`, such as \"eu\""))
	}
}

func (c *checker) regex(e *Expr) typed {
	if e.Kind != Text {
		return c.refuse(e, source.Errorf(e.Span, CodeType, "`matches` needs a regular expression in double quotes on its right"))
	}
	if len(e.Name) <= MaxRegex {
		parsed, err := syntax.Parse(e.Name, syntax.Perl)
		if err == nil {
			// An open \Q is fine alone, but would swallow the anchors of a whole match.
			_, err = syntax.Parse("(?:"+e.Name+")", syntax.Perl)
		}
		if invalid, ok := errors.AsType[*syntax.Error](err); ok {
			return c.refuse(e, source.Errorf(e.Span, CodeBadLiteral, "invalid regular expression: %s in `%s`", invalid.Code, invalid.Expr))
		}
		if regexSize(parsed) <= MaxRegex {
			return c.node(e, Text, String)
		}
	}
	return c.refuse(e, source.Errorf(e.Span, CodeLimit, "this regular expression is longer than %d once its repeats are written out", MaxRegex))
}

// RegexSize gives that of a regex which has been checked, with its counted repeats written out.
func RegexSize(regex string) int {
	parsed, err := syntax.Parse(regex, syntax.Perl)
	if err != nil {
		return 0
	}
	return regexSize(parsed)
}

func regexSize(re *syntax.Regexp) int {
	size := 0
	if re.Op == syntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += regexSize(sub)
	}
	return max(size, 1) * max(re.Min, re.Max, 1)
}
