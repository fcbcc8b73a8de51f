package props

import (
	"regexp"
	"strings"

	"github.com/numprove/numprove/source"
)

const indentation = "  "

var lineEnding = regexp.MustCompile(`\r\n|\r|\n`)

// layout decides the white space before each piece of a file, in order.
type layout struct {
	roles
	// frames has the file's, then one for each open bracket.
	frames []frame
	// line is the level of the current line, and fresh is set until its first token.
	line  int
	fresh bool
}

// frame has the levels at which lines start inside a bracket.
type frame struct {
	// opener is the level of the closing bracket, item that of a declaration,
	// and rest that of any other line.
	opener, item, rest int
	// block is the level of a `{` that opens here.
	block int
}

func newLayout(file *File) *layout { return &layout{roles: rolesIn(file), frames: []frame{{}}} }

func (l *layout) top() *frame { return &l.frames[len(l.frames)-1] }

func isCloser(t token) bool { return t.text == ")" || t.text == "]" || t.text == "}" }

// gap gives the white space that replaces old, before a piece.
func (l *layout) gap(pieces []piece, i int, old source.Span) string {
	breaks := lineEnding.FindAllString(old.Text(), 2)
	switch current := pieces[i]; {
	case i == 0:
		return ""
	case current.kind == endToken && breaks == nil:
		return old.File.Newline()
	case current.kind == endToken:
		return breaks[0]
	case breaks != nil:
		l.line, l.fresh = l.level(current), true
		return strings.Repeat(breaks[0], len(breaks)) + strings.Repeat(indentation, l.line)
	case l.touch(pieces[i-1], current):
		return ""
	}
	return " "
}

// level is the indentation of a line that starts with p. A comment goes with
// what follows it, but stays inside its bracket.
func (l *layout) level(p piece) int {
	switch top := l.top(); {
	case isCloser(p.token):
		return top.opener
	case isCloser(p.code) || p.code.kind == endToken || l.startsItem(p.code):
		return top.item
	case p.code.text == "{":
		return top.block
	case l.has(p.code, byRole):
		return top.item + 1
	default:
		return top.rest
	}
}

// startsItem counts `vars`, which the tree does not place, where a scenario's items are.
func (l *layout) startsItem(t token) bool {
	return l.has(t, itemRole) || t.text == "vars" && len(l.frames) == 2
}

// touch reports whether two pieces on a line have no space between them.
func (l *layout) touch(before, after piece) bool {
	switch after.text {
	case ",", ":", ")", "]", ".":
		return true
	}
	if after.comment {
		return false
	}
	switch before.text {
	case "(", "[", ".", "#!":
		return true
	case "{":
		return after.text == "}"
	}
	return l.has(before.token, calleeRole) || l.has(before.token, signRole) && after.text != "-"
}

// pass takes note of a piece that has been placed.
func (l *layout) pass(p piece) {
	if p.comment {
		return
	}
	switch top := l.top(); {
	case l.startsItem(p.token):
		top.rest, top.block = top.item+1, top.item
	case l.fresh && l.has(p.token, bodyRole):
		top.rest++
	case l.fresh && l.has(p.token, byRole):
		top.block++
	}
	l.fresh = false
	switch p.text {
	case "(", "[":
		l.open(l.line)
	case "{":
		l.open(l.top().block)
	case ")", "]", "}":
		// A bracket that opens later on this line belongs with the one that closes.
		l.line = min(l.line, l.top().opener)
		l.frames = l.frames[:len(l.frames)-1]
	}
}

func (l *layout) open(level int) {
	l.frames = append(l.frames, frame{opener: level, item: level + 1, rest: level + 1})
}
