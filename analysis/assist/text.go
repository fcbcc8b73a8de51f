package assist

import (
	"slices"
	"sort"
	"strings"

	"github.com/numprove/numprove/source"
)

// token is a lexeme with what it names: several symbols, in a rule that scripts share.
type token struct {
	source.Lexeme
	text     string
	refs     []*symbol
	declares bool
	// earlierLead is the lead of the token before.
	earlierLead int
}

// language is what scripts and properties each do their own way.
type language interface {
	complete(c cursor) []*symbol
	// callee gives the function that a token names, if any.
	callee(i int) *symbol
	// leads says that a token starts a declaration or a statement.
	leads(t token) bool
	outline() []Outline
}

// text is one script or properties file. Tokens hold all of a half-typed line,
// where a tree stops at the error.
type text struct {
	language
	file     *source.File
	tokens   []token
	comments []source.Span
	// accounts are whole, with their interpolations.
	accounts, assets []*symbol
	// holes has where each starts in the host.
	holes map[int]bool
}

func newText(file *source.File, l language, lex func(*source.File) ([]source.Lexeme, []source.Span)) *text {
	lexemes, comments := lex(file)
	lexemes = slices.DeleteFunc(lexemes, func(l source.Lexeme) bool { return isAdded(l.Span) })
	comments = slices.DeleteFunc(comments, isAdded)
	t := &text{language: l, file: file, comments: comments, tokens: make([]token, len(lexemes)), holes: map[int]bool{}}
	for i, lexeme := range lexemes {
		t.tokens[i] = token{Lexeme: lexeme, text: lexeme.Text()}
	}
	return t
}

// token gives an empty one beyond the ends.
func (t *text) token(i int) token {
	if i < 0 || i >= len(t.tokens) {
		return token{}
	}
	return t.tokens[i]
}

// before gives the last token that starts before an offset, or -1.
func (t *text) before(offset int) int {
	return sort.Search(len(t.tokens), func(i int) bool { return t.tokens[i].Start >= offset }) - 1
}

// bind makes the token at a place name symbols.
func (t *text) bind(at source.Span, symbols ...*symbol) {
	if i := t.before(at.End); at.File == t.file && i >= 0 && len(symbols) > 0 {
		t.tokens[i].refs, t.tokens[i].declares = symbols, symbols[0].at == at
	}
}

// lead gives the token that starts the declaration or statement of token i, or -1.
func (t *text) lead(i int) int {
	if i < 0 || t.leads(t.tokens[i]) {
		return max(i, -1)
	}
	return t.tokens[i].earlierLead
}

// follow readies token i for lead, once those before it have their classes.
func (t *text) follow(i int) { t.tokens[i].earlierLead = t.lead(i - 1) }

// opener gives the innermost bracket still open after token i, or -1, and the commas since.
func (t *text) opener(i int) (index, commas int) {
	for depth := 0; i >= 0 && !t.leads(t.tokens[i]); i-- {
		switch t.tokens[i].text {
		case ")", "]", "}":
			depth++
		case "(", "[", "{":
			depth--
			if depth < 0 {
				return i, commas
			}
		case ",":
			if depth == 0 {
				commas++
			}
		}
	}
	return -1, 0
}

func (t token) is(texts ...string) bool { return slices.Contains(texts, t.text) }

func (t token) endsValue() bool {
	return t.Class != source.Symbol && t.Class != source.Keyword || t.is(")", "]", "}")
}

// collectLiterals lists the accounts and assets in use.
func (t *text) collectLiterals() {
	for _, each := range t.tokens {
		switch {
		case each.Class == source.Asset && each.refs == nil:
			t.assets = append(t.assets, &symbol{kind: Asset, name: each.text, at: each.Span})
		case each.Class == source.Account && each.text[0] == '@':
			rest := t.file.Text[each.Start+1:]
			name := strings.TrimRight(rest[:len(rest)-len(strings.TrimLeftFunc(rest, inAccount))], ":")
			if name != "" && !strings.Contains(name, ".") {
				t.accounts = append(t.accounts, &symbol{kind: Account, name: "@" + name, at: t.file.Span(each.Start, each.Start+1+len(name))})
			}
		}
	}
}

func inWord(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
}

func inAccount(r rune) bool { return inWord(r) || strings.ContainsRune("-:$*.", r) }

// quote gives a declaration with the comments on the lines just above it.
func (t *text) quote(declaration source.Span) string {
	start := declaration.WithComments(t.comments).Start
	return strings.ReplaceAll(t.file.Text[start:declaration.End], "\n"+t.file.Indent(start), "\n")
}
