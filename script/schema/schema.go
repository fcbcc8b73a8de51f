// Package schema reads ledger schemas and ledger 3 configurations, in YAML or JSON, into templates and a chart of accounts.
package schema

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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
	// Chartless is the place of a schema that has no chart, which a ledger refuses.
	Chartless source.Span
	// Ledger3 marks a configuration of ledger 3.
	Ledger3 bool
}

// Template is an entry of `transactions`, or of `numscripts`.
type Template struct {
	Name     string
	NameSpan source.Span
	// Script is the decoded text, embedded in the schema's file.
	Script *source.File
	// Runtime is RuntimeMachine, RuntimeInterpreter or "".
	Runtime     string
	RuntimeSpan source.Span
}

// IsPath reports whether a file of this name can be a schema.
func IsPath(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

func outlineOf(section, key string) string {
	return `(?:^\x{feff}?["']?` + section + `["']?[ \t]*:|"` + section + `"\s*:\s*\{).*\b` + key + `["']?[ \t]*:`
}

var outline = regexp.MustCompile("(?ms)" + outlineOf("transactions", "script") + "|" + outlineOf("numscripts", "content"))

// sections and sends are what is left of the outline when the indentation is wrong.
var (
	sections = regexp.MustCompile(`(?m)^[ \t]*["']?(?:transactions|numscripts)["']?[ \t]*:?[ \t\r]*(?:\{[ \t\r]*)?$`)
	sends    = regexp.MustCompile(`\bdestination\s*=`)
)

// looksLikeSchema tells a schema from other files when it cannot be parsed.
func looksLikeSchema(file *source.File) bool {
	text := file.Text[:min(len(file.Text), MaxFileSize)]
	return outline.MatchString(text) || sections.MatchString(text) && sends.MatchString(text) && !strings.Contains(text, "{{")
}

// MayBe is a quick look at a file's bytes. If it is false, the file is no schema.
func MayBe(text []byte) bool {
	return bytes.Contains(text, []byte("numscripts")) || bytes.Contains(text, []byte("transactions")) && bytes.Contains(text, []byte("script"))
}

// Parse reads a schema. It gives nil, and no diagnostics, for a file that is
// none: one with no `transactions` or `numscripts` mapping that holds a script.
func Parse(file *source.File) (*Schema, []source.Diagnostic) {
	if !MayBe([]byte(file.Text)) {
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
		switch isSchema := r.holds(root, "transactions", "script"); {
		case !isSchema && !r.holds(root, "numscripts", "content"):
		case schema != nil:
			r.refuse(root, "a file holds one schema, and this is a second")
		case isSchema:
			schema = r.schema(root)
		default:
			schema = r.configuration(root)
		}
	}
	if r.overLimit != nil && (schema != nil || looksLikeSchema(file)) {
		return &Schema{}, []source.Diagnostic{*r.overLimit}
	}
	return schema, source.InOrder(r.diagnostics)
}

// holds reports whether some entry of a section has a key.
func (r *reader) holds(root *yaml.Node, section, key string) bool {
	isScript := func(e entry) bool { return e.name == key }
	isTemplate := func(e entry) bool { return slices.ContainsFunc(r.entries(e.value), isScript) }
	return slices.ContainsFunc(r.entries(root), func(e entry) bool {
		return e.name == section && slices.ContainsFunc(r.entries(e.value), isTemplate)
	})
}

func (r *reader) schema(root *yaml.Node) *Schema {
	schema, charted := &Schema{}, false
	for _, e := range r.fields(root, "transactions", "chart") {
		if e.name == "chart" {
			schema.Chart, charted = r.chart(e), !isNull(e.value)
		} else if r.isMapping(e) {
			schema.Chartless = r.span(e.key)
			r.templates(schema, r.entries(e.value), "script")
		}
	}
	if charted {
		schema.Chartless = source.Span{}
	}
	return schema
}

// templates reads entries that hold their script under a key.
func (r *reader) templates(schema *Schema, entries []entry, key string) {
	if len(entries) > MaxTemplates {
		r.exceed(entries[MaxTemplates].key, "this schema has %d templates, and the limit is %d", len(entries), MaxTemplates)
		return
	}
	for _, e := range entries {
		if e.earlier != nil {
			r.refuseRepeat(e, "the template")
		} else if template := r.template(e, key); template.Script != nil {
			schema.Templates = append(schema.Templates, template)
		} else {
			schema.Refused = append(schema.Refused, template)
		}
	}
}

func (r *reader) template(e entry, key string) Template {
	template := Template{Name: e.name, NameSpan: r.span(e.key)}
	errors := r.errors
	if e.name == "" {
		r.refuse(e.key, "a template needs a name")
	}
	var text *yaml.Node
	for _, field := range r.fields(e.value, key, "runtime", "description") {
		switch {
		case field.name != key && key == "content":
		case field.name == "description":
			r.isText(field)
		case field.name == "runtime":
			template.Runtime, template.RuntimeSpan = r.runtime(field), r.span(field.value)
		case isString(field.value):
			text = field.value
		default:
			r.refuse(field.key, "the script of %q must be a string", e.name)
		}
	}
	switch {
	case r.errors > errors:
	case text == nil:
		r.refuse(e.key, "the template %q needs a `%s` key that holds its Numscript", e.name, key)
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
