package host

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	action    = regexp.MustCompile(`(?:\s*\{\{- +|\{\{\s*)([^{}]*?)\s*(?: -\}\}\s*|\}\})|\{%.*?%\}|%\{.*?\}|<%.*?%>`)
	ownAction = regexp.MustCompile(
		`\{\{-?\s*(?:[.#]|(?:range|if|with|template|define|block)\s|\$?[\w.]+\s*\}\})|\{%.*%\}|%\{~? *(?:if|for) |<%`,
	)
	control = regexp.MustCompile(`^(?:range|if|else|end|with|template|define|block|break|continue)\b|^[#^>/]|=|^$`)
)

// branch is an `{{if}}` that is being read.
type branch struct {
	// before are the texts up to it, and done those with one of its finished arms.
	before, done []*text
	// passed are the choices that pass its arms so far.
	passed []choice
}

// executed gives the texts that a template can make. Its conditions are variants, and its other actions holes.
func (t *text) executed() []*text {
	if !ownAction.Match(t.bytes) {
		return []*text{t}
	}
	t.hasActions = true
	texts, copied, open := []*text{t.slice(0, 0)}, 0, []branch{}
	refuse := func(start, end int) []*text {
		t.refusal = unread(
			t.place(start, end),
			"this template has a loop or an action other than a value, `if` and `else`, "+
				"so its script is not known: write out each script that it can make",
		)
		return []*text{t}
	}
	for _, match := range action.FindAllSubmatchIndex(t.bytes, -1) {
		whole, code := string(t.bytes[match[0]:match[1]]), string(t.bytes[max(match[2], 0):max(match[3], 0)])
		start, end := match[1]-len(
			strings.TrimLeft(whole, " \t\r\n"),
		), match[0]+len(
			strings.TrimRight(whole, " \t\r\n"),
		)
		at, last := t.place(start, end), len(open)-1
		texts, copied = joined(texts, []*text{t.slice(copied, match[0])}, at), match[1]
		condition, isIf := strings.CutPrefix(strings.TrimPrefix(code, "else "), "if ")
		switch isElse := code == "else" || isIf && strings.HasPrefix(code, "else "); {
		case strings.HasPrefix(code, "/*"):
		case strings.ContainsAny(code, "\x00=") || (isElse || code == "end") && last < 0:
			return refuse(start, end)
		case isElse || isIf:
			if isElse {
				open[last].done = append(open[last].done, texts...)
			} else {
				open, last = append(open, branch{before: texts}), last+1
			}
			// A bare `else` is an arm whose condition always holds.
			b, taken := &open[last], choice{strconv.Itoa(start), condition, true}
			if strings.HasPrefix(condition, ".") && !strings.Contains(condition, " ") {
				taken.key = condition
			}
			if texts = chosen(b.before, b.passed...); isIf {
				texts, b.passed = chosen(texts, taken), append(b.passed, taken.not())
			} else {
				b.before = nil
			}
		case code == "end":
			texts, open = bounded(
				slices.Concat(open[last].done, texts, chosen(open[last].before, open[last].passed...)),
			), open[:last]
		case control.MatchString(code):
			return refuse(start, end)
		default:
			value := &text{}
			value.addHole(hole{code: strings.Join(strings.Fields(code), " "), key: strings.TrimPrefix(code, ".")}, at)
			for _, literal := range quoted.FindAllStringSubmatch(code, -1) {
				value.holes[0].literals = append(value.holes[0].literals, verb.ReplaceAllString(literal[1], "\x00"))
			}
			texts = joined(texts, []*text{value}, at)
		}
	}
	if len(open) > 0 {
		return refuse(0, len(t.bytes))
	}
	return joined(texts, []*text{t.slice(copied, len(t.bytes))}, t.span)
}

var quoted = regexp.MustCompile(`"((?:\\.|[^"\\])*)"`)
