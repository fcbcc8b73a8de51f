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
	verb      = regexp.MustCompile(`%%|%(?:\[(\d+)\]|\((\w+)\))?([-+#0-9.]*[a-zA-Z])|%`)
	ownVerb   = regexp.MustCompile(`(?:^|[^0-9%])%(?:\[\d+\]|\(\w+\))?[-+#0-9.]*[sdvqifx]`)
	field     = regexp.MustCompile(`\{\{|\}\}|\{([\w.\[\]]*)((?:![rsa])?(?::[^{}\s]*)?)\}`)
	firstWord = regexp.MustCompile(`^\w*`)
	ownField  = regexp.MustCompile(`(?:^|[^{])\{\w[\w.]*(?::\w+)?\}|(?:\[\S+ |[@:"])\{\}`)
)

// format turns the placeholders of a format string into holes, named after the arguments if those are in sight, which it gives.
// A string with a placeholder is taken for a format, since it may be used as one elsewhere.
func (c code) format(t *text, first, end int) []string {
	arguments, fill := c.formatCall(first, end)
	switch {
	case fill != nil:
		fill(t, arguments)
	case !c.isGo && !c.isPython || t.holes != nil:
	case c.isPython && ownField.Match(t.bytes):
		t.fillFields(nil)
	case ownVerb.Match(t.bytes):
		t.fillVerbs(nil)
	}
	return arguments
}

// formatCall reads the call, if any, that takes what is between two tokens for its format.
func (c code) formatCall(first, end int) (arguments []string, fill func(*text, []string)) {
	for c.isPython && c.at(first-1).is("(") && c.at(end).is(")") && (!c.at(first-2).isWord || c.at(first-2).is(keepers...) || c.at(first-2).is("return")) {
		first, end = first-1, end+1
	}
	switch {
	case c.isGo && c.at(first-2).is("Sprintf") && c.at(first-1).is("("):
		return c.arguments(first - 1)[1:], (*text).fillVerbs
	case c.isPython && c.at(end).is("%") && c.at(end+1).is("(", "{"):
		return c.arguments(end + 1), (*text).fillVerbs
	case c.isPython && c.at(end).is("%") && c.operandEnd(end+1) > end+1:
		return []string{c.span(end+1, c.operandEnd(end+1)).Text()}, (*text).fillVerbs
	case c.isPython && c.at(end).is(".") && c.at(end+1).is("format"):
		return c.arguments(end + 2), (*text).fillFields
	}
	return nil, nil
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
		} else if groups[0] == "%" {
			t.refusal = cmp.Or(t.refusal, new(source.Errorf(at, script.CodeSyntax, "in a format string this starts a placeholder: write `%%%%` for a percent sign")))
			t.add("%", at)
			return
		} else if index, err := strconv.Atoi(groups[1]); err == nil {
			next = index - 1
		}
		t.addHole(formatted(cmp.Or(groups[2], argument(arguments, next)), groups[3]).filledBy(cmp.Or(groups[2], strconv.Itoa(next))), at)
		next++
	})
}

func (t *text) fillFields(arguments []string) {
	next := 0
	t.replace(field, func(groups []string, at source.Span) {
		code, key := groups[1], firstWord.FindString(groups[1])
		if index, err := strconv.Atoi(code); err == nil {
			code = argument(arguments, index)
		} else if groups[0] == "{{" || groups[0] == "}}" {
			t.add(groups[0][1:], at)
			return
		} else if code == "" {
			code, key, next = argument(arguments, next), strconv.Itoa(next), next+1
		}
		t.addHole(formatted(code, groups[2]).filledBy(key), at)
	})
}

func (h hole) filledBy(key string) hole {
	h.key = key
	return h
}

// formatted is a hole with a verb of Go's or a format of Python's.
func formatted(code, format string) hole {
	h := hole{code: code, format: strings.TrimLeft(format, ":!"), isNumber: strings.HasSuffix(format, "d") || strings.HasSuffix(format, "i")}
	if format == "s" {
		h.declared = "string"
	}
	if len(h.format) == 1 && strings.Contains("svdi", h.format) {
		h.format = ""
	}
	return h
}
