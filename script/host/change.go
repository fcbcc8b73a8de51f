package host

import (
	"bytes"
	"regexp"
	"slices"
)

// These functions and methods leave a script as it is, or are followed as formats. The others build one from pieces.
var (
	keepers  = []string{"trim", "trimStart", "trimEnd", "strip", "lstrip", "rstrip", "encode", "format", "dedent", "cleandoc", "TrimSpace", "stripIndent", "Sprintf", "string", "String", "str"}
	builders = []string{
		"push", "unshift", "append", "extend", "concat", "join", "Join", "write", "Write", "WriteString", "Fprint", "Fprintf", "Fprintln",
		"replace", "replaceAll", "Replace", "ReplaceAll", "repeat", "Repeat", "sub",
	}
)

// isChanged reports whether something is added to the string between two tokens, or it is edited.
func (c code) isChanged(first, end int) bool {
	for {
		switch {
		case c.at(end).is(".") && c.at(end+1).is(keepers...):
			end = c.partner(end+2) + 1
		case c.at(end).is("%") && c.isPython:
			end = c.operandEnd(end + 1)
		case c.at(first-1).is("(") && c.at(first-2).is(keepers...):
			first, end = c.operandBefore(first-1), c.partner(first-1)+1
		case c.at(first-1).is("(") && c.at(end).is(")") && c.isGroup(first-1):
			first, end = first-1, end+1
		default:
			return c.at(first-1).is("+", "+=") || c.at(end).is("+", ".", "*") || c.at(end).is("[") && !c.startsLine(end)
		}
	}
}

// isGroup tells a parenthesis that only groups from that of a call.
func (c code) isGroup(opener int) bool {
	return c.at(opener).is("(") && (!c.at(opener-1).endsValue() || c.at(opener-1).is("return", "await", "yield"))
}

// isGathered reports whether the brackets around a string make it one of several pieces.
// Past a key it is a field of something else, such as a request.
func (c code) isGathered(frames []frame) bool {
	for _, f := range slices.Backward(frames[1:]) {
		closer := c.partner(f.opener)
		if f.isKeyed {
			return false
		} else if c.at(f.opener).is("(") && c.at(f.opener-1).is(builders...) || c.joins(f.opener) || c.isGroup(f.opener) && c.isChanged(f.opener, closer+1) {
			return true
		}
	}
	return false
}

var onlyVerbs = regexp.MustCompile(`^(?:\s*%[sv]){2,}\s*$`)

// joins reports whether the items in a bracket are made into one text.
func (c code) joins(opener int) bool {
	format := c.at(opener + 1).text
	return c.leadsToBuilder(c.partner(opener)+1) || c.at(opener-1).is("Sprintf") && format != nil && onlyVerbs.Match(format.bytes)
}

// isJoin is true of a text that only puts some values one after another.
func (t *text) isJoin() bool { return len(t.holes) > 1 && len(bytes.Trim(t.bytes, "\x00 \t\r\n")) == 0 }

// leadsToBuilder follows the chain of methods that starts at a token.
func (c code) leadsToBuilder(i int) bool {
	for ; c.at(i).is(".", "?.") && c.at(i+2).is("("); i = c.partner(i+2) + 1 {
		if c.at(i + 1).is(builders...) {
			return true
		}
	}
	return false
}

// isChangedLater looks at the uses of the variable or field that holds a string, until another takes its name or its function ends.
func (c code) isChangedLater(frames []frame, first, end int) bool {
	at := len(frames) - 1
	for at > 0 && frames[at].name.File == nil && !c.isBlock(frames[at].opener) {
		at--
	}
	holder, isAssigned := frames[at], c.at(first-1).is("=") && c.at(first-2).isWord
	isMember := isAssigned && c.at(first-3).is(".")
	if isMember || isAssigned && holder.name.File == nil {
		holder.name, holder.isFunction = c.at(first-2), false
	}
	if holder.isFunction || holder.name.File == nil {
		return false
	}
	name, last, isField := holder.name.word(), len(c.tokens), isMember || holder.isKeyed
	// Any method may change a field of its object.
	if (holder.functions != nil || at > 0) && (!isMember || !c.at(first-4).is("self", "this")) {
		for _, keyword := range []string{"def", "func", "function"} {
			if next, _ := slices.BinarySearch(c.uses[keyword], end); next < len(c.uses[keyword]) && c.startsLine(c.uses[keyword][next]) {
				last = min(last, c.uses[keyword][next])
			}
		}
	}
	for _, i := range c.uses[name] {
		switch {
		case i < end || c.at(i-1).is(".") != isField:
		case i > last || c.at(i-1).is(declarers...) || c.at(i+1).is(":="):
			return false
		case c.changes(i, name):
			return true
		}
	}
	return false
}

// changes reports whether a use of a name edits its text, or joins it to another value.
func (c code) changes(i int, name string) bool {
	if c.at(i).text != nil || c.at(i+1).is("+=") || c.leadsToBuilder(i+1) || c.at(i+1).is("=") && c.mentions(i+2, name) {
		return true
	} else if c.at(i+1).is("+") || c.at(i-1).is("+") {
		joined, _, _ := c.sum(i, false)
		return joined.isJoin()
	} else if !c.at(i-1).is("(", "[", ",") || !c.at(i+1).is(",", ")", "]") {
		return false
	}
	opener := i - 1
	for ; opener >= 0 && !c.at(opener).opens(); opener-- {
		if c.at(opener).closes() {
			opener = c.partner(opener)
		}
	}
	callee, isList := c.at(opener-1), c.at(opener).is("[") && !c.at(opener-1).endsValue()
	if isList && callee.is("(") {
		callee = c.at(opener - 2)
	}
	return callee.is("join", "Join", "sub") || opener == i-1 && callee.is("append", "Replace", "ReplaceAll") || (isList || callee.is("Sprintf")) && c.joins(opener)
}

// isBlock tells the braces around statements from those of a Go list.
func (c code) isBlock(opener int) bool { return c.at(opener).is("{") && !c.at(opener-1).is("string") }

// mentions reports whether the value at a token starts from a variable, or has it in a hole.
func (c code) mentions(i int, name string) bool {
	value := c.at(i)
	return value.is(name) && c.at(i+1).is("+") || value.text != nil && slices.ContainsFunc(value.text.holes, func(h hole) bool { return h.code == name })
}
