package host

import (
	"bytes"
	"cmp"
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
	// uses has the indexes of each word, and of each string that only joins it to others.
	uses        map[string][]int
	assignments map[string][]assignment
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

// scripts gives the strings that are scripts, with all that is joined to them, and those that start one which the code goes on to build.
func (c code) scripts() (texts []*text) {
	c.uses, c.assignments = map[string][]int{}, map[string][]assignment{}
	for i, t := range c.tokens {
		if t.isWord {
			c.uses[t.Text()] = append(c.uses[t.Text()], i)
		} else if t.text != nil && t.text.isJoin() {
			for _, h := range t.text.holes {
				c.uses[h.code] = append(c.uses[h.code], i)
			}
		}
	}
	done := 0
	for at, frames := range c.walk() {
		if at < done || c.tokens[at].text == nil {
			continue
		}
		t, first, end := c.sum(at, len(frames) > 1)
		isDocstring := c.isPython && len(frames) == 1 && first == frames[0].first && c.startsLine(end)
		if done = end; isDocstring || !t.mayHold() || c.at(frames[len(frames)-1].opener-1).is(searchers...) {
			continue
		}
		arguments := c.format(t, first, end)
		if isScript := t.isScript(); (isScript || t.opens()) && (c.isChanged(first, end) || c.isGathered(frames) || c.isChangedLater(frames, first, end)) {
			t.refusal = new(source.Errorf(t.span.Heading(), CodeUnknown,
				"the code goes on to change this string, so its script is not known: write the whole script in one string, with Numscript variables for what varies"))
		} else if !isScript {
			continue
		}
		for i, h := range t.holes {
			t.holes[i].declared = cmp.Or(c.typeOf(h.value(), first), h.declared)
		}
		c.nameAfter(t, frames)
		c.trace(t, arguments, frames)
		// The pieces of one script get one message.
		if texts == nil || !texts[len(texts)-1].goesOnIn(t) {
			texts = append(texts, t)
		}
	}
	return texts
}

// typeOf gives the type of the latest parameter or variable of a name before a token, if it is written there as one word.
func (c code) typeOf(name string, before int) string {
	for _, i := range slices.Backward(c.uses[name]) {
		if i < before && (c.at(i-1).is("(", ",") || c.at(i-1).is(declarers...)) {
			if c.at(i + 1).is(":") {
				i++
			}
			if c.at(i+1).isWord && c.at(i+2).is(",", ")", "=") {
				return c.at(i + 1).Text()
			}
			return ""
		}
	}
	return ""
}

func (t *text) goesOnIn(next *text) bool {
	return t.refusal != nil && (next.span.Start <= t.span.Start || next.refusal != nil && t.name != "" && t.nameSpan == next.nameSpan)
}

// searchers look for a piece of text, as tests do.
var searchers = []string{"toContain", "toMatch", "includes", "startsWith", "startswith", "Contains", "HasPrefix", "assertIn"}

// mayHold spares most strings the patterns.
func (t *text) mayHold() bool {
	return slices.ContainsFunc([]string{"send", "source", "vars", "_meta", "feature"}, func(word string) bool {
		return bytes.Contains(t.bytes, []byte(word)) || slices.ContainsFunc(t.holes, func(h hole) bool { return strings.Contains(h.code, word) })
	})
}

// sum joins the operands around a string, and gives the range of their tokens. Any but a string is a hole.
func (c code) sum(at int, inBrackets bool) (t *text, first, end int) {
	t, first = &text{}, at
	for c.at(first - 1).is("+") {
		first = c.operandBefore(first - 1)
	}
	for end = first; ; {
		start := end
		if end = c.operandEnd(start); c.at(start).text != nil {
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

var links = []string{".", "?.", "*", "/", "%"}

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

// operandEnd finds the end of one. What follows a string is left to format and isChanged.
func (c code) operandEnd(i int) int {
	if c.at(i).text != nil {
		return i + 1
	}
	for start := i; ; i++ {
		switch t := c.at(i); {
		case t.is("(", "[") && (i == start || !c.startsLine(i)):
			i = min(c.partner(i), len(c.tokens)-1)
		case t.is("if", "else", "for", "or", "and") && c.isPython, i > start && c.startsLine(i) && !t.is(links...) && c.at(i-1).endsValue():
			return i
		case !t.isWord && !t.is(links...) && !t.is("!", "-", "**", "//"):
			return i
		}
	}
}
