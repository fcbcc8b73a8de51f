package dialect

import (
	"regexp"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// gap is what the machine's grammar wants before a token.
type gap int

const (
	noBreak gap = iota
	// A break is a run of line ends with nothing between them, not even a space.
	oneBreak
	someBreaks
	oneSpace
	anyGap
)

// layout has the gaps that only the tree tells, by the offset of the token after them.
type layout map[int]gap

func (l layout) before(previous, token source.Lexeme) gap {
	switch text := token.Text(); {
	case l[token.Start] != noBreak:
		return l[token.Start]
	case text == "}" || token.Class == source.Keyword && (text == "source" || text == "destination"):
		return oneBreak
	case previous.Class == source.Keyword && overdraftWords[previous.Text()] && token.Class == source.Keyword:
		return oneSpace
	}
	return noBreak
}

// overdraftWords start or go on with a clause that the machine reads as one token.
var overdraftWords = map[string]bool{"allowing": true, "unbounded": true, "overdraft": true, "up": true}

// check gives the first gap that is wrong, with an edit that mends them all.
func (l layout) check(file *source.File) *Refusal {
	tokens, comments := script.Lexemes(file)
	var first *Refusal
	var mended strings.Builder
	depth, copied := 0, 0
	for i := 1; i < len(tokens); i++ {
		previous, token := tokens[i-1], tokens[i]
		depth += strings.Count("{(", previous.Text()) - strings.Count("})", token.Text())
		between := file.Span(previous.End, token.Start)
		var own []source.Span
		for ; len(comments) > 0 && comments[0].Start < token.Start; comments = comments[1:] {
			if comments[0].Start >= between.Start {
				own = append(own, comments[0])
			}
		}
		wanted := l.before(previous, token)
		fault := wanted.fault(previous, between, own)
		if fault == "" {
			continue
		}
		if first == nil {
			first, copied = &Refusal{Span: token.Span, Construct: fault, Layout: &source.Edit{Span: between}}, between.Start
		}
		mended.WriteString(file.Text[copied:between.Start] + wanted.spell(between, own, strings.Repeat(file.IndentStep(), depth)))
		copied = between.End
	}
	if first != nil {
		first.Layout.Span.End, first.Layout.NewText = copied, mended.String()
	}
	return first
}

var lineEnds = regexp.MustCompile(`[\r\n]+`)

// breaks counts those that the machine sees: a `//` comment swallows the one after it.
func breaks(between source.Span, comments []source.Span) (seen, swallowed int) {
	text, at := between.File.Text, between.Start
	for _, comment := range comments {
		seen, at = seen+len(lineEnds.FindAllStringIndex(text[at:comment.Start], -1)), comment.End
		if strings.HasPrefix(comment.Text(), "//") {
			swallowed++
		}
	}
	return seen + len(lineEnds.FindAllStringIndex(text[at:between.End], -1)) - swallowed, swallowed
}

func (g gap) fault(previous source.Lexeme, between source.Span, comments []source.Span) string {
	if g == anyGap || len(comments) == 0 && g == noBreak && !strings.ContainsAny(between.Text(), "\r\n") {
		return ""
	}
	switch seen, swallowed := breaks(between, comments); {
	case g == oneSpace && between.Text() != " ":
		return "anything but one space between these words"
	case strings.HasPrefix(between.Text(), "/") && (previous.Class == source.Asset || previous.Class == source.Number && !strings.HasSuffix(previous.Text(), "%")):
		return "a comment with no space before it"
	case g == noBreak && seen > 0:
		return "a line break inside a clause"
	case g == oneBreak && seen > 1:
		return "an empty line that holds spaces or a `/* */` comment"
	case g == noBreak || g == oneSpace || seen > 0:
		return ""
	case swallowed > 0:
		return "a `//` comment at the end of a line, which swallows the line break"
	}
	return "a clause that does not start a line"
}

// spell writes the gap anew, and keeps its comments.
func (g gap) spell(between source.Span, comments []source.Span, indent string) string {
	file := between.File
	same, below := "", ""
	for _, comment := range comments {
		text, isLine := strings.CutPrefix(comment.Text(), "//")
		switch trails := below == "" && file.LineOf(comment.Start) == file.LineOf(between.Start); {
		case isLine && trails && !strings.Contains(text, "*/") && !strings.Contains(text, "/*") && !strings.HasPrefix(text, "/"):
			same += " /*" + text + " */"
		case isLine:
			below += comment.Text() + file.Newline() + indent
		case trails:
			same += " " + text
		default:
			below += text + " "
		}
	}
	switch {
	case g == noBreak || g == oneSpace:
		return same + " " + below
	case len(comments) == 0 && len(lineEnds.FindAllStringIndex(between.Text(), 2)) > 1:
		same += file.Newline()
	}
	return same + file.Newline() + indent + below
}
