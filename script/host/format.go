package host

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/source"
)

// notation is a way to write placeholders.
type notation int

const (
	noPlaceholders notation = iota
	// verbs are those of `%d`, and fields those of `{0}`, where a brace of the script is doubled.
	verbs
	fields
	// marks are `{NAME}` and `${NAME}`, which no format call fills.
	marks
)

var (
	verb     = regexp.MustCompile(`%%|%(?:\[(\d+)\]|(\d+)\$|\((\w+)\))?([-+#0-9.]*[a-zA-Z])|%`)
	ownVerb  = regexp.MustCompile(`(?:^|[^0-9%\x00}])%(?:\[\d+\]|\d+\$|\(\w+\))?[-+#0-9.]*[sdvqifx]|\d%%`)
	field    = regexp.MustCompile(`\{\{|\}\}|\{([\w.\[\]]*)((?:![rsa])?(?::[^{}\s]*)?)\}`)
	ownField = regexp.MustCompile(`(?:^|[^{$])\{\w[\w.]*(?::\w+)?\}|(?:\[\S+ |[@:"\[])\{\}`)
	mark     = regexp.MustCompile(`\$?\{([A-Za-z_][\w.]*)\}`)
	keyWord  = regexp.MustCompile(`^\w*`)
)

// formatCall is code that fills in placeholders.
type formatCall struct {
	notation
	format    expr
	arguments []expr
}

// formatCall reads an expression that is such a call.
func (c *code) formatCall(e expr) (formatCall, bool) {
	if sign := c.find(e, "%"); c.isPython && sign > 0 && c.primaryEnd(e.first) == sign &&
		c.primaryEnd(sign+1) == e.end {
		call := formatCall{verbs, expr{e.first, sign}, []expr{{sign + 1, e.end}}}
		if c.at(sign+1).is("(", "{") && c.next(sign+1) == e.end {
			call.arguments = c.items(c.inside(sign + 1))
		}
		return call, true
	}
	opener := c.previous(e.end)
	if !c.isCall(opener) || c.call(opener) != e {
		return formatCall{}, false
	}
	call, receiver := formatCall{notation: verbs, arguments: c.items(c.inside(opener))}, expr{e.first, opener - 2}
	switch callee := c.spell(expr{e.first, opener}); {
	case slices.Contains([]string{"format!", "string.Format", "String.Format"}, callee):
		call.notation = fields
	case slices.Contains([]string{"fmt.Sprintf", "sprintf", "String.format", "util.format"}, callee):
	case c.at(opener-1).is("format", "formatted") && !receiver.isEmpty():
		if call.format = receiver; c.isPython {
			call.notation = fields
		}
		return call, true
	default:
		return call, false
	}
	if call.arguments == nil {
		return call, false
	}
	call.format, call.arguments = call.arguments[0], call.arguments[1:]
	return call, true
}

// formatAround gives the format call of which an expression is the format, or else an argument.
func (c *code) formatAround(e expr) (whole expr, call formatCall, ok bool) {
	parent := c.at(e.first).parent
	candidates := []expr{{e.first, c.next(e.end + 2)}}
	if c.isCall(parent) {
		candidates = append(candidates, c.call(parent))
	}
	if c.isPython {
		candidates = append(candidates, expr{e.first, c.primaryEnd(e.end + 1)})
		for _, operand := range []expr{e, c.whole(parent)} {
			if c.at(operand.first - 1).is("%") {
				candidates = append(candidates, expr{c.primaryStart(operand.first - 1), operand.end})
			}
		}
	}
	isArgument := func(argument expr) bool {
		_, value := c.keyed(argument)
		return value == e
	}
	for _, whole := range candidates {
		call, ok := c.formatCall(whole)
		if ok &&
			(call.format == e || slices.ContainsFunc(call.arguments, isArgument)) {
			return whole, call, true
		}
	}
	return e, call, false
}

// keyed splits `key: value` or `key=value`. The key is "" if there is none, and anyItem if it is computed.
func (c *code) keyed(item expr) (key string, value expr) {
	for i := item.first; i < item.end && !c.at(i).is("?", "lambda", "=>"); i = c.next(i) {
		if c.at(i).is(":") && c.signatures[c.previous(i)] == nil ||
			c.at(i).is("=") && i == item.first+1 && (c.isPython || !c.isUnderstood) {
			name, value := c.at(item.first), expr{i + 1, item.end}
			// The key of a dictionary or a map may be a variable.
			isComputed := name.text == nil && c.at(i).is(":") &&
				(c.isPython || c.isGo && c.at(c.primaryStart(name.parent)).is("map"))
			if i != item.first+1 || isComputed || name.text != nil && name.text.holes != nil {
				return anyItem, value
			}
			return cmp.Or(name.word(), anyItem), value
		}
	}
	return "", item
}

// argument gives the one that fills a placeholder, or nothing if that is not in sight.
func (c *code) argument(call formatCall, key string) expr {
	index, err := strconv.Atoi(key)
	for i, each := range call.arguments {
		name, value := c.keyed(each)
		if c.at(each.first).is("*", "**") || c.at(each.end-1).is("...") {
			break
		} else if name == key || name == "" && err == nil && i == index {
			return value
		}
	}
	return expr{}
}

// formatted gives the texts of a call whose format is written in it. A format that has a name is a script of its own.
func (c *code) formatted(call formatCall) (all []*text) {
	if call.format.isSingle() && c.at(call.format.first).isWord {
		return nil
	}
	for _, t := range mapped(c.texts(call.format), func(t *text) { t.fill(call.notation) }) {
		for i, h := range t.holes {
			if h.key == "" || h.fillers != nil {
				continue
			}
			value := c.argument(call, h.key)
			if t.holes[i].fillers = call.arguments; value.isEmpty() {
				continue
			} else if t.holes[i].fillers = []expr{value}; h.code == h.key || h.code == argumentName(h.key) {
				t.holes[i].at = value
			}
			if h.code == argumentName(h.key) {
				t.holes[i].code = c.spell(value)
			}
		}
		all = append(all, c.expand(t)...)
	}
	return bounded(all)
}

// argumentName is the code of a placeholder that has only a position.
func argumentName(key string) string {
	index, _ := strconv.Atoi(key) // Any other key gives a name that its hole does not have.
	return "arg" + strconv.Itoa(index+1)
}

// notationOf guesses how a text is formatted elsewhere. In JavaScript a percent sign is seldom a placeholder.
func (t *text) notationOf(l *language) notation {
	switch hasFields := ownField.Match(t.bytes); {
	case t.isFormatted:
	case hasFields && (l.isPython || !l.isUnderstood && !l.isData && !mark.Match(t.bytes) ||
		bytes.Contains(t.bytes, []byte("{{"))):
		return fields
	case ownVerb.Match(t.bytes) && (l.isGo || l.isPython || !l.isUnderstood && !l.isData ||
		t.holes == nil && t.syntaxError() != nil):
		return verbs
	}
	if mark.Match(t.bytes) {
		return marks
	}
	return noPlaceholders
}

// fill turns placeholders into holes.
func (t *text) fill(n notation) {
	next := 0
	position := func() string {
		next++
		return strconv.Itoa(next - 1)
	}
	switch t.isFormatted = true; n {
	case verbs:
		t.replace(verb, func(groups []string, at source.Span) {
			if groups[0] == "%" {
				t.refusal = cmp.Or(
					t.refusal,
					unread(at, "in a format string this starts a placeholder: write `%%%%` for a percent sign"),
				)
			}
			if groups[4] == "" {
				t.add("%", at)
				return
			} else if index, err := strconv.Atoi(groups[1] + groups[2]); err == nil {
				next = index - 1
			}
			key := cmp.Or(groups[3], position())
			t.addHole(placeholder(key, cmp.Or(groups[3], argumentName(key)), groups[4]), at)
		})
	case fields:
		t.replace(field, func(groups []string, at source.Span) {
			code, key := groups[1], keyWord.FindString(groups[1])
			if groups[0] == "{{" || groups[0] == "}}" {
				t.add(groups[0][1:], at)
				return
			} else if code == "" {
				key = position()
			}
			if code == "" || integer.MatchString(code) {
				code = argumentName(key)
			}
			t.addHole(placeholder(key, code, groups[2]), at)
		})
	case marks:
		t.replace(mark, func(groups []string, at source.Span) { t.addHole(placeholder(groups[1], groups[1], ""), at) })
	}
}

// placeholder is a hole with a verb of Go's or a format of Python's.
func placeholder(key, code, format string) hole {
	h := hole{key: key, code: code, format: strings.TrimLeft(format, ":!")}
	h.isNumber = strings.HasSuffix(format, "d") || strings.HasSuffix(format, "i")
	if format == "s" {
		h.declared = "string"
	}
	if len(h.format) == 1 && strings.Contains("svdi", h.format) {
		h.format = ""
	}
	return h
}
