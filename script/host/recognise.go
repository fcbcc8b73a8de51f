package host

import (
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

const (
	// filler is what may come before a script's first word: comments, holes, and the actions of a template.
	filler = `(?:[\s\x00\x{feff}]|(?://|# ).*|/\*(?s:.*?)\*/|\{\{.*?\}\}|\{%.*?%\})*`
	// value is a variable, a hole or a placeholder.
	value  = `(?:[$\x00][\w\x00]*|%[\w\[\]().]*[a-z]|[$#]?\{+[^{}\n]*\}+)`
	amount = `(?:\[.*\]|` + value + `|(?:balance|overdraft|meta)\s*\(.*\))\s*`
	// blank may be escaped, in a file whose strings we do not know.
	blank = `(?:\s|\\+[nrt]|\x{a0})`
	// lineStart may come before a piece of a script.
	lineStart = `(?m)^[ \t\x00(){}|]*`
)

var (
	firstWords = regexp.MustCompile(`^` + filler + `(?:#!\[|vars\s*\{|send\s*` + amount + `[(+-]|save\s*` + amount +
		`from\s|set_(?:tx|account)_meta\s*\(\s*["@$\x00%{])`)
	clause    = regexp.MustCompile(`\((?:\\n|` + filler + `)*(?:source|destination)\s*=|\sdestination\s*=`)
	wholeSend = regexp.MustCompile(`^` + filler +
		`(\w+)(?:\s*[\[({@$\d\x00]|\s+\w+\()(?s:.*)\bsource\s*=[^,]*\sdestination\s*=\s*[@${]`)
	metadata = regexp.MustCompile(`(?:^|[\n})])\s*set_(?:tx|account)_meta\s*\(.+,.+\)(?:\s|\{\{.*?\}\})*$`)
	// sentence is a message that happens to start like a send: a script has no comma there, and goes on after its
	// amount.
	sentence = regexp.MustCompile(`^\w+ \S+ [a-z]{2,} `)

	// statement is Numscript wherever it stands, even among the code of an unknown language.
	statement = anyOf(
		`send`+blank+`*(?:\[[^\n]*\]|[$#{%]\S*(?: \S+ \}\})?|balance\([^\n]*\))`+blank+
			`*\((?:`+blank+`|//[^\n]*|["'+,|])*(?:source|destination)`+blank+`*=`,
		`source = [@$]\S+`+blank+`+(?:allowing (?:unbounded )?overdraft|destination = @\w+:)`,
		`set_account_meta\(`+blank+`*[@$][\w:$]+,`+blank+`*\\*"`,
	)
	// piece is a part of a script, at the start of a line of a string.
	piece = regexp.MustCompile(lineStart + `(?:` + anyOf(
		`send\s*\[(?:[A-Z][A-Z0-9/]*|`+value+`(?:/\d+)?) \S+\]\s*(?:\(|$)`,
		`send\s*`+amount+`\(\s*(?:$|source|destination)`,
		`save\s*`+amount+`from\s+[@$\x00]`,
		`(?:source|destination)\s*=\s*@[\w\x00$%{]`,
		`destination = (?:`+value+`|\{)[\s)]*$`,
		`vars\s*\{\s*(?:account|asset|monetary|number|portion|string)\s+\$`,
		`set_(?:tx|account)_meta\(\s*["@$\x00].*,`,
		`(?:remaining|[\d\x00.]+%+|[\d\x00]+/\d+|max \[.*\]) (?:to|from) @[\w\x00$%{]`,
		`(?:[@$]\S+\s+)?allowing unbounded overdraft[\s)}]*(?:$|destination)`,
		`(?:[@$]\S+\s+)?allowing overdraft up to\s*(?:$|[\[$\x00%{])`,
	).String() + `)`)
)

func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// spaced takes a no-break space for a plain one, so that the parser gets to name it.
func (t *text) spaced() string { return strings.ReplaceAll(string(t.bytes), "\u00a0", " ") }

// doesSomething is true of a text that has a send, or ends by setting metadata.
func (t *text) doesSomething() bool {
	return clause.MatchString(t.spaced()) || metadata.MatchString(t.spaced())
}

// isScript tells a script, even one with errors, from prose that speaks of one.
func (t *text) isScript() bool {
	if firstWords.MatchString(t.spaced()) {
		return t.doesSomething()
	}
	// A slip at its start must not make a script vanish, or a rule would pass without it.
	start := wholeSend.FindStringSubmatch(t.spaced())
	if start == nil || sentence.Match(t.bytes) {
		return false
	}
	starters := []string{"send", "save", "vars"}
	_, isSlip := source.Nearest(start[1], starters)
	return isSlip || slices.Contains(starters, start[1])
}

// hasMark is true of a script, of a part of one, and of any text that has one in it.
func (t *text) hasMark() bool {
	return t.hasWords() && (t.isScript() || piece.MatchString(t.spaced()) || statement.Match(t.bytes))
}

var scriptWords = []string{"send", "save", "source", "destination", "vars", "_meta", "allowing", "to @", "from @"}

// hasWords spares most strings the patterns.
func (t *text) hasWords() bool {
	whole := string(t.bytes)
	return slices.ContainsFunc(scriptWords, func(word string) bool { return strings.Contains(whole, word) })
}

// syntaxError gives the first, if any.
func (t *text) syntaxError() *source.Diagnostic {
	return syntaxErrorIn(source.NewFile("", string(t.bytes)))
}

func syntaxErrorIn(file *source.File) *source.Diagnostic {
	_, problems := script.Parse(file)
	if at := slices.IndexFunc(problems, func(d source.Diagnostic) bool {
		return d.Code == script.CodeSyntax && d.Severity == source.Error
	}); at >= 0 {
		return &problems[at]
	}
	return nil
}
