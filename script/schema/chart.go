package schema

import "regexp"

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
