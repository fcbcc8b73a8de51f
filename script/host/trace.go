package host

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/source"
)

// trace notes what else in the file gives each hole its value: the arguments of the calls that format
// the string, and the declarations of the names in its code. A diff or a scenario must see when that differs.
func (c code) trace(t *text, own []string, frames []frame) {
	calls := [][]string{own}
	for _, i := range c.uses[t.name] {
		arguments, _ := c.formatCall(i, i+1)
		calls = append(calls, arguments)
	}
	function := t.span.Start
	if len(frames) > 1 {
		function = c.at(frames[1].opener).Start
	}
	if outer := frames[0].functions; len(outer) > 0 {
		function = outer[0].Start
	}
	for i, h := range t.holes {
		given := []string{h.value()}
		for _, arguments := range calls {
			if h.key != "" && arguments != nil {
				given = append(given, canonical(argumentFor(h.key, arguments)))
			}
		}
		given = slices.Compact(given)
		for _, name := range ownNames.FindAllStringSubmatch(strings.Join(given, ";"), -1) {
			for _, each := range c.assignmentsTo(name[1]) {
				// A value that holds the script itself is not one of its parts.
				if isBefore := each.value.End <= t.span.Start; isBefore && each.value.Start >= function || each.isTop && (isBefore || each.value.Start > t.span.Start) {
					given = append(given, each.digest)
				}
			}
		}
		if len(given) > 1 {
			t.holes[i].origin = " from_" + digest(strings.Join(given, ";"))
		}
	}
}

func digest(code string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(code))) }

var (
	// ownNames leaves out fields.
	ownNames = regexp.MustCompile(`(?:^|[^.\w$])([A-Za-z_$][\w$]*)`)
	keyed    = regexp.MustCompile(`^["']?(\w+)["']?\s*[=:]((?s:.*))`)
)

// argumentFor takes a name or an index. With no argument of that name, any may hold it, as a dictionary does.
func argumentFor(key string, arguments []string) string {
	if index, err := strconv.Atoi(key); err == nil {
		return argument(arguments, index)
	}
	for _, each := range arguments {
		if groups := keyed.FindStringSubmatch(each); groups != nil && groups[1] == key {
			return groups[2]
		}
	}
	return strings.Join(arguments, ",")
}

// assignment is a statement that gives a name a value.
type assignment struct {
	value  source.Span
	digest string
	isTop  bool
}

// assignmentsTo reads those of a name once.
func (c code) assignmentsTo(name string) []assignment {
	found, known := c.assignments[name]
	if known {
		return found
	}
	for _, i := range c.uses[name] {
		sign := i + 1
		if c.at(sign).is(":") {
			sign++
		}
		if c.at(sign).isWord && !c.startsLine(sign) {
			sign++ // Its type.
		}
		isStatement := c.at(i-1).is(declarers...) || c.startsLine(i) && (c.isGo || !c.at(i-1).is("(", ","))
		if !isStatement || !c.at(sign).is("=", ":=", "+=") {
			continue
		}
		end := sign + 1
		for ; c.at(end).File != nil && !c.at(end).closes() && !c.at(end).is(";") && (!c.startsLine(end) || !c.at(end-1).endsValue()); end++ {
			if c.at(end).opens() {
				end = min(c.partner(end), len(c.tokens)-1)
			}
		}
		value := c.span(sign, end)
		// Go indents the constants of a group.
		isTop := value.File.Indent(value.Start) == "" || c.isGo && c.at(sign).is("=")
		found = append(found, assignment{value, digest(canonical(value.Text())), isTop})
	}
	c.assignments[name] = found
	return found
}

var layout = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|,\s*[)\]}]|[\w$]\s+\b|\s+`)

// canonical gives code as it is whatever a formatter does to its spaces, quotes and last commas.
func canonical(code string) string {
	return layout.ReplaceAllStringFunc(code, func(found string) string {
		switch first := found[:1]; {
		case first == `"` || first == "'":
			return `"` + found[1:len(found)-1] + `"`
		case first == ",":
			return found[len(found)-1:]
		case strings.TrimSpace(first) != "":
			return first + " "
		}
		return ""
	})
}
