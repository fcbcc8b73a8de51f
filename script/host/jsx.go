package host

import (
	"regexp"
	"strings"

	"github.com/numprove/numprove/source"
)

// jsx follows the elements of JSX, whose prose may have any quotes and slashes.
type jsx struct {
	// open has "{" for a brace, "<name" or "</" for a tag, and "" for the children of an element.
	open []string
	// isOff is for plain TypeScript, where `<T>` is a cast.
	isOff bool
}

func (x *jsx) top() string {
	if len(x.open) == 0 {
		return "{"
	}
	return x.open[len(x.open)-1]
}

func (x *jsx) pop() { x.open = x.open[:max(len(x.open)-1, 0)] }

func (x *jsx) isInTag() bool { return strings.HasPrefix(x.top(), "<") }

// prose measures what is no code at the start of a text.
func (x *jsx) prose(rest string) int {
	if x.top() != "" {
		return 0
	}
	return max(strings.IndexAny(rest, "<{"), 0)
}

// tag leaves out a list of type parameters, which has a comma or `extends`.
var tag = regexp.MustCompile(`^<(?:/|[\w.]*(?:[/>]|\s+(?:[^e,\s]|e[^x])))`)

var tagName = regexp.MustCompile(`^<[\w.]*`)

// track takes in a token, and whether a value may start there.
func (x *jsx) track(token source.Span, startsValue bool) {
	rest := token.File.Text[token.Start:]
	switch text, top := token.Text(), x.top(); {
	case text == "{":
		x.open = append(x.open, text)
	case text == "}" && top == "{":
		x.pop()
	case text == "<" && top == "" && strings.HasPrefix(rest, "</"):
		x.open[len(x.open)-1] = "</"
	case text == "<" && (top == "" || startsValue && !x.isOff && tag.MatchString(rest)):
		x.open = append(x.open, tagName.FindString(rest))
	case text[0] == '>' && x.isInTag():
		// With no closing tag it was a type.
		if x.pop(); top != "</" && token.File.Text[token.Start-1] != '/' && strings.Contains(rest, "</"+top[1:]) {
			x.open = append(x.open, "")
		}
	}
}
