// Package schema reads ledger schemas, in YAML or JSON, into templates and a chart of accounts.
package schema

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
	"go.yaml.in/yaml/v3"
)

// The limits on a schema.
const (
	// MaxFileSize is in bytes. It also bounds all the scripts together, once aliases are expanded.
	MaxFileSize = 4 << 20
	// MaxTemplates bounds the entries of `transactions`.
	MaxTemplates = 2000
	// MaxNesting bounds the depth of a chart, and of merge keys.
	MaxNesting = 64
	// MaxKeys bounds the keys of the templates and the chart, once aliases are expanded.
	MaxKeys = 100_000
	// MaxPatternLength bounds a chart's `.pattern`, in bytes.
	MaxPatternLength = 1000
)

// The runtimes that a template can name.
const (
	RuntimeMachine     = "machine"
	RuntimeInterpreter = "experimental-interpreter"
)

// Schema is what could be read of a ledger schema.
type Schema struct {
	Templates []Template
	// Refused are the templates that have an error of their own, and so no Script.
	Refused []Template
	// Chart is nil when there is none, or when it has errors.
	Chart *Chart
}

// Template is an entry of `transactions`.
type Template struct {
	Name     string
	NameSpan source.Span
	// Script is the decoded text, embedded in the schema's file.
	Script *source.File
	// Runtime is RuntimeMachine, RuntimeInterpreter or "".
	Runtime string
}

// MayRunOnMachine reports whether the ledger may give the template, parsed as
// s, to its older runtime.
func (t Template) MayRunOnMachine(s *script.Script) bool {
	return t.Runtime == RuntimeMachine || t.Runtime == "" && len(s.Features) == 0
}

// IsPath reports whether a file of this name can be a schema.
func IsPath(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

var outline = regexp.MustCompile(`(?ms)(?:^\x{feff}?["']?transactions["']?[ \t]*:|"transactions"\s*:\s*\{).*\bscript["']?[ \t]*:`)

// looksLikeSchema tells a schema from other files when it cannot be parsed.
func looksLikeSchema(file *source.File) bool {
	return outline.MatchString(file.Text[:min(len(file.Text), MaxFileSize)])
}

// Parse reads a schema. It gives nil, and no diagnostics, for a file that is
// none: one with no `transactions` mapping that holds a script.
func Parse(file *source.File) (*Schema, []source.Diagnostic) {
	if !strings.Contains(file.Text, "transactions") || !strings.Contains(file.Text, "script") {
		return nil, nil
	}
	r := &reader{file: file, patterns: map[string]*regexp.Regexp{}}
	documents := r.documents()
	if source.HasErrors(r.diagnostics) {
		if !looksLikeSchema(file) {
			return nil, nil
		}
		return &Schema{}, r.diagnostics
	}
	var schema *Schema
	for _, root := range documents {
		switch {
		case !r.isSchema(root):
		case schema == nil:
			schema = r.schema(root)
		default:
			r.refuse(root, "a file holds one schema, and this is a second")
		}
	}
	if r.overLimit != nil && (schema != nil || looksLikeSchema(file)) {
		return &Schema{}, []source.Diagnostic{*r.overLimit}
	}
	return schema, source.InOrder(r.diagnostics)
}

func (r *reader) isSchema(root *yaml.Node) bool {
	isScript := func(e entry) bool { return e.name == "script" }
	isTemplate := func(e entry) bool { return slices.ContainsFunc(r.entries(e.value), isScript) }
	return slices.ContainsFunc(r.entries(root), func(e entry) bool {
		return e.name == "transactions" && slices.ContainsFunc(r.entries(e.value), isTemplate)
	})
}

func (r *reader) schema(root *yaml.Node) *Schema {
	schema := &Schema{}
	for _, e := range r.entries(root) {
		switch {
		case e.name != "transactions" && e.name != "chart":
		case e.earlier != nil:
			r.refuseRepeat(e, "the key")
		case e.name == "chart":
			schema.Chart = r.chart(e)
		case r.isMapping(e):
			r.templates(schema, r.entries(e.value))
		}
	}
	return schema
}

func (r *reader) templates(schema *Schema, entries []entry) {
	if len(entries) > MaxTemplates {
		r.exceed(entries[MaxTemplates].key, "this schema has %d templates, and the limit is %d", len(entries), MaxTemplates)
		return
	}
	for _, e := range entries {
		if e.earlier != nil {
			r.refuseRepeat(e, "the template")
		} else if template := r.template(e); template.Script != nil {
			schema.Templates = append(schema.Templates, template)
		} else {
			schema.Refused = append(schema.Refused, template)
		}
	}
}

func (r *reader) template(e entry) Template {
	template := Template{Name: e.name, NameSpan: r.span(e.key)}
	errors := r.errors
	if e.name == "" {
		r.refuse(e.key, "a template needs a name")
	}
	var text *yaml.Node
	for _, field := range r.entries(e.value) {
		switch {
		case field.name != "script" && field.name != "runtime":
		case field.earlier != nil:
			r.refuseRepeat(field, "the key")
		case field.name == "runtime":
			template.Runtime = r.runtime(field)
		case isString(field.value):
			text = field.value
		default:
			r.refuse(field.key, "the script of %q must be a string", e.name)
		}
	}
	switch {
	case r.errors > errors:
	case text == nil:
		r.refuse(e.key, "the template %q needs a `script` key that holds its Numscript", e.name)
	default:
		template.Script = r.embed(text, e.name)
	}
	return template
}

func (r *reader) runtime(e entry) string {
	name := e.value.Value
	if isNull(e.value) {
		return ""
	}
	if !isString(e.value) || name != "" && name != RuntimeMachine && name != RuntimeInterpreter {
		r.refuse(e.value, "unknown runtime %q: write %s or %s", name, RuntimeMachine, RuntimeInterpreter)
		return ""
	}
	return name
}
