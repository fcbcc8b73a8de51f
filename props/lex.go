package props

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	assetToken
	numberToken
	stringToken
	variableToken
	accountToken
	// symbolToken is punctuation, an operator, or any stray character.
	symbolToken
	openStringToken
	openCommentToken
)

type token struct {
	kind  tokenKind
	start int
	text  string
	// opens marks a word that starts a declaration only inside a scenario.
	opens bool
}

func (t token) end() int { return t.start + len(t.text) }

// isName counts CAPTURE as a name, though it could be an asset, but not USD/2.
func (t token) isName() bool {
	return t.kind == wordToken || t.kind == assetToken && !strings.Contains(t.text, "/")
}

// longSymbols come before their prefixes. Other languages' operators are here
// so that a message can name them whole.
var longSymbols = []string{"<==>", "<=>", "<->", "===", "==>", "!==", "=>", "==", "!=", "<=", ">=", "#!", "&&", "||", "->", "=<", "<>", ":="}

func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isUpper(c byte) bool   { return 'A' <= c && c <= 'Z' }
func isWord(c byte) bool    { return 'a' <= c && c <= 'z' || isUpper(c) || isDigit(c) || c == '_' }
func isSegment(c byte) bool { return isWord(c) || c == '-' }
func isBlank(c byte) bool   { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
func inLine(c byte) bool    { return c != '\r' && c != '\n' }

// lexer is a position in a text. A copy of it looks ahead.
type lexer struct {
	text string
	at   int
}

// lex gives the tokens, the last of which is an endToken, and the comments.
func lex(file *source.File) (tokens []token, comments []source.Span) {
	l := lexer{text: file.Text}
	l.accept(source.ByteOrderMark)
	tokens = make([]token, 0, len(l.text)/4+2)
	for {
		l.skip(isBlank)
		start := l.at
		if l.comment() {
			comments = append(comments, file.Span(start, l.at))
			continue
		}
		kind := l.token()
		tokens = append(tokens, token{kind: kind, start: start, text: l.text[start:l.at]})
		if kind == endToken {
			return tokens, comments
		}
	}
}

func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.text) {
		return l.text[l.at+ahead]
	}
	return 0
}

func (l *lexer) accept(prefix string) bool {
	if !strings.HasPrefix(l.text[l.at:], prefix) {
		return false
	}
	l.at += len(prefix)
	return true
}

func (l *lexer) skip(class func(byte) bool) string {
	start := l.at
	for l.at < len(l.text) && class(l.text[l.at]) {
		l.at++
	}
	return l.text[start:l.at]
}

// comment skips one whole comment. Block comments nest, as in Numscript.
func (l *lexer) comment() bool {
	if l.accept("//") {
		l.skip(inLine)
		return true
	}
	ahead := *l
	if !ahead.accept("/*") {
		return false
	}
	for depth := 1; depth > 0; {
		switch {
		case ahead.at == len(l.text):
			return false
		case ahead.accept("*/"):
			depth--
		case ahead.accept("/*"):
			depth++
		default:
			ahead.at++
		}
	}
	*l = ahead
	return true
}

func (l *lexer) token() tokenKind {
	switch c := l.peek(0); {
	case l.at == len(l.text):
		return endToken
	case isDigit(c):
		l.number()
		return numberToken
	case isWord(c):
		return l.word()
	case c == '$' && isWord(l.peek(1)):
		l.at++
		l.skip(isWord)
		return variableToken
	case c == '@':
		l.account()
		return accountToken
	case c == '"':
		return l.quoted()
	case l.accept("/*"):
		l.at = len(l.text)
		return openCommentToken
	}
	if strings.IndexByte("=>!&|<-", l.peek(1)) >= 0 {
		for _, symbol := range longSymbols {
			if l.accept(symbol) {
				return symbolToken
			}
		}
	}
	_, size := utf8.DecodeRuneInString(l.text[l.at:])
	l.at += size
	return symbolToken
}

func (l *lexer) word() tokenKind {
	word := l.skip(isWord)
	for i := range len(word) {
		if !isUpper(word[i]) && !isDigit(word[i]) {
			return wordToken
		}
	}
	if l.peek(0) == '/' && isDigit(l.peek(1)) {
		l.at++
		l.skip(isDigit)
	}
	return assetToken
}

func (l *lexer) number() {
	l.skip(func(c byte) bool { return isDigit(c) || c == '_' })
	if l.peek(0) == '.' && isDigit(l.peek(1)) {
		l.at++
		l.skip(isDigit)
	}
	if ahead := *l; ahead.accept("%") && !ahead.divisorIsNext() {
		l.at++
	}
}

func (l *lexer) divisorIsNext() bool {
	for l.skip(isBlank); l.comment(); {
		l.skip(isBlank)
	}
	if isDigit(l.peek(0)) || l.peek(0) == '(' {
		return true
	}
	word := l.skip(isWord)
	return word == "min" || word == "max"
}

// account takes malformed segments too, for the parser to explain. A colon
// that no segment follows belongs to a quantifier.
func (l *lexer) account() {
	inSegment := func(c byte) bool { return isSegment(c) || c == '$' || c == '*' }
	l.at++
	for l.skip(inSegment); l.peek(0) == ':' && inSegment(l.peek(1)) || l.peek(0) == '.' && l.peek(1) == '$'; l.skip(inSegment) {
		l.at++
	}
}

func (l *lexer) quoted() tokenKind {
	for l.at++; l.at < len(l.text) && inLine(l.text[l.at]); {
		switch {
		case l.accept(`\"`) || l.accept(`\\`):
		case l.accept(`"`):
			return stringToken
		default:
			l.at++
		}
	}
	return openStringToken
}

var (
	lexemeClasses = [...]source.Class{
		wordToken: source.Word, assetToken: source.Asset, numberToken: source.Number, stringToken: source.String,
		openStringToken: source.String, variableToken: source.Variable, accountToken: source.Account, openCommentToken: source.Comment,
	}
	interpolation = regexp.MustCompile(`(?:(\w+)(\.))?(\$\w+)`)
	// interpolationClasses are those of its groups.
	interpolationClasses = []source.Class{source.Word, source.Symbol, source.Variable}
)

// Lexemes gives a file's tokens and its comments, whatever its errors. Words
// that are keywords only in some places, such as `run`, are Words.
func Lexemes(file *source.File) (lexemes []source.Lexeme, comments []source.Span) {
	p := newParser(file)
	add := func(start, end int, class source.Class) {
		if start < end {
			lexemes = append(lexemes, source.Lexeme{Span: file.Span(start, end), Class: class})
		}
	}
	for _, t := range p.tokens {
		class, rest := lexemeClasses[t.kind], t.start
		if isKeyword(t) {
			class = source.Keyword
		}
		if t.kind == accountToken {
			for _, match := range interpolation.FindAllStringSubmatchIndex(t.text, -1) {
				add(rest, t.start+match[0], class)
				for i, part := range interpolationClasses {
					add(t.start+match[2*i+2], t.start+match[2*i+3], part)
				}
				rest = t.start + match[1]
			}
		}
		add(rest, t.end(), class)
	}
	return lexemes, p.comments
}

// Labels gives the name of each run, written or not.
func (s *Scenario) Labels() []Decl {
	labels := make([]Decl, len(s.Runs))
	for i, step := range stepsOf(s.Runs) {
		labels[i] = step.Decl
	}
	return labels
}

// OfRun says whether the builtin may follow a step's label.
func (b *BuiltinInfo) OfRun() bool { return slices.Contains(runAtoms, Op(b.Name)) }
