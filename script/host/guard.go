package host

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// choice is a way that a condition goes. Two choices with one key are of the same condition.
type choice struct {
	key string
	// condition is as it is written, or "" if there is none to show.
	condition string
	holds     bool
}

func (c choice) not() choice { return choice{c.key, c.condition, !c.holds} }

// agree is false if no run makes both sets of choices.
func agree(a, b []choice) bool {
	return !slices.ContainsFunc(a, func(x choice) bool {
		return slices.ContainsFunc(b, func(y choice) bool { return x.key == y.key && x.holds != y.holds })
	})
}

// phrase words some choices, as in "when `a` and unless `b`".
func phrase(choices []choice) string {
	var parts []string
	for _, each := range choices {
		part := "unless `" + each.condition + "`"
		if each.holds {
			part = "when `" + each.condition + "`"
		}
		if each.condition != "" && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return "otherwise"
	}
	return strings.Join(parts, " and ")
}

// harmless is what only looks like an assignment or a call with effects.
var harmless = regexp.MustCompile(`[=!<>]==?|\blen\(`)

// choiceOf gives the choice that a condition holds.
func (c *code) choiceOf(condition expr) choice {
	if rest := (expr{condition.first + 1, condition.end}); c.at(condition.first).is("!", "not") &&
		c.primaryEnd(rest.first) == rest.end {
		return c.choiceOf(rest).not()
	}
	key := c.spell(condition) + " " + c.moment(condition)
	for i := condition.first; i < condition.end; i++ {
		if v := c.variableAt(i); v != nil && v.writes != nil {
			key += " " + strconv.Itoa(v.writes[0].at)
		}
	}
	if hasEffects.MatchString(harmless.ReplaceAllString(key, "")) {
		key = strconv.Itoa(condition.first)
	}
	return choice{key, strings.Join(strings.Fields(c.span(condition).Text()), " "), true}
}

// header is the start of a statement that holds others.
type header struct {
	at int
	// body is what it holds.
	body expr
	// choices are made by each run of the body. Only `if` and `else` have any.
	choices []choice
	isLoop  bool
}

// headers gives those around a token, from the innermost out to its function.
func (c *code) headers(i int) (headers []header) {
	if i = c.outside(i); c.isPython {
		return c.indentedHeaders(i)
	}
	for ; i >= 0 && c.bodies[i] == nil; i = c.at(i).parent {
		if parent := c.at(i).parent; parent < 0 || c.isBlock(parent) {
			own := c.headersBefore(i)
			slices.Reverse(own)
			headers = append(headers, own...)
		}
	}
	return headers
}

// statementStart goes back over any headers without braces.
func (c *code) statementStart(i int) int {
	start := c.lineStart(i)
	for at := start; at < i && (!c.isGo || !c.isBlock(i)); at = c.next(at) {
		if c.at(at).is(";") || c.isBlock(at) {
			start = c.next(at)
		}
	}
	return start
}

// headersBefore reads a statement from its start to a token, which may open its block.
func (c *code) headersBefore(i int) (headers []header) {
	body := expr{i, c.next(i)}
	at := c.statementStart(i)
	for at < i {
		h, t := header{at: at, body: body}, c.at(at)
		switch end := c.next(at + 1); {
		case t.is("else"):
			h.choices, at = c.otherwise(at), at+1
		case t.is("if") && c.isGo && c.isBlock(i):
			h.choices, at = []choice{c.choiceOf(expr{max(at, c.find(expr{at, i}, ";")) + 1, i})}, i
		case t.is("if") && c.at(at+1).is("(") && end <= i && !c.isGo:
			h.choices, at = []choice{c.choiceOf(c.inside(at + 1))}, end
		case c.isBlock(i) || t.is("for", "while", "do"):
			h.isLoop, at = c.find(expr{at, i}, "for", "while", "do") >= 0, i
		default:
			return headers
		}
		headers = append(headers, h)
	}
	return headers
}

// otherwise gives the choices that lead to an `else`, or nil if its `if` is not plain.
func (c *code) otherwise(at int) (choices []choice) {
	last := c.previous(at)
	if c.at(last).is(";") {
		last = c.previous(last)
	}
	headers := c.headersBefore(last)
	switch count := len(headers); {
	case count == 0 || count > 2 || !c.at(headers[count-1].at).is("if") || headers[0].choices == nil:
		return nil
	case count == 2 && !c.at(headers[0].at).is("else"):
		return nil
	case count == 2:
		choices = headers[0].choices
	}
	return append(choices, headers[len(headers)-1].choices[0].not())
}

// indentedHeaders is headers for Python.
func (c *code) indentedHeaders(i int) (headers []header) {
	for c.at(i).parent >= 0 {
		i = c.at(i).parent
	}
	line := c.lineStart(i)
	for c.at(line).is("else") && !c.breaks(line) {
		line = c.lineStart(line - 1)
	}
	depth := c.indent(line)
	if colon := c.find(expr{line, i}, ":"); colon > 0 && c.at(line).isKeyword && !c.at(line).is("return", "def") {
		headers = append(headers, c.indentedHeader(line))
	}
	for at := line; at > 1 && depth > 0; {
		if at = c.previous(at); c.breaks(at) && c.indent(at) < depth {
			if depth = c.indent(at); c.at(at).is("def") || c.at(at+1).is("def") {
				break
			}
			headers = append(headers, c.indentedHeader(at))
		}
	}
	return headers
}

func (c *code) indentedHeader(at int) header {
	colon := max(c.find(expr{at, c.own}, ":"), at)
	h := header{at: at, body: expr{colon + 1, colon + 1}, isLoop: c.find(expr{at, at + 2}, "for", "while") >= 0}
	for h.body.end < c.own && (!c.breaks(h.body.end) || c.indent(h.body.end) > c.indent(at)) {
		h.body.end = c.next(h.body.end)
	}
	if c.at(at).is("elif", "else") {
		earlier := c.previous(at)
		for earlier > 1 && (!c.breaks(earlier) || c.indent(earlier) > c.indent(at)) {
			earlier = c.previous(earlier)
		}
		if !c.at(earlier).is("if", "elif") {
			return h
		} else if h.choices = c.indentedHeader(earlier).choices; h.choices == nil {
			return h
		}
		h.choices[len(h.choices)-1] = h.choices[len(h.choices)-1].not()
	}
	if c.at(at).is("if", "elif") {
		h.choices = append(h.choices, c.choiceOf(expr{at + 1, colon}))
	}
	return h
}

// leaves reports whether a body is sure to end its function.
func (c *code) leaves(h header) bool {
	body := h.body
	if c.isBlock(body.first) {
		body = c.inside(body.first)
	}
	for i := body.first; i < body.end; i = c.next(i) {
		if c.at(i).isKeyword && c.at(i).is("return") && c.headers(i) != nil && c.headers(i)[0].at == h.at {
			return c.find(expr{body.first, i}, "break", "continue", "goto") < 0 && c.uses["finally"] == nil &&
				c.uses["try"] == nil
		}
	}
	return false
}
