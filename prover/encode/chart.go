package encode

import (
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script/schema"
)

// Chart is a chart of accounts as a set of names, worked out on first need.
// That is nil for a chart too complex to reason about.
type Chart func() *lang.Language

// NewChart takes a chart's root.
func NewChart(root *schema.Chart) Chart {
	return sync.OnceValue(func() *lang.Language { return below(root) })
}

// below gives the rest of each account's name that goes through a node.
func below(node *schema.Chart) *lang.Language {
	names := lang.Nothing()
	add := func(segments *lang.Language, child *schema.Chart) bool {
		if child.IsAccount {
			names = names.Union(segments)
		}
		if names == nil || len(child.Fixed) == 0 && child.Variable == nil {
			return names != nil
		}
		rest := below(child)
		if rest != nil {
			rest = segments.Then(rest)
		}
		if rest != nil {
			rest = names.Union(rest)
		}
		names = rest
		return names != nil
	}
	others := lang.MustCompile(lang.SegmentRegex)
	var ok bool
	for _, segment := range slices.Sorted(maps.Keys(node.Fixed)) {
		only := lang.MustCompile(regexp.QuoteMeta(segment))
		if _, others, ok = others.Split(only); !ok || !add(only, node.Fixed[segment]) {
			return nil
		}
	}
	if node.Variable == nil {
		return names
	}
	if pattern := node.Variable.Pattern; pattern != nil {
		containing, err := lang.Compile(".*(?:" + pattern.String() + ").*")
		if err != nil {
			return nil
		}
		if others, _, ok = others.Split(containing); !ok {
			return nil
		}
	}
	add(others, node.Variable)
	return names
}

// inChart is true when every posting of some runs is between accounts of the chart.
func (q *Query) inChart(runs Ledger) *term.Term {
	fits := func(name *term.Term) *term.Term {
		if names := q.scene.chart(); names != nil {
			return term.Matches(name, names)
		}
		q.Doubt = "the chart of accounts is too complex to reason about"
		return term.Unknown("in chart", term.Bool, name)
	}
	var claims []*term.Term
	for _, run := range runs {
		for _, entry := range slices.Concat(run.sent.entries, run.received.entries) {
			claims = append(claims, term.Implies(term.And(run.Success, term.IsPositive(entry.amounts[0])), fits(entry.account.Name)))
		}
	}
	return term.And(claims...)
}
