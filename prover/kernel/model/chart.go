package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script/schema"
)

// Chart is a chart of accounts.
type Chart struct {
	*schema.Chart
	// Names is the set of its accounts, or nil if that is too complex to reason about.
	Names func() *lang.Language
	// Digest tells it from any other chart.
	Digest func() string

	transient func() *lang.Language
	defaults  func() []chartDefault
}

// chartDefault is metadata that some accounts start with. They are nil if that set is too complex.
type chartDefault struct {
	key, text string
	accounts  *lang.Language
}

// NewChart takes a chart's root, or nil for none.
func NewChart(root *schema.Chart) *Chart {
	if root == nil {
		return nil
	}
	return &Chart{
		Chart: root,
		Names: sync.OnceValue(func() *lang.Language {
			if root.Types != nil {
				return typed(append([]schema.AccountType{{Segments: []string{"world"}}}, root.Types...), func(schema.AccountType) bool { return true })
			}
			return below(root, func(node *schema.Chart) bool { return node.IsAccount })
		}),
		Digest: sync.OnceValue(func() string {
			text, _ := json.Marshal(root) // It is a tree of maps, flags and patterns.
			sum := sha256.Sum256(text)
			return string(sum[:])
		}),
		transient: sync.OnceValue(func() *lang.Language {
			return typed(root.Types, func(t schema.AccountType) bool { return t.Transient })
		}),
		defaults: sync.OnceValue(func() []chartDefault { return defaultsOf(root) }),
	}
}

// typed gives the accounts whose first fitting type is wanted.
func typed(types []schema.AccountType, wanted func(schema.AccountType) bool) *lang.Language {
	names := lang.Nothing()
	for _, t := range slices.Backward(types) {
		segments := make([]string, len(t.Segments))
		for i, segment := range t.Segments {
			segments[i] = cmp.Or(regexp.QuoteMeta(segment), props.SegmentRegex)
		}
		fitting, err := lang.Compile(strings.Join(segments, ":"))
		switch {
		case err != nil || names == nil:
			return nil
		case wanted(t):
			names = names.Union(fitting)
		default:
			_, names, _ = names.Split(fitting)
		}
	}
	return names
}

func defaultsOf(root *schema.Chart) (defaults []chartDefault) {
	var visit func(*schema.Chart)
	visit = func(node *schema.Chart) {
		for _, key := range slices.Sorted(maps.Keys(node.Defaults)) {
			text := node.Defaults[key]
			if !slices.ContainsFunc(defaults, func(d chartDefault) bool { return d.key == key && d.text == text }) {
				has := func(other *schema.Chart) bool { own, ok := other.Defaults[key]; return ok && own == text }
				defaults = append(defaults, chartDefault{key, text, below(root, has)})
			}
		}
		for _, segment := range slices.Sorted(maps.Keys(node.Fixed)) {
			visit(node.Fixed[segment])
		}
		if node.Variable != nil {
			visit(node.Variable)
		}
	}
	visit(root)
	return defaults
}

// withDefault gives a metadata entry after an account's first use, if that happens.
func (c *Chart) withDefault(first *term.Term, account Value, key, present, text *term.Term) (_, _ *term.Term) {
	if first == term.False {
		return present, text
	}
	for _, d := range c.defaults() {
		hit := term.And(first, term.Eq(key, term.Literal(d.key)), isIn(d.accounts, "default "+strconv.Quote(d.key+" "+d.text), account))
		present, text = term.Or(present, hit), term.If(hit, term.Literal(d.text), text)
	}
	return present, text
}

// isIn knows nothing of a set that is nil.
func isIn(names *lang.Language, what string, account Value) *term.Term {
	if names == nil {
		return term.Unknown("in "+what, term.Bool, account.Name)
	}
	return term.Matches(account.Name, names)
}

// below gives the rest of the name of each wanted account that goes through a node.
func below(node *schema.Chart, wanted func(*schema.Chart) bool) *lang.Language {
	names := lang.Nothing()
	add := func(segments *lang.Language, child *schema.Chart) bool {
		if wanted(child) {
			names = names.Union(segments)
		}
		if names == nil || len(child.Fixed) == 0 && child.Variable == nil {
			return names != nil
		}
		rest := below(child, wanted)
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
