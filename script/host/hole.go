package host

import (
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// slot is a stretch of a text that a variable takes the place of: a hole, with any letters that touch it.
type slot struct {
	start, end int
	kind       script.Type
	holes      []hole
	// shape is a regex for its values if it has letters of its own, and "" otherwise.
	shape string
	// inName marks a segment of an account, and inComment a slot that nothing reads.
	inName, inComment bool
}

// pieces reads a script well enough to tell the place of each gap.
var pieces = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|[\w@$\x00](?:[\w:%.\x00-]|/[\d\x00]|\$\w)*|\S`)

var (
	assetShape   = regexp.MustCompile(`^[A-Z0-9/\x00]+$`)
	overConstant = regexp.MustCompile(`^\x00/[1-9]\d*$`)
	segmentShape = regexp.MustCompile(`^[\w\x00-]+$`)
)

// slots fails if some hole stands for more than a value.
func (t *text) slots() (slots []slot, problem *source.Diagnostic) {
	var s surroundings
	places := pieces.FindAllIndex(t.bytes, -1)
	for i, place := range places {
		piece := string(t.bytes[place[0]:place[1]])
		if strings.IndexByte(piece, gap) >= 0 {
			s.next = ""
			if i+1 < len(places) {
				s.next = string(t.bytes[places[i+1][0]:places[i+1][1]])
			}
			found := t.slotsOf(piece, place[0], &s)
			if found == nil || slices.ContainsFunc(found, slot.mayBeSyntax) {
				return nil, t.unknown(place[0]+strings.IndexByte(piece, gap), &s)
			} else if s.previous == "[" && s.next == "]" {
				found[0].start, found[0].end = places[i-1][0], places[i+1][1]
			}
			slots = append(slots, found...)
		}
		s.pass(piece)
	}
	return slots, nil
}

func (t *text) unknown(offset int, s *surroundings) *source.Diagnostic {
	what := "may be more than one amount, asset, account, portion or string"
	if len(s.open) == 0 || s.open[0].bracket == "{" {
		what = "stands for whole statements"
	}
	return unread(t.place(offset, offset+1),
		"this hole %s, so the script is not known: write that part out, or use a Numscript variable", what)
}

// slotsOf gives nil if the place of a piece tells no type.
func (t *text) slotsOf(piece string, start int, s *surroundings) (slots []slot) {
	over := func(start, end int, kind script.Type, pattern string) slot {
		found := slot{start: start, end: end, kind: kind, holes: t.holesIn(start, end)}
		if own := strings.Trim(string(t.bytes[start:end]), `"`); pattern != "" && own != "\x00" {
			found.shape = strings.ReplaceAll(regexp.QuoteMeta(own), "\x00", pattern)
		}
		return found
	}
	end, kind := start+len(piece), s.wanted()
	switch {
	case strings.HasPrefix(piece, "//") || strings.HasPrefix(piece, "/*"):
		for i, c := range []byte(piece) {
			if c == gap {
				slots = append(
					slots,
					slot{start: start + i, end: start + i + 1, holes: t.holesIn(start+i, start+i+1), inComment: true},
				)
			}
		}
	case piece[0] == '"' && kind == script.TypeString && !strings.Contains(piece, `\`):
		return []slot{over(start, end, kind, "(?s:.*)")}
	case piece == "@\x00":
		return []slot{over(start, end, script.TypeAccount, "")}
	case piece[0] == '@' && !t.isSuffix(start, end):
		for segment := range strings.SplitSeq(piece[1:], ":") {
			if start++; strings.IndexByte(segment, gap) >= 0 {
				if !segmentShape.MatchString(segment) {
					return nil
				}
				found := over(start, start+len(segment), script.TypeAccount, `[\w:-]*`)
				found.inName = true
				slots = append(slots, found)
			}
			start += len(segment)
		}
	case piece == "\x00" && kind != "" && !strings.HasPrefix(s.next, "\x00") ||
		piece == "\x00" && kind == script.TypeAsset:
		return []slot{over(start, end, kind, "")}
	case kind == script.TypeAsset && assetShape.MatchString(piece):
		return []slot{over(start, end, kind, ".*")}
	case kind == script.TypePortion && piece == "\x00%":
		return []slot{over(start, end, kind, "")}
	case kind == script.TypePortion && overConstant.MatchString(piece):
		return []slot{over(start, start+1, script.TypeNumber, "")}
	}
	return slots
}

// surroundings is what lies around a piece of a script.
type surroundings struct {
	previous, next string
	open           []bracket
	// side is "source" or "destination", whichever came last.
	side string
}

// bracket is an open one, with the piece before it and the count of its commas.
type bracket struct {
	bracket, callee string
	commas          int
}

func (s *surroundings) pass(piece string) {
	switch last := len(s.open) - 1; {
	case strings.HasPrefix(piece, "//") || strings.HasPrefix(piece, "/*"):
		return
	case strings.Contains("([{", piece):
		s.open = append(s.open, bracket{bracket: piece, callee: s.previous})
	case strings.Contains(")]}", piece) && last >= 0:
		s.open = s.open[:last]
	case piece == "," && last >= 0:
		s.open[last].commas++
	case piece == "source" || piece == "destination":
		s.side = piece
	case piece == "to" && s.previous == "up":
		piece = "max"
	}
	s.previous = piece
}

// parameters has "" for a key, which must be a literal on the machine.
var parameters = map[string][]script.Type{
	"set_tx_meta": {
		"",
		script.TypeString,
	},
	"set_account_meta": {script.TypeAccount, "", script.TypeString},
	"meta":             {script.TypeAccount},
	"balance":          {script.TypeAccount, script.TypeAsset},
	"overdraft":        {script.TypeAccount, script.TypeAsset},
}

// wanted gives the type that the grammar needs here, or "" where more than a value may stand.
func (s *surroundings) wanted() script.Type {
	var in bracket
	if len(s.open) > 0 {
		in = s.open[len(s.open)-1]
	}
	isAfter := func(pieces ...string) bool { return slices.Contains(pieces, s.previous) }
	switch inSend := len(s.open) > 0 && s.open[0].bracket == "(" && parameters[s.open[0].callee] == nil; {
	case isAfter("[") && s.next == "]":
		return script.TypeMonetary
	case isAfter("["):
		return script.TypeAsset
	case in.bracket == "[":
		return script.TypeNumber
	case in.commas < len(parameters[in.callee]) && isAfter("(", ","):
		return parameters[in.callee][in.commas]
	case isAfter("send", "save", "max", "+", "-") && parameters[in.callee] == nil:
		return script.TypeMonetary
	case isAfter("from", "to") || inSend && isAfter("="):
		return script.TypeAccount
	case inSend && in.bracket == "{" && (s.next == "to" || s.next == "from" || s.next == "kept"):
		return script.TypePortion
	case isAfter(`\`):
		return script.TypeString
	}
	return ""
}

// spelling is what the strings that make a value of each type may have. Any other character may be more than a value.
var spelling = map[script.Type]*regexp.Regexp{
	script.TypeAccount:  regexp.MustCompile(`^[@\w:.\x00-]*$`),
	script.TypeNumber:   regexp.MustCompile(`^[\w.,\x00-]*$`),
	script.TypeAsset:    regexp.MustCompile(`^[\w/\x00]*$`),
	script.TypeMonetary: regexp.MustCompile(`^[][\w/ $.\x00]*$`),
	script.TypePortion:  regexp.MustCompile(`^[\d./%\x00]*$`),
	script.TypeString:   regexp.MustCompile(`^(?:"[^"]*"|[^"]*)$`),
}

// mayBeSyntax reports whether the code of a slot is seen to give more than a value.
func (s slot) mayBeSyntax() bool {
	return slices.ContainsFunc(s.holes, func(h hole) bool {
		return slices.ContainsFunc(h.literals, func(literal string) bool {
			if s.inComment {
				return strings.Contains(literal, "\n") || strings.Contains(literal, "*/")
			}
			return !spelling[s.kind].MatchString(literal)
		})
	})
}

// isSuffix reports whether a hole that may be text follows a hole or a letter at the end of an account,
// where a clause could stand as well as more of the name.
func (t *text) isSuffix(start, end int) bool {
	holes := t.holesIn(start, end)
	if t.bytes[end-1] != gap || end-start < 2 || strings.IndexByte("@:_-", t.bytes[end-2]) >= 0 {
		return false
	}
	return holes[len(holes)-1].isText(script.TypeAccount)
}
