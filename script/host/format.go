package host

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

var (
	verb     = regexp.MustCompile(`%%|%(?:\[(\d+)\]|\((\w+)\))?[-+#0-9.]*([sdvqifr])`)
	field    = regexp.MustCompile(`\{\{|\}\}|\{([\w.\[\]]*)((?:![rsa])?(?::[^{}\s]*)?)\}`)
	ownField = regexp.MustCompile(`[^{]\{\w[\w.]*(?::\w+)?\}|\[\S+ \{\}\]`)
)

// format turns the placeholders of a format string into holes, named after the arguments if those are in sight.
// A string that is a script as it stands is a format only if it is seen to be used as one.
func (c code) format(t *text, first, end int) {
	for c.isPython && c.at(first-1).is("(") && c.at(end).is(")") && (!c.at(first-2).isWord || c.at(first-2).is(keepers...) || c.at(first-2).is("return")) {
		first, end = first-1, end+1
	}
	switch {
	case c.isGo && c.at(first-2).is("Sprintf") && c.at(first-1).is("("):
		t.fillVerbs(c.arguments(first - 1)[1:])
	case c.isPython && c.at(end).is("%") && c.at(end+1).is("("):
		t.fillVerbs(c.arguments(end + 1))
	case c.isPython && c.at(end).is("%") && c.operandEnd(end+1) > end+1:
		t.fillVerbs([]string{c.span(end+1, c.operandEnd(end+1)).Text()})
	case c.isPython && c.at(end).is(".") && c.at(end+1).is("format"):
		t.fillFields(c.arguments(end + 2))
	case !c.isGo && !c.isPython || t.holes != nil || t.parses():
	case c.isPython && ownField.Match(t.bytes):
		t.fillFields(nil)
	case verb.Match(t.bytes):
		t.fillVerbs(nil)
	}
}

// arguments gives the code of each in the bracket at a token.
func (c code) arguments(opener int) (arguments []string) {
	for i, start := opener+1, opener+1; c.at(i).File != nil; i++ {
		if t := c.at(i); t.opens() {
			i = c.partner(i)
		} else if t.is(",") || t.closes() {
			if i > start {
				arguments = append(arguments, c.span(start, i).Text())
			}
			if start = i + 1; t.closes() {
				break
			}
		}
	}
	return append(arguments, "")
}

func (t *text) parses() bool {
	_, problems := script.Parse(source.NewFile("", string(t.bytes)))
	return !source.HasErrors(problems)
}

// argument makes up code for one that is not in sight.
func argument(arguments []string, index int) string {
	if index >= 0 && index < len(arguments) && arguments[index] != "" {
		return arguments[index]
	}
	return "arg" + strconv.Itoa(index+1)
}

func (t *text) fillVerbs(arguments []string) {
	next := 0
	t.replace(verb, func(groups []string, at source.Span) {
		if groups[0] == "%%" {
			t.add("%", at)
			return
		} else if index, err := strconv.Atoi(groups[1]); err == nil {
			next = index - 1
		}
		t.addHole(hole{cmp.Or(groups[2], argument(arguments, next)), strings.ContainsAny(groups[3], "di")}, at)
		next++
	})
}

func (t *text) fillFields(arguments []string) {
	next := 0
	t.replace(field, func(groups []string, at source.Span) {
		code := groups[1]
		if index, err := strconv.Atoi(code); err == nil {
			code = argument(arguments, index)
		} else if groups[0] == "{{" || groups[0] == "}}" {
			t.add(groups[0][1:], at)
			return
		} else if code == "" {
			code, next = argument(arguments, next), next+1
		}
		t.addHole(fieldHole(code, groups[2]), at)
	})
}

// fieldHole is one of Python's, whose format may show that it is a number.
func fieldHole(code, format string) hole {
	return hole{code: code, isNumber: strings.HasPrefix(format, ":") && strings.HasSuffix(format, "d")}
}

var (
	action    = regexp.MustCompile(`\s*\{\{- +([^{}]*?)\s*(?: -\}\}\s*|\}\})|\{\{\s*([^{}]*?)\s*(?: -\}\}\s*|\}\})`)
	ownAction = regexp.MustCompile(`\{\{-?\s*(?:\.|(?:range|if|with|template|define|block)\s|\w+\s*\}\})`)
	control   = regexp.MustCompile(`^(?:range|if|else|end|with|template|define|block|break|continue)\b|:=`)
)

// isTemplate is false of a script that only has braces in a comment or a string.
func (t *text) isTemplate() bool { return t.holes == nil && ownAction.Match(t.bytes) && !t.parses() }

// fillActions turns the actions of a Go template into holes, unless one of them chooses or repeats.
func (t *text) fillActions() {
	t.replace(action, func(groups []string, at source.Span) {
		code := groups[1] + groups[2]
		at.Start += len(groups[0]) - len(strings.TrimLeft(groups[0], " \t\r\n"))
		if control.MatchString(code) && t.refusal == nil {
			t.refusal = new(source.Errorf(at.Heading(), CodeUnknown,
				"this template has a loop or a condition, so its script is not known until it runs: prove each script that it can make"))
		} else if !strings.HasPrefix(code, "/*") {
			t.addHole(hole{code: code}, at)
		}
	})
}
