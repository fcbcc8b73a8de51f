package host

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/script"
)

func wordsIn(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var (
	// tidiers change only the blanks at the ends of a text or its lines, and converters only its type.
	tidiers = wordsIn(
		`trim trimStart trimEnd strip lstrip rstrip dedent cleandoc TrimSpace Trim stripIndent stripIndents
		outdent trimIndent chomp trimspace indoc! numscript num ns`,
	)
	converters = wordsIn(`String string str byte raw encode toString to_string to_owned to_s into as_str freeze seal
		Ptr ToPtr Pointer StringPtr PtrString ptr For Some Ok`)
	// queries give no part of the text that they are asked about.
	queries = wordsIn(`length Length size len includes startsWith endsWith startswith endswith indexOf contains Contains
		HasPrefix HasSuffix isEmpty count equals has keys toContain toMatch assertIn assertNotIn NotContains`)
	// carriers have a word in their name that says that they send, keep or check what they are given.
	carriers = wordsIn(
		`post send submit exec execute run create commit call invoke fetch request do transact transaction tx
		record book dispatch enqueue publish register define save store plain parse compile check validate
		hash sha digest expect assert require equal ledger client sdk api http formance`,
	)
	// senders are the carriers whose result is plainly no script.
	senders = wordsIn(`post send submit exec execute run commit fetch request do transact transaction tx`)
	// editors make a text from others. An unknown function is not trusted either, unless its result is dropped or
	// awaited.
	editors = wordsIn(
		`replace sub subn gsub concat join append prepend push unshift insert extend add write fprint fprintf fprintln
		sprint sprintf sprintln format repeat splice slice patch with strings regexp re builder buffer`,
	)
	// loggers show what they are given to people.
	loggers = regexp.MustCompile(`(?i)^(?:(?:this|self|\w)\.)?_?(?:console|s?log|logger|logging|zap)\b|` +
		`^(?:fmt\.|System\.\w+\.)?print(?:f|ln)?!?$|^(?:\w+\.)?(?:errorf?|fatalf?|logf|debug|panic)$|^errors\.`)
	scriptKey = regexp.MustCompile(`(?i)^(?:plain|(?:num)?script)$`)
)

// kept gives the operand of an expression that has the same text, blanks apart, or else nothing.
func (c *code) kept(e expr) (inner expr, isTidied bool) {
	opener, last := c.previous(e.end), c.at(e.end-1)
	name := opener - 1
	switch cast := c.find(e, "as", "satisfies"); {
	case opener == e.first && c.isGroup(opener):
		return c.inside(opener), false
	case cast > e.first && c.at(cast).isKeyword && c.primaryEnd(e.first) == cast && !c.isPython:
		return expr{e.first, cast}, false
	case c.primaryStart(e.end) != e.first:
		return expr{}, false
	case last.text != nil && c.touches(opener) && !c.isPython:
		inner = one(opener)
	case last.isWord && !c.isUnderstood && c.at(name).isDot():
		inner, name = expr{e.first, name}, opener
	case !c.isCall(opener):
		return expr{}, false
	case c.at(name-1).isDot() && (c.inside(opener).isEmpty() || c.at(name).is("encode") && c.isPython):
		inner = expr{e.first, name - 1}
	case len(c.items(c.inside(opener))) == 1 && (name == e.first || c.at(e.first).isWord || c.isGo):
		// The argument of `text.strip(x)` is not the text.
		if inner = c.items(c.inside(opener))[0]; c.isPython && strings.HasSuffix(c.at(name).spelling, "strip") {
			return expr{}, false
		}
	}
	word := c.at(name).spelling
	if !tidiers[word] && !converters[word] || slices.ContainsFunc(c.definitions(word), c.mayEdit) {
		return expr{}, false
	}
	// Python's dedent leaves the ends alone.
	return inner, tidiers[word] && (!c.isPython || word != "dedent")
}

// mayEdit is false of a function of the file that has no text of its own to add but blanks.
func (c *code) mayEdit(f *function) bool {
	for i := f.body.first; i < f.body.end; i++ {
		t := c.at(i)
		if v := c.variableAt(i); t.text != nil && len(bytes.Trim(t.text.bytes, " \t\r\n\x00")) > 0 ||
			v != nil && v.owner == nil && v.writes != nil ||
			t.is("slice", "substring") && !tidiers[c.at(f.name).spelling] {
			return true
		}
	}
	return len(c.items(f.parameters)) > 1 && c.find(f.parameters, "...") < 0
}

// keptAround gives the expression around another that has the same text, or may have it as a conditional does.
func (c *code) keptAround(e expr) (expr, bool) {
	parent, after := c.at(e.first).parent, c.at(e.end)
	var candidates []expr
	switch {
	case after.isDot():
		candidates = []expr{{e.first, c.next(e.end + 2)}}
		if !c.isCall(e.end + 2) {
			candidates[0].end = e.end + 2
		}
	case after.isKeyword && after.is("as", "satisfies"):
		candidates = []expr{{e.first, c.typeEnd(e.end + 1)}}
	case c.touches(e.first):
		candidates = []expr{{c.primaryStart(e.first), e.end}}
	case c.isCall(parent):
		candidates = []expr{c.call(parent)}
	case c.at(parent).is("("):
		candidates = []expr{c.whole(parent)}
	}
	for _, outer := range candidates {
		if inner, _ := c.kept(outer); inner == e {
			return outer, true
		}
	}
	return c.conditionalAround(e)
}

// joinAround gives the sum, the string or the format call that has an expression as one of its parts.
func (c *code) joinAround(e expr) (expr, bool) {
	parent := c.at(e.first).parent
	if c.at(parent).is(holeOpener) && c.inside(parent) == e {
		return one(c.at(parent).parent), true
	} else if c.isPython && c.touches(e.first) {
		return expr{e.first - 1, e.end}, true
	} else if c.isPython && c.touches(e.end) {
		return expr{e.first, e.end + 1}, true
	} else if whole, call, ok := c.formatAround(e); ok {
		return whole, (!call.format.isSingle() || !c.at(call.format.first).isWord) && !c.isQuotedIn(whole, e)
	}
	sum := c.sumAround(e)
	return sum, sum != e && c.termEnd(e.first) == e.end && !c.at(e.first-1).is(products...) && !c.touches(e.first)
}

// isQuotedIn reports whether a format call writes an argument only in quotes, as `%q` does.
func (c *code) isQuotedIn(call, argument expr) bool {
	texts := c.texts(call)
	if len(texts) != 1 || texts[0].isScript() {
		return false
	}
	own := slices.DeleteFunc(slices.Clone(texts[0].holes), func(h hole) bool { return h.at != argument })
	return len(own) == 1 && own[0].format == "q"
}

// grow gives the widest text of which an expression is a part, and whether it has others.
func (c *code) grow(e expr) (whole expr, isJoined bool) {
	for {
		outer, isJoin := c.joinAround(e)
		ok := isJoin
		if !ok {
			outer, ok = c.keptAround(e)
		}
		// In broken code a step may lead nowhere. One out of a hole goes back to its string.
		if !ok || outer.end > e.first && (outer.first > e.first || outer.end < e.end || outer == e) ||
			outer.first < 1 || outer.end > len(c.tokens) {
			return e, isJoined
		}
		e, isJoined = outer, isJoined || isJoin
	}
}

// callee spells what a bracket calls, without the arguments of any calls before it.
func (c *code) callee(opener int) string {
	var names []string
	for i := c.primaryStart(opener); i < opener; i = c.next(i) {
		if c.at(i).isWord {
			names = append(names, c.at(i).spelling)
		}
	}
	return strings.Join(names, ".")
}

func hasWordOf(set map[string]bool, name string) bool {
	return slices.ContainsFunc(script.WordsOf(name), func(word string) bool { return set[word] })
}

// isOnlyShown reports whether an expression is part of what a call logs, throws or searches, and goes nowhere else.
func (c *code) isOnlyShown(e expr) bool {
	for i := e.first; c.at(i).parent >= 0; i = c.at(i).parent {
		parent := c.at(i).parent
		if c.isBlock(parent) || c.at(i-1).assigns() && !c.isKey(i-2) {
			return false
		} else if !c.isCall(parent) {
			continue
		} else if _, isFormat := c.formatCall(c.call(parent)); isFormat {
			continue
		}
		name := c.at(parent - 1).spelling
		start := c.call(parent).first
		isThrown := c.at(start-1).is("raise", "throw") || c.at(start-1).is("new") && c.at(start-2).is("throw")
		return isThrown || (queries[name] || loggers.MatchString(c.callee(parent))) && c.definitions(name) == nil
	}
	return false
}
