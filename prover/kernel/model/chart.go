package model

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/script/schema"
)

// Chart is a chart of accounts.
type Chart struct {
	*schema.Chart
	// Names is the set of its accounts, or nil if that is too complex to reason about.
	Names func() *lang.Language
	// Text tells it from any other chart.
	Text func() string
}

// NewChart takes a chart's root, or nil for none.
func NewChart(root *schema.Chart) *Chart {
	if root == nil {
		return nil
	}
	return &Chart{root, sync.OnceValue(func() *lang.Language { return below(root) }), sync.OnceValue(func() string {
		text, _ := json.Marshal(root) // It is a tree of maps, flags and patterns.
		return string(text)
	})}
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
	others := lang.MustCompile(props.SegmentRegex)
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
