package host

import (
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

const (
	// filler is what may come before a script's first word: comments, holes, and the actions of a template.
	filler = `(?:[\s\x00\x{feff}]|(?://|# ).*|/\*(?s:.*?)\*/|\{\{.*?\}\}|\{%.*?%\})*`
	amount = `(?:\[.*\]|[$\x00][\w\x00]*|\{\{.*?\}\})\s*`
)

var (
	opening   = regexp.MustCompile(`^` + filler + `(?:#!\[|vars\s*\{|send\s*` + amount + `[(+-]|save\s*` + amount + `from\s|set_(?:tx|account)_meta\s*\(\s*["@$\x00])`)
	onlyHoles = regexp.MustCompile(`^` + filler + `$`)
	clause    = regexp.MustCompile(`\((?:\\n|` + filler + `)*(?:source|destination)\s*=|\sdestination\s*=`)
	wholeSend = regexp.MustCompile(`^` + filler + `(\w+)\s*[\[({@$\d\x00](?s:.*)\bsource\s*=[^,]*\sdestination\s*=\s*[@${]`)
	metadata  = regexp.MustCompile(`(?:^|[\n}])\s*set_(?:tx|account)_meta\s*\(.+,.+\)\s*$`)
)

// spaced takes a no-break space for a plain one, so that the parser gets to name it.
func (t *text) spaced() string { return strings.ReplaceAll(string(t.bytes), "\u00a0", " ") }

// opens is true of a text that starts as a script does.
func (t *text) opens() bool { return opening.MatchString(t.spaced()) }

// doesSomething is true of a text that has a send, or ends by setting metadata.
func (t *text) doesSomething() bool {
	return clause.MatchString(t.spaced()) || metadata.MatchString(t.spaced())
}

// isScript tells a script, even one with errors, from prose that speaks of one.
func (t *text) isScript() bool {
	sendsInHole := slices.ContainsFunc(t.holes, func(h hole) bool { return strings.Contains(h.code, "send") && clause.MatchString(h.code) })
	if t.opens() {
		return sendsInHole || t.doesSomething()
	} else if sendsInHole && onlyHoles.Match(t.bytes) {
		return true
	}
	// A slip at its start must not make a script vanish, or a rule would pass without it.
	start := wholeSend.FindStringSubmatch(t.spaced())
	if start == nil {
		return false
	}
	starters := []string{"send", "save", "vars"}
	_, isSlip := source.Nearest(start[1], starters)
	return isSlip || slices.Contains(starters, start[1])
}
