package host

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// token is one of a program's. A string has its text.
type token struct {
	source.Span
	text   *text
	isWord bool
}

func (t token) is(texts ...string) bool { return t.text == nil && slices.Contains(texts, t.Text()) }

// word gives a name, whether or not it is quoted.
func (t token) word() string {
	if t.text != nil {
		return string(t.text.bytes)
	}
	return t.Text()
}

func (t token) opens() bool     { return t.is("(", "[", "{") }
func (t token) closes() bool    { return t.is(")", "]", "}") }
func (t token) endsValue() bool { return t.isWord || t.text != nil || t.closes() }

// code is the tokens of a program. The languages differ little in how they build a string and give it a name.
type code struct {
	tokens         []token
	isGo, isPython bool
}

// at gives an empty token past either end.
func (c code) at(i int) token {
	if i < 0 || i >= len(c.tokens) {
		return token{}
	}
	return c.tokens[i]
}

// startsLine is true past the end too.
func (c code) startsLine(i int) bool {
	before, t := c.at(i-1), c.at(i)
	return before.File == nil || t.File == nil || strings.ContainsAny(t.File.Text[before.End:t.Start], "\r\n")
}

// partner finds the bracket that closes or opens the one at i.
func (c code) partner(i int) int {
	step := 1
	if c.at(i).closes() {
		step = -1
	}
	for depth := 0; c.at(i).File != nil; i += step {
		if c.at(i).opens() {
			depth += step
		} else if c.at(i).closes() {
			depth -= step
		}
		if depth == 0 {
			break
		}
	}
	return i
}

// CodeUnknown is that of the error for a script whose text only a run knows.
const CodeUnknown = "built-at-run-time"

// scripts gives the strings that are scripts, with all that is joined to them.
func (c code) scripts() (texts []*text) {
	extended := map[string]bool{}
	for i, t := range c.tokens {
		extended[t.word()] = extended[t.word()] || t.isWord && (c.at(i+1).is("+=") || c.at(i+1).is("=") && c.at(i+2).is(t.word()) && c.at(i+3).is("+", "."))
	}
	done := 0
	for at, frames := range c.walk() {
		if at < done || c.tokens[at].text == nil {
			continue
		}
		t, first, end := c.sum(at, len(frames) > 1)
		if done = end; !t.isScript() {
			continue
		}
		t.nameAfter(frames)
		if c.format(t, first, end); extended[frames[len(frames)-1].name.word()] || c.isChanged(first, end, frames[len(frames)-1].opener) {
			t.refusal = new(source.Errorf(t.span.Heading(), CodeUnknown,
				"the code goes on to change this string, so its script is not known: write the whole script in one string, with Numscript variables for what varies"))
		}
		texts = append(texts, t)
	}
	return texts
}

// sum joins the operands around a string, and gives the range of their tokens. Any but a string is a hole.
func (c code) sum(at int, inBrackets bool) (t *text, first, end int) {
	t, first = &text{}, at
	for c.at(first - 1).is("+") {
		first = c.operandBefore(first - 1)
	}
	for end = first; ; {
		start := end
		if end = c.operandEnd(start); c.at(start).text != nil && end == start+1 {
			t.join(c.at(start).text, 0, len(c.at(start).text.bytes))
		} else if end > start {
			t.addHole(hole{code: c.span(start, end).Text()}, c.span(start, end))
		}
		if c.at(end).is("+") {
			end++
		} else if !c.isPython || c.at(end).text == nil || !inBrackets && c.startsLine(end) && !strings.Contains(c.span(end-1, end+1).Text()[len(c.at(end-1).Text()):], `\`) {
			end = max(end, at+1)
			t.span = c.span(first, min(end, len(c.tokens)))
			return t, first, end
		}
	}
}

func (c code) span(start, end int) source.Span { return c.tokens[start].To(c.tokens[end-1].Span) }

var links = []string{".", "?.", "*", "/"}

// operandBefore finds the start of the name, call or product that ends before a token.
func (c code) operandBefore(i int) int {
	for ; c.at(i - 1).endsValue(); i-- {
		for c.at(i-1).closes() && c.partner(i-1) >= 0 {
			if i = c.partner(i - 1); c.startsLine(i) || c.at(i-1).is("return") || !c.at(i-1).endsValue() {
				return i
			}
		}
		if i--; !c.at(i - 1).is(links...) {
			break
		}
	}
	return i
}

// operandEnd finds the end of one. What follows a lone string is left to format and isChanged.
func (c code) operandEnd(i int) int {
	if c.at(i).text != nil {
		return i + 1
	}
	for start := i; ; {
		switch t := c.at(i); {
		case t.is("(", "[") && (i == start || !c.startsLine(i)):
			i = min(c.partner(i)+1, len(c.tokens))
		case t.is(links...) || t.is("!") || (t.isWord || t.text != nil) && (i == start || c.at(i-1).is(links...)):
			i++
		default:
			return i
		}
	}
}

// These functions and methods leave a script as it is, or are followed as formats. The others build one from pieces.
var (
	keepers  = []string{"trim", "trimStart", "trimEnd", "strip", "lstrip", "rstrip", "encode", "format", "dedent", "cleandoc", "TrimSpace", "stripIndent", "Sprintf", "string", "String", "str"}
	builders = []string{"push", "append", "concat", "join", "Join", "WriteString", "Fprint", "Fprintf", "Fprintln", "Replace", "ReplaceAll"}
)

// isChanged reports whether the string between two tokens is only a part of a script, or is edited. It lies in the bracket at opener.
func (c code) isChanged(first, end, opener int) bool {
	if c.at(first-1).is("+=") || c.at(opener).is("(") && c.at(opener-1).is(builders...) ||
		c.at(opener).is("[") && (c.at(c.partner(opener)+2).is("join") || c.at(opener-2).is("join")) || c.at(opener).is("{") && c.at(opener-5).is("Join") {
		return true
	}
	for {
		switch {
		case c.at(end).is(".") && c.at(end+1).is(keepers...):
			end = c.partner(end+2) + 1
		case c.at(end).is("%") && c.isPython:
			end = c.operandEnd(end + 1)
		case c.at(first-1).is("(") && c.at(first-2).is(keepers...):
			first, end = c.operandBefore(first-1), c.partner(first-1)+1
		case c.at(first-1).is("(") && c.at(end).is(")") && (!c.at(first-2).endsValue() || c.at(first-2).is("return")):
			first, end = first-1, end+1
		default:
			return c.at(first-1).is("+") || c.at(end).is("+", ".", "*") || c.at(end).is("[") && !c.startsLine(end)
		}
	}
}
