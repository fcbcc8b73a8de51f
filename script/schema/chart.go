package schema

import (
	"regexp"
	"strings"
)

// Chart is a node of a chart of accounts. The root stands for no segment.
type Chart struct {
	// IsAccount is set for a leaf, and for an inner node with `.self`.
	IsAccount bool
	// Fixed are the children with literal segments. One wins over Variable, with no backtracking.
	Fixed    map[string]*Chart
	Variable *Chart
	// Pattern, on a Variable child, is an unanchored regex that its segment must match.
	Pattern *regexp.Regexp
}

// Has reports whether an account, written without "@", fits the chart.
func (c *Chart) Has(account string) bool {
	for segment := range strings.SplitSeq(account, ":") {
		switch fixed, variable := c.Fixed[segment], c.Variable; {
		case fixed != nil:
			c = fixed
		case variable != nil && (variable.Pattern == nil || variable.Pattern.MatchString(segment)):
			c = variable
		default:
			return false
		}
	}
	return c.IsAccount
}

var segmentKey = regexp.MustCompile(`^\$?[a-zA-Z0-9_-]+$`)

func (r *reader) chart(e entry) *Chart {
	errors := r.errors
	chart := r.segment(e, 0)
	if r.errors > errors || isNull(e.value) {
		return nil
	}
	chart.IsAccount = false
	return chart
}

func (r *reader) segment(e entry, depth int) *Chart {
	node := &Chart{}
	if depth > MaxNesting {
		r.exceed(e.key, "this chart nests more than %d deep", MaxNesting)
	}
	if !r.isMapping(e) {
		return node
	}
	variable := ""
	for _, child := range r.entries(e.value) {
		switch name := child.name; {
		case child.earlier != nil:
			r.refuseRepeat(child, "the key")
		case name == ".self":
			node.IsAccount = true
		case name == ".pattern":
			node.Pattern = r.pattern(e, child)
		case name == ".metadata" || name == ".rules":
		case strings.HasPrefix(name, "."):
			r.refuse(child.key, "unknown key %q: a chart knows .self, .pattern, .metadata and .rules", name)
		case !segmentKey.MatchString(name):
			r.refuse(child.key, "%q is not a segment: write letters, digits, _ and -, after a $ for a variable one", name)
		case name[0] != '$':
			if node.Fixed == nil {
				node.Fixed = map[string]*Chart{}
			}
			node.Fixed[name] = r.segment(child, depth+1)
		case variable != "":
			r.refuse(child.key, "%s is a second variable segment beside %s, and siblings may have only one", name, variable)
		default:
			variable, node.Variable = name, r.segment(child, depth+1)
		}
	}
	node.IsAccount = node.IsAccount || node.Fixed == nil && node.Variable == nil
	return node
}

func (r *reader) pattern(segment, e entry) *regexp.Regexp {
	switch {
	case !strings.HasPrefix(segment.name, "$"):
		r.refuse(e.key, "only a variable segment, such as $id, can have a .pattern")
		return nil
	case !isString(e.value):
		r.refuse(e.key, "a .pattern must be a string: put it in quotes")
		return nil
	case len(e.value.Value) > MaxPatternLength:
		r.refuse(e.key, "this .pattern has %d bytes, and the limit is %d", len(e.value.Value), MaxPatternLength)
		return nil
	}
	if r.patterns[e.value.Value] == nil {
		pattern, err := regexp.Compile(e.value.Value)
		if err != nil {
			r.refuse(e.value, "this .pattern is not a regex: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
		r.patterns[e.value.Value] = pattern
	}
	return r.patterns[e.value.Value]
}
