package report

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

func TestUsersTextStaysText(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{escapeMarkdown("@users:a_b:__c__"), `@users:a_b:\_\_c\_\_`},
		{escapeMarkdown("[x](y) <b> a|b *c*\n# d"), `\[x\](y) \<b\> a\|b \*c\* # d`},
		{codeSpan("a `b` ``c"), "``` a `b` ``c ```"},
		{codeSpan("a\r\n\r\n  b"), "`a b`"},
		{printable("é\x1b[2J\u202e\xff"), `é\x1b[2J\u202e` + "\ufffd"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestDiagnostic(t *testing.T) {
	at := func(text, part string) source.Diagnostic {
		start := strings.Index(text, part)
		return source.Diagnostic{Span: source.NewFile("x", text).Span(start, start+len(part)), Severity: source.Error, Message: "no"}
	}
	long := strings.Repeat("a", excerptReach)
	for _, test := range []struct{ got, want string }{
		{Style{}.Diagnostic(at("\ufeff\té b\r\nc", "b\r\nc")), "x:1:4: error: no\n  \té b\n  \t  ^\n"},
		{Style{}.Diagnostic(at("", "")), "x:1:1: error: no\n  \n  ^\n"},
		{
			Style{}.Diagnostic(at("a"+long+"b"+long+"a", "b")),
			"x:1:102: error: no\n  …" + long + "b" + long + "…\n   " + strings.Repeat(" ", excerptReach) + "^\n",
		},
		{Style{Color: true}.Diagnostic(at("b", "b")), "\x1b[1mx:1:1:\x1b[0m \x1b[1;31merror:\x1b[0m no\n  b\n  \x1b[1;31m^\x1b[0m\n"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
