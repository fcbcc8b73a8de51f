package schema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
	"go.yaml.in/yaml/v3"
)

// Value is a part of a schema that is written as an object of a program.
type Value struct {
	source.Span
	Kind   Kind
	Text   string
	Fields []Field
	// IsPartial marks an object that has other fields too, which only a run knows.
	IsPartial bool
}

// Field is one of an object.
type Field struct{ Key, Value Value }

// Kind is that of a Value.
type Kind int

// The kinds.
const (
	Unknown Kind = iota
	Text
	Object
)

func (v Value) isKnown() bool {
	return v.Kind != Unknown && !v.IsPartial &&
		!slices.ContainsFunc(v.Fields, func(f Field) bool { return !f.Value.isKnown() })
}

// OfObject reads the chart and the runtimes of a schema in a program. Its templates have no Script.
func OfObject(file *source.File, root Value) (*Schema, []source.Diagnostic) {
	r := &reader{file: file, patterns: map[string]*regexp.Regexp{}, spans: map[*yaml.Node]source.Span{}}
	schema, isCharted := &Schema{}, root.IsPartial
	for _, section := range root.Fields {
		switch section.Key.Text {
		case "chart":
			if isCharted = true; section.Value.isKnown() {
				schema.Chart = r.chart(r.entry(section))
			}
		case "transactions":
			schema.Chartless = section.Key.Span
			for _, each := range section.Value.Fields {
				template := Template{Name: each.Key.Text, NameSpan: each.Key.Span}
				for _, field := range each.Value.Fields {
					if field.Key.Text == "runtime" && field.Value.isKnown() {
						template.Runtime, template.RuntimeSpan = r.runtime(r.entry(field)), field.Value.Span
					}
				}
				schema.Templates = append(schema.Templates, template)
			}
		}
	}
	if isCharted {
		schema.Chartless = source.Span{}
	}
	if r.overLimit != nil {
		schema.Chart, r.diagnostics = nil, append(r.diagnostics, *r.overLimit)
	}
	return schema, source.InOrder(r.diagnostics)
}

func (r *reader) entry(f Field) entry {
	return entry{name: f.Key.Text, key: r.node(f.Key), value: r.node(f.Value)}
}

func (r *reader) node(v Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	if v.Kind == Text {
		node = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: v.Text}
	}
	for _, field := range v.Fields {
		node.Content = append(node.Content, r.node(field.Key), r.node(field.Value))
	}
	r.spans[node] = v.Span
	return node
}

// String is one of a YAML or JSON file, with the keys that it lies under.
type String struct {
	Value
	Keys   []Value
	scalar *scalar
}

// Origins gives what spells each byte, or nil if that is not known.
func (s String) Origins() []source.Origin { return s.scalar.origins() }

// Margin starts each line of a block.
func (s String) Margin() string { return strings.Repeat(" ", max(s.scalar.indent, 0)) }

// Strings lists those of a YAML or JSON file. It is false for a file that is neither.
func Strings(path string, file *source.File) (all []String, ok bool) {
	if !IsPath(path) {
		return nil, false
	}
	r := &reader{file: file}
	roots := r.documents()
	var walk func(node *yaml.Node, keys []Value)
	walk = func(node *yaml.Node, keys []Value) {
		if isString(node) {
			all = append(all, String{Value{Span: r.span(node), Kind: Text, Text: node.Value}, keys, r.scalar(node)})
		}
		for i, child := range node.Content {
			if node.Kind != yaml.MappingNode || i%2 == 0 {
				walk(child, keys)
			} else {
				key := node.Content[i-1]
				walk(child, append(slices.Clip(keys), Value{Span: r.span(key), Kind: Text, Text: key.Value}))
			}
		}
	}
	for _, root := range roots {
		walk(root, nil)
	}
	return all, roots != nil
}
