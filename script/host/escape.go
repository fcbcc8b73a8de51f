package host

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/numprove/numprove/source"
)

// escapes is how the strings of one kind spell what is not written as it is.
type escapes struct {
	pattern *regexp.Regexp
	decode  func(escape string) string
}

var (
	// A line ends in "\n" whatever the file has.
	rawLines = escapes{regexp.MustCompile(`\r\n?`), func(string) string { return "\n" }}
	rawGo    = escapes{regexp.MustCompile(`\r`), func(string) string { return "" }}
	quotedGo = escapes{regexp.MustCompile(`\\(?:x..|u.{4}|U.{8}|[0-7]{3}|.)`), decodeGo}
	quotedJS = escapes{
		regexp.MustCompile(
			`(?is)\\(?:ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?-i:x..|u\{\w+\}|u.{4})|[0-3]?[0-7]{1,2}|\r\n|.)|\r\n?`,
		),
		decodeJS,
	}
	quotedPy = escapes{regexp.MustCompile(`(?s)\\(?:x..|u.{4}|U.{8}|[0-7]{1,3}|\r\n|.)|\r\n?`), decodePython}
	// An escape that these do not know keeps its backslash, which no script has outside a string.
	quotedOther  = escapes{regexp.MustCompile(`\\(?:u[0-9a-fA-F]{4}|\r?\n|[ntr\\"'$#/])|\r\n?`), decodeJS}
	quotedShell  = escapes{regexp.MustCompile("\\\\(?:\r?\n|[\\\\\"$`])"), decodeJS}
	quotedHCL    = escapes{regexp.MustCompile(`\\[ntr\\"]|\r\n?`), decodeJS}
	singleQuoted = escapes{regexp.MustCompile(`\\[\\']|\r\n?`), decodeJS}
	controlCode  = map[byte]string{'n': "\n", 't': "\t", 'r': "\r", 'b': "\b", 'f': "\f", 'v': "\v", '\n': "", '\r': ""}
)

// decode appends the contents of a string.
func (t *text) decode(contents source.Span, e escapes) {
	file, copied := contents.File, contents.Start
	if !strings.ContainsAny(contents.Text(), "\\\r") {
		t.copy(contents)
		return
	}
	for _, match := range e.pattern.FindAllStringIndex(contents.Text(), -1) {
		escape := file.Span(contents.Start+match[0], contents.Start+match[1])
		t.copy(file.Span(copied, escape.Start))
		t.add(e.decode(escape.Text()), escape)
		copied = escape.End
	}
	t.copy(file.Span(copied, contents.End))
}

func decodeGo(escape string) string {
	decoded, _ := strconv.Unquote(`"` + escape + `"`) // A file with a bad escape does not compile.
	return decoded
}

func codePoint(digits string, base int) rune {
	value, _ := strconv.ParseInt(strings.Trim(digits, "{}"), base, 32) // As for Go.
	return rune(value)
}

func decodeJS(escape string) string {
	if escape[0] == '\r' {
		return "\n"
	} else if high, low, isPair := strings.Cut(escape[min(2, len(escape)):], `\u`); isPair {
		return string(utf16.DecodeRune(codePoint(high, 16), codePoint(low, 16)))
	} else if control, ok := controlCode[escape[1]]; ok {
		return control
	} else if escape[1] == 'x' || escape[1] == 'u' {
		return string(codePoint(escape[2:], 16))
	} else if '0' <= escape[1] && escape[1] <= '7' {
		return string(codePoint(escape[1:], 8))
	}
	return escape[1:]
}

// decodePython differs from JavaScript in a few letters, and keeps the backslash of an escape that it does not know.
func decodePython(escape string) string {
	switch {
	case escape == `\a`:
		return "\a"
	case strings.HasPrefix(escape, `\U`):
		return string(codePoint(escape[2:], 16))
	case escape[0] == '\\' && !strings.ContainsAny(escape[1:2], "ntrbfvxu01234567\r\n\\'\""):
		return escape
	}
	return decodeJS(escape)
}
