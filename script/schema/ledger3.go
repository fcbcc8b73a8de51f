package schema

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// AccountType is an entry of a ledger 3 configuration's `accountTypes`.
type AccountType struct {
	// Segments has "" for a variable one.
	Segments []string
	// Transient accounts must be empty again when a transaction ends.
	Transient bool
}

func (t AccountType) fixed() int {
	return len(slices.DeleteFunc(slices.Clone(t.Segments), func(segment string) bool { return segment == "" }))
}

func (t AccountType) overlaps(segments []string) bool {
	return slices.EqualFunc(t.Segments, segments, func(a, b string) bool { return a == b || a == "" || b == "" })
}

// TypeOf gives the type that decides about an account, or nil.
func (c *Chart) TypeOf(account string) *AccountType {
	segments := strings.Split(account, ":")
	if at := slices.IndexFunc(c.Types, func(t AccountType) bool { return t.overlaps(segments) }); at >= 0 {
		return &c.Types[at]
	}
	return nil
}

// configuration reads what `ledgerctl` applies to a ledger 3.
func (r *reader) configuration(root *yaml.Node) *Schema {
	schema, chart := &Schema{Ledger3: true}, &Chart{Strict: true}
	for _, e := range r.fields(root, "numscripts", "accountTypes", "defaultEnforcementMode") {
		switch {
		case e.name == "defaultEnforcementMode":
			chart.Strict = strings.TrimPrefix(strings.ToLower(e.value.Value), "chart_enforcement_") != "audit"
		case !r.isMapping(e):
		case e.name == "numscripts":
			r.templates(schema, r.entries(e.value), "content")
		default:
			chart.Types = r.accountTypes(e)
		}
	}
	if len(chart.Types) > 0 {
		schema.Chart = chart
	}
	return schema
}

// accountTypes puts the most specific first, and gives none after an error.
func (r *reader) accountTypes(all entry) (types []AccountType) {
	errors, entries := r.errors, r.entries(all.value)
	if len(entries) > MaxTemplates {
		r.exceed(all.key, "this configuration has %d account types, and the limit is %d", len(entries), MaxTemplates)
		return nil
	}
	for _, e := range entries {
		t := r.accountType(e)
		if t.Segments != nil && slices.ContainsFunc(types, func(other AccountType) bool { return other.overlaps(t.Segments) && other.fixed() == t.fixed() }) {
			r.refuse(e.key, "an account can fit both %q and an earlier type that is just as specific", e.name)
		}
		types = append(types, t)
	}
	if r.errors > errors {
		return nil
	}
	slices.SortStableFunc(types, func(a, b AccountType) int { return b.fixed() - a.fixed() })
	return types
}

var typeSegment = regexp.MustCompile(`^(?:([a-zA-Z0-9_-]+)|\{[a-zA-Z_]\w*\})$`)

const maxTypeVariables = 10

func (r *reader) accountType(e entry) (t AccountType) {
	pattern := &yaml.Node{}
	for _, field := range r.fields(e.value, "pattern", "persistence") {
		if field.name == "pattern" {
			pattern = field.value
			continue
		}
		persistence := strings.ToLower(field.value.Value)
		t.Transient = persistence == "transient"
		if !isNull(field.value) && !slices.Contains([]string{"", "normal", "ephemeral", "transient"}, persistence) {
			r.refuse(field.value, "unknown persistence %q: write normal, ephemeral or transient", field.value.Value)
		}
	}
	parts := strings.Split(pattern.Value, ":")
	for i, part := range parts {
		match := typeSegment.FindStringSubmatch(part)
		if match == nil || match[1] == "" && slices.Contains(parts[:i], part) || strings.Count(pattern.Value, "{") > maxTypeVariables || i >= MaxNesting {
			r.refuse(e.key, "the type %q needs a `pattern` such as users:{id}:main, with up to %d variables that all differ", e.name, maxTypeVariables)
			return AccountType{}
		}
		t.Segments = append(t.Segments, match[1])
	}
	return t
}
