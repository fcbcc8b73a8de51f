package host

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// token is one of a program's. A string has its text, and any other its spelling.
type token struct {
	source.Span
	text     *text
	spelling string
	// partner is the index of the other bracket, or pairs the `?` and `:` of a conditional. It is 0 if there is none.
	// parent is that of the bracket around it or, for the bracket of a hole, of its string. It is -1 at the top.
	partner, parent               int
	isWord, isKeyword, startsLine bool
}

// The code of each hole follows the program's own tokens, between these.
const holeOpener, holeCloser = "<hole>", "</hole>"

func (t *token) is(spellings ...string) bool { return slices.Contains(spellings, t.spelling) }

// word gives a name, whether or not it is quoted.
func (t *token) word() string {
	if t.text != nil {
		return string(t.text.bytes)
	}
	return t.spelling
}

func (t *token) opens() bool {
	return t.spelling == "(" || t.spelling == "[" || t.spelling == "{" || t.spelling == holeOpener
}

func (t *token) closes() bool {
	return t.spelling == ")" || t.spelling == "]" || t.spelling == "}" || t.spelling == holeCloser
}

func (t *token) isName() bool    { return t.isWord && !t.isKeyword }
func (t *token) endsValue() bool { return t.isName() || t.text != nil || t.closes() }
func (t *token) isDot() bool     { return t.is(".", "?.") }

func (t *token) assigns() bool {
	return strings.HasSuffix(t.spelling, "=") && !t.isWord && !t.compares()
}

func (t *token) compares() bool { return t.is("==", "===", "!=", "!==", "<=", ">=") }

// expr is a half-open range of tokens.
type expr struct{ first, end int }

func one(i int) expr { return expr{i, i + 1} }

func (e expr) isEmpty() bool  { return e.end <= e.first }
func (e expr) isSingle() bool { return e.end == e.first+1 }
func (e expr) has(i int) bool { return e.first <= i && i < e.end }

// code is the tokens of a program. The languages differ little in how they build a string and pass it on.
type code struct {
	*language
	file   *source.File
	tokens []token
	// own counts the tokens that are in no hole.
	own int
	// uses has the indexes of each word.
	uses      map[string][]int
	functions []*function
	// bodies has each function by the bracket of its body, and signatures by that of its parameters.
	bodies, signatures map[int]*function
	variables          map[string]map[int]*variable
	evaluated          map[expr][]*text
	// step is the width of one level of indentation, once it is known.
	step int
}

func newCode(l *language, file *source.File, tokens []token) *code {
	c := &code{
		language: l, file: file, uses: map[string][]int{},
		variables: map[string]map[int]*variable{}, evaluated: map[expr][]*text{},
	}
	// An empty token at each end keeps the index 0 free, and the holes apart.
	tokens = slices.Insert(tokens, 0, nowhere)
	c.tokens = tokens[:1]
	c.add(tokens[1:], -1)
	c.own = len(c.tokens)
	c.tokens = append(c.tokens, token{parent: -1})
	for i := 0; i < len(c.tokens); i++ {
		t := c.tokens[i].text
		for k := 0; t != nil && k < len(t.holes); k++ {
			h, opener := &t.holes[k], len(c.tokens)
			c.tokens = append(c.tokens, token{Span: h.span, spelling: holeOpener, parent: i})
			c.add(h.tokens, opener)
			h.at, h.tokens, c.tokens[opener].partner = expr{opener + 1, len(c.tokens)}, nil, len(c.tokens)
			c.tokens = append(c.tokens, token{Span: h.span, spelling: holeCloser, partner: opener, parent: i})
		}
	}
	c.findFunctions()
	return c
}

// add appends tokens and pairs their brackets. One that has no partner gets a spelling that no rule knows.
func (c *code) add(tokens []token, outer int) {
	parent, questions := outer, []int{}
	for k := 0; k < len(tokens); k++ {
		if size := c.typeArguments(tokens, k); size > 0 {
			k += size - 1
			continue
		}
		i := len(c.tokens)
		c.tokens = append(c.tokens, tokens[k])
		t := &c.tokens[i]
		t.parent = parent
		switch last := len(questions) - 1; {
		case t.isWord:
			t.isKeyword = c.keywords[t.spelling] && !c.tokens[i-1].isDot()
			c.uses[t.spelling] = append(c.uses[t.spelling], i)
		case t.opens():
			parent = i
		case t.closes() && parent == outer:
			t.spelling = "<unpaired>"
		case t.closes():
			t.partner, c.tokens[parent].partner, t.parent = parent, i, c.tokens[parent].parent
			parent = t.parent
			questions = slices.DeleteFunc(questions, func(question int) bool { return question > t.partner })
		case t.spelling == "?" && k+1 < len(tokens) && !tokens[k+1].is(":", ",", ")", "=", ";", "."):
			questions = append(questions, i)
		case last >= 0 && t.is(":", ";") && c.tokens[questions[last]].parent == parent:
			if t.is(":") {
				t.partner, c.tokens[questions[last]].partner = questions[last], i
			}
			questions = questions[:last]
		}
	}
	for ; parent != outer; parent = c.tokens[parent].parent {
		c.tokens[parent].spelling = "<unpaired>"
	}
}

// typeArguments measures the `<string, T>` that may start at a token, which says nothing about a value.
func (c *code) typeArguments(tokens []token, k int) int {
	if tokens[k].spelling != "<" || !c.hasGenerics || k == 0 {
		return 0
	} else if before := &tokens[k-1]; before.endsValue() && (!before.isWord || before.End < tokens[k].Start) {
		return 0
	}
	depth, braces := 0, 0
	for i := k; i < min(k+100, len(tokens)); i++ {
		switch t := &tokens[i]; {
		case t.is("<"):
			depth++
		case t.is(">", ">>", ">>>"):
			if depth -= len(t.spelling); depth <= 0 {
				return i + 1 - k
			}
		case t.is("{"):
			braces++
		case t.is("}") && braces > 0:
			braces--
		case t.text != nil && len(t.text.bytes) < 20, braces > 0 && t.is(":", ";", "(", ")", "=>"):
		case !t.isWord && !t.is(",", ".", "[", "]", "|", "&", "?"):
			return 0
		}
	}
	return 0
}

var nowhere = token{parent: -1}

// at gives an empty token past either end.
func (c *code) at(i int) *token {
	if i < 0 || i >= len(c.tokens) {
		return &nowhere
	}
	return &c.tokens[i]
}

func (c *code) span(e expr) source.Span {
	first, last := c.at(e.first), c.at(max(e.first, e.end-1))
	if first.File == nil {
		return c.file.Span(len(c.file.Text), len(c.file.Text))
	}
	return c.file.Span(first.Start, max(first.End, last.End))
}

// inside gives what a bracket holds, and whole adds the brackets.
func (c *code) inside(opener int) expr { return expr{opener + 1, c.at(opener).partner} }
func (c *code) whole(opener int) expr  { return expr{opener, c.at(opener).partner + 1} }

// next steps over a token, or over all that it opens.
func (c *code) next(i int) int {
	if c.at(i).opens() {
		return c.at(i).partner + 1
	}
	return i + 1
}

// previous gives the start of the token or the brackets that end before an index.
func (c *code) previous(i int) int {
	if c.at(i - 1).closes() {
		return c.at(i - 1).partner
	}
	return i - 1
}

// find gives the first of some spellings that is in a range and in none of its brackets, or -1.
func (c *code) find(e expr, spellings ...string) int {
	for i := e.first; i < e.end; i = c.next(i) {
		if c.at(i).is(spellings...) {
			return i
		}
	}
	return -1
}

// items splits a range at its commas.
func (c *code) items(e expr) (items []expr) {
	for !e.isEmpty() {
		comma := c.find(e, ",")
		if comma < 0 {
			return append(items, e)
		}
		items, e.first = append(items, expr{e.first, comma}), comma+1
	}
	return items
}

// outside gives a token of the program's own: itself, or the string in whose hole it is.
func (c *code) outside(i int) int {
	for i > c.own {
		i = c.at(i).parent
	}
	return i
}

// spell gives code as it is whatever a formatter does to its spaces, comments, quotes and last commas.
func (c *code) spell(e expr) string {
	var spelled strings.Builder
	for i := e.first; i < e.end; i++ {
		switch t := c.at(i); {
		case t.text != nil:
			spelled.WriteString(`"` + t.word() + `"`)
			for _, h := range t.text.holes {
				spelled.WriteString("{" + c.spell(h.at) + h.format + "}")
			}
		case t.is(",") && c.at(i+1).closes():
		case t.isWord && i > e.first && c.at(i-1).isWord:
			spelled.WriteString(" " + t.spelling)
		default:
			spelled.WriteString(t.spelling)
		}
	}
	return spelled.String()
}
