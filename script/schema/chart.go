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
	// Defaults is the metadata that an account gets when it is first used.
	Defaults map[string]string

	// Types stand in for all of the above in a ledger 3 configuration, the most specific first.
	Types []AccountType
	// Strict says that the ledger refuses a posting whose account has no type.
	Strict bool
}

// Has reports whether an account, written without "@", fits the chart.
func (c *Chart) Has(account string) bool {
	if c.Types != nil {
		return account == "world" || c.TypeOf(account) != nil
	}
	return c.Find(account).IsAccount
}

// Find gives an account's node, which is empty if the chart has none.
func (c *Chart) Find(account string) *Chart {
	for segment := range strings.SplitSeq(account, ":") {
		switch fixed, variable := c.Fixed[segment], c.Variable; {
		case fixed != nil:
			c = fixed
		case variable != nil && (variable.Pattern == nil || variable.Pattern.MatchString(segment)):
			c = variable
		default:
			return &Chart{}
		}
	}
	return c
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
	var ofAccount []entry
	for _, child := range r.entries(e.value) {
		switch name := child.name; {
		case child.earlier != nil:
			r.refuseRepeat(child, "the key")
		case depth == 0 && strings.IndexAny(name, ".$") == 0:
			r.refuse(child.key, "the top of a chart holds only fixed segments, and %q is none", name)
		case name == ".self":
			node.IsAccount = true
			if r.isMapping(child) && len(child.value.Content) > 0 {
				r.refuse(child.key, ".self must be empty: write {}")
			}
		case name == ".pattern":
			node.Pattern = r.pattern(e, child)
		case name == ".metadata" || name == ".rules":
			ofAccount = append(ofAccount, child)
		case strings.HasPrefix(name, "."):
			// The ledger passes over these.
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
	for _, child := range ofAccount {
		if !node.IsAccount {
			r.refuse(child.key, "only an account can have %s: add `.self: {}` to make %q one", child.name, e.name)
		} else if r.isMapping(child) && child.name == ".metadata" {
			node.Defaults = r.defaults(child)
		}
	}
	return node
}

func (r *reader) defaults(metadata entry) map[string]string {
	defaults := map[string]string{}
	for _, key := range r.entries(metadata.value) {
		r.isMapping(key)
		for _, field := range r.entries(key.value) {
			if strings.EqualFold(field.name, "default") && r.isText(field) && !isNull(field.value) {
				defaults[key.name] = field.value.Value
			}
		}
	}
	return defaults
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
