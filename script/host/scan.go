package host

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// scanner reads the words, strings and comments of a language for which we have no lexer.
type scanner struct {
	*language
	file     *source.File
	at       int
	comments []source.Span
	// resume is where the code goes on after this line, once a heredoc has taken the next ones.
	resume, depth int
}

func (l *language) tokensOf(file *source.File) (tokens []token, comments []source.Span) {
	if l.lex != nil {
		return l.lex(l, file)
	}
	s := &scanner{
		language: l,
		file:     file,
		at:       len(file.Text) - len(strings.TrimPrefix(file.Text, source.ByteOrderMark)),
	}
	return s.tokens(0), s.comments
}

var (
	operators = strings.Fields(
		`=== !== ... ||= ??= //= == != <= >= => -> := += -= *= /= %= .= |= && || ?? ?. ++ -- ** :: <> << >> |> //`,
	)
	opening   = regexp.MustCompile(`^([rRbBfFuUtTs]{0,2}|r#+|[$@]{1,3}|~[sS])("""|'''|"|')`)
	heredoc   = regexp.MustCompile(`^[-~]? ?(['"\\]?)([A-Za-z_]\w*)['"]?`)
	character = regexp.MustCompile(`^'(?:\\.[^']{0,8}|[^'\\])'`)
)

func isLetter(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80
}

func wordSize(text string) (size int) {
	for size < len(text) && isLetter(text[size]) {
		size++
	}
	return size
}

// tokens reads up to a bracket that closes a hole, or to the end.
func (s *scanner) tokens(closer byte) (tokens []token) {
	for depth, startsLine := 0, true; s.at < len(s.file.Text); {
		rest, start := s.file.Text[s.at:], s.at
		switch c := rest[0]; {
		case c == '\n' || c == '\r':
			s.at, startsLine = max(s.at+1, s.resume), true
			continue
		case c == ' ' || c == '\t':
			s.at++
			continue
		case c == '\\' && (strings.HasPrefix(rest[1:], "\n") || strings.HasPrefix(rest[1:], "\r\n")):
			s.at += strings.IndexByte(rest, '\n') + 1
			continue
		case c == closer && depth == 0:
			return tokens
		case closer == 0 && s.comment(rest):
			continue
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
		t := token{startsLine: startsLine, text: s.literal(rest)}
		if t.text == nil {
			t.spelling, t.isWord = s.spelling(rest)
		}
		t.Span, startsLine = s.file.Span(start, s.at), false
		if last := len(tokens) - 1; s.isShell && t.text != nil && last >= 0 && tokens[last].text != nil &&
			tokens[last].End == start {
			tokens[last].text.join(t.text, 0, len(t.text.bytes))
			tokens[last].End, tokens[last].text.span.End = t.End, t.End
		} else {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

func (s *scanner) comment(rest string) bool {
	size := -1
	if slices.ContainsFunc(s.language.comments, func(start string) bool { return strings.HasPrefix(rest, start) }) {
		if (s.isShell || s.isData) && s.at > 0 && !strings.ContainsAny(s.file.Text[s.at-1:s.at], " \t\n") {
			return false
		} else if size = strings.IndexAny(rest, "\r\n"); size < 0 {
			size = len(rest)
		}
	} else if strings.HasPrefix(rest, "/*") && slices.Contains(s.language.comments, "//") && !s.isData {
		if size = strings.Index(rest, "*/"); size > 0 {
			size += len("*/")
		}
	}
	if size > 0 {
		s.comments, s.at = append(s.comments, s.file.Span(s.at, s.at+size)), s.at+size
	}
	return size > 0
}

func (s *scanner) spelling(rest string) (spelling string, isWord bool) {
	sigil := 0
	if rest[0] == '$' && !s.isShell || rest[0] == '@' && !s.isPython {
		sigil = 1
	}
	if size := sigil + wordSize(rest[sigil:]); size > sigil {
		if !s.isPython && (strings.HasPrefix(rest[size:], "!(") || strings.HasPrefix(rest[size:], "! {")) {
			size++
		}
		s.at += size
		return strings.TrimPrefix(rest[:size], "$"), true
	}
	spelling = rest[:1]
	if len(rest) > 1 && strings.IndexByte("=.>&|?+-*:</", rest[1]) >= 0 {
		if at := slices.IndexFunc(operators, func(operator string) bool {
			return strings.HasPrefix(rest, operator)
		}); at >= 0 {
			spelling = operators[at]
		}
	}
	s.at += len(spelling)
	return cmp.Or(s.spellings[spelling], spelling), false
}

// literal reads the string that starts here, if one does.
func (s *scanner) literal(rest string) *text {
	t := &text{span: s.file.Span(s.at, s.at)}
	if s.heredoc != "" && strings.HasPrefix(rest, s.heredoc) {
		return s.heredocAt(t, rest)
	} else if size := wordSize(rest[1:]); s.isShell && rest[0] == '$' && (size > 0 || strings.HasPrefix(rest, "${")) {
		s.hole(t, quoting{opener: "${", hasNames: true})
		t.span.End = s.at
		return t
	} else if !strings.ContainsAny(rest[:min(len(rest), 5)], `"'`) || s.isShell && isLetter(rest[0]) {
		return nil
	}
	groups := opening.FindStringSubmatch(rest[:min(len(rest), 10)])
	// Elsewhere a single quote is a character's, a lifetime's or a word's.
	if groups == nil || groups[2] == "'" && s.hasGenerics && s.quoting("", "'").pattern == quotedOther.pattern &&
		s.quoting("r", "'").pattern != singleQuoted.pattern && !character.MatchString(rest) ||
		s.isData && s.at > 0 && isLetter(s.file.Text[s.at-1]) {
		return nil
	} else if s.isShell {
		groups[0], groups[2] = groups[1]+groups[2][:1], groups[2][:1]
	}
	closer, end := groups[2]+strings.Repeat("#", strings.Count(groups[1], "#")), len(s.file.Text)
	isOneLine := len(groups[2]) == 1 && (s.isPython || s.isData)
	if s.at += len(groups[0]); !s.contents(t, s.quoting(groups[1], groups[2]), closer, end, isOneLine) {
		s.at = t.span.Start
		return nil
	}
	s.at += len(closer)
	t.span.End = s.at
	return t
}

func (s *scanner) heredocAt(t *text, rest string) *text {
	groups, line := heredoc.FindStringSubmatch(rest[len(s.heredoc):]), strings.IndexByte(rest, '\n')
	if groups == nil || line < 0 {
		return nil
	}
	after, start := s.at+len(s.heredoc)+len(groups[0]), max(s.at+line+1, s.resume)
	end := regexp.MustCompile(`(?m)^[ \t]*` + groups[2] + `\b`).FindStringIndex(s.file.Text[start:])
	if end == nil {
		return nil
	}
	q := s.quoting("", `"`)
	if groups[1] == "'" || groups[1] != "" && s.isShell {
		q = quoting{escapes: rawLines}
	}
	s.at = start
	s.contents(t, q, "", start+end[0], false)
	// What follows the end of a heredoc on its line belongs to the same statement.
	if t.span.End = start + end[1]; strings.TrimSpace(rest[after-t.span.Start:line]) == "" {
		s.at = t.span.End
	} else {
		s.at, s.resume = after, t.span.End
	}
	return t
}

// contents reads a string up to its closing quote, and reports whether it has one.
func (s *scanner) contents(t *text, q quoting, closer string, end int, isOneLine bool) bool {
	for copied := s.at; ; {
		rest := s.file.Text[min(s.at, end):end]
		isDoubled := q.opener == "{" && (strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}")) ||
			q.opener == "${" && !s.isShell && strings.HasPrefix(rest, "$$")
		switch {
		case rest == "" || closer != "" && strings.HasPrefix(rest, closer) || isOneLine && rest[0] == '\n':
			t.decode(s.file.Span(min(copied, end), min(s.at, end)), q.escapes)
			return rest != "" && rest[0] != '\n'
		case isDoubled:
			t.decode(s.file.Span(copied, s.at), q.escapes)
			t.add(rest[:1], s.file.Span(s.at, s.at+2))
			s.at, t.isFormatted = s.at+2, q.opener == "{"
			copied = s.at
		case q.opener != "" && strings.HasPrefix(rest, q.opener) && s.depth < maxDepth,
			q.hasNames && rest[0] == '$' && (wordSize(rest[1:]) > 0 || strings.HasPrefix(rest, "$(")):
			t.decode(s.file.Span(copied, s.at), q.escapes)
			s.hole(t, q)
			copied = s.at
		case rest[0] == '\\' && (q.pattern != rawLines.pattern || s.isPython):
			if s.at += 2; strings.HasPrefix(rest, "\\\r\n") {
				s.at++
			}
		default:
			s.at++
		}
	}
}

// hole reads the one that starts here.
func (s *scanner) hole(t *text, q quoting) {
	start, rest := s.at, s.file.Text[s.at:]
	var tokens []token
	if size := wordSize(rest[1:]); rest[0] == '$' && size > 0 {
		s.at += 1 + size
		tokens = []token{{Span: s.file.Span(start, s.at), spelling: rest[1 : 1+size], isWord: true}}
	} else {
		closer, opener := byte('}'), strings.TrimSuffix(q.opener, "$")
		if strings.HasPrefix(rest[1:], "(") && rest[0] != '{' {
			closer, opener = ')', rest[:2]
		}
		s.at, s.depth = s.at+len(opener), s.depth+1
		tokens = s.tokens(closer)
		s.at, s.depth = min(s.at+max(1, strings.Count(opener, "{")), len(s.file.Text)), s.depth-1
	}
	h := hole{}
	for i, depth := 0, 0; i < len(tokens) && q.opener == "{"; i++ {
		if tokens[i].opens() {
			depth++
		} else if tokens[i].closes() {
			depth--
		} else if depth == 0 && tokens[i].is(":", "!") && i > 0 &&
			!slices.ContainsFunc(tokens[:i], func(t token) bool { return t.is("?") }) {
			h, tokens = placeholder("", "", s.file.Text[tokens[i].Start:max(s.at-1, tokens[i].Start)]), tokens[:i]
		}
	}
	if h.tokens, h.span = tokens, s.file.Span(start, s.at); len(tokens) > 0 {
		tokens[0].startsLine = false
	}
	t.addHole(h, h.span)
}
