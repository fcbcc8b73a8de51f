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
	var fixed, names []*lang.Language
	add := func(segments *lang.Language, child *schema.Chart) {
		if wanted(child) {
			names = append(names, segments)
		}
		if len(child.Fixed) == 0 && child.Variable == nil {
			return
		} else if rest := below(child, wanted); rest == nil {
			names = append(names, nil)
		} else {
			names = append(names, segments.Then(rest))
		}
	}
	for _, segment := range slices.Sorted(maps.Keys(node.Fixed)) {
		fixed = append(fixed, lang.MustCompile(regexp.QuoteMeta(segment)))
		add(fixed[len(fixed)-1], node.Fixed[segment])
	}
	if node.Variable == nil {
		return unionOf(names)
	}
	taken := unionOf(fixed)
	if taken == nil {
		return nil
	}
	_, others, ok := lang.MustCompile(props.SegmentRegex).Split(taken)
	if pattern := node.Variable.Pattern; pattern != nil && ok {
		containing, err := lang.Compile(".*(?:" + pattern.String() + ").*")
		if err != nil {
			return nil
		}
		others, _, ok = others.Split(containing)
	}
	if !ok {
		return nil
	}
	add(others, node.Variable)
	return unionOf(names)
}

// unionOf joins halves, which keeps the automata small for longest. Nil stands for a set that is too complex.
func unionOf(sets []*lang.Language) *lang.Language {
	switch len(sets) {
	case 0:
		return lang.Nothing()
	case 1:
		return sets[0]
	}
	if left := unionOf(sets[:len(sets)/2]); left != nil {
		if right := unionOf(sets[len(sets)/2:]); right != nil {
			return left.Union(right)
		}
	}
	return nil
}
