package host

import (
	"regexp"
	"strings"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
	"github.com/numprove/numprove/source"
)

// pyLexeme is a token of the highlighter, which splits a string into its prefix, its quotes and runs of its contents.
type pyLexeme struct {
	source.Span
	kind chroma.TokenType
}

func python(file *source.File) []*text {
	// The lexer knows only "\n". This keeps every offset.
	plain := strings.NewReplacer("\r\n", "\n ", "\r", "\n").Replace(file.Text)
	tokens, err := lexers.Get("python").Tokenise(plain)
	if err != nil {
		panic(err) // Its rules are part of our binary.
	}
	var lexemes []pyLexeme
	at := 0
	for each := range tokens {
		end := min(at+len(each.Value), len(file.Text))
		lexemes, at = append(lexemes, pyLexeme{file.Span(at, end), each.Type}), end
	}
	c := code{isPython: true}
	for len(lexemes) > 0 {
		switch first := lexemes[0]; {
		case first.kind == chroma.LiteralStringAffix && len(lexemes) > 1:
			var t *text
			if t, lexemes = pythonString(lexemes); t != nil {
				c.tokens = append(c.tokens, token{Span: t.span, text: t})
			}
			continue
		case first.kind.InCategory(chroma.Comment) || strings.Trim(first.Text(), " \t\r\n\\"+source.ByteOrderMark) == "":
		case first.is("=") && len(c.tokens) > 0 && c.tokens[len(c.tokens)-1].is("+"):
			c.tokens[len(c.tokens)-1].End = first.End
		default:
			c.tokens = append(c.tokens, token{Span: first.Span, isWord: first.kind != chroma.Operator && first.kind != chroma.Punctuation})
		}
		lexemes = lexemes[1:]
	}
	return c.scripts()
}

func (l pyLexeme) is(text string) bool { return l.Text() == text }

var conversion = regexp.MustCompile(`(?:![rsa])?(?::[^\])]*)?$`)

// pythonString reads the string that some lexemes start with, and gives the rest. It gives no text if that never ends.
func pythonString(lexemes []pyLexeme) (*text, []pyLexeme) {
	prefix, quote, file := strings.ToLower(lexemes[0].Text()), lexemes[1], lexemes[0].File
	t, e, hasHoles := &text{span: lexemes[0].Span}, quotedPy, strings.ContainsAny(prefix, "ft")
	if strings.Contains(prefix, "r") {
		e = rawLines
	}
	copied, depth := quote.End, 0
	for i, each := range lexemes[2:] {
		isBrace := hasHoles && each.kind == chroma.LiteralStringInterpol
		switch {
		case isBrace && each.is("{"):
			if depth++; depth == 1 {
				t.decode(file.Span(copied, each.Start), e)
				copied = each.Start
			}
		case isBrace && depth > 0 && strings.HasSuffix(each.Text(), "}"):
			if depth--; depth == 0 {
				field := file.Text[copied+1 : each.End-1]
				t.addHole(formatted(conversion.ReplaceAllString(field, ""), conversion.FindString(field)), file.Span(copied, each.End))
				copied = each.End
			}
		case depth > 0:
		case hasHoles && each.kind == chroma.LiteralStringEscape && (each.is("{{") || each.is("}}")):
			t.decode(file.Span(copied, each.Start), e)
			t.add(each.Text()[1:], each.Span)
			copied = each.End
		case each.is(quote.Text()):
			t.decode(file.Span(copied, each.Start), e)
			t.span.End = each.End
			return t, lexemes[i+3:]
		case len(quote.Text()) == 1 && !each.kind.InSubCategory(chroma.LiteralString):
			return nil, lexemes[i+2:]
		}
	}
	return nil, nil
}
