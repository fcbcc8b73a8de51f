package schema

import (
	"regexp"
	"slices"

	"github.com/numprove/numprove/source"
	"go.yaml.in/yaml/v3"
)

// reader walks one file's tree, within the limits, and collects what is wrong with it.
type reader struct {
	file *source.File
	// offset gives where a node's own text starts.
	offset func(*yaml.Node) int
	isJSON bool
	// spans has the place of each node of a schema that is written in a program.
	spans map[*yaml.Node]source.Span
	// patterns are compiled once, however many aliases name them.
	patterns map[string]*regexp.Regexp

	diagnostics []source.Diagnostic
	// errors also counts those past source.MaxDiagnostics.
	errors            int
	overLimit         *source.Diagnostic
	keys, scriptBytes int
}

// entry is a key of a mapping with its value, through any alias.
type entry struct {
	name       string
	key, value *yaml.Node
	// earlier is the key of the same name that this one repeats.
	earlier *yaml.Node
}

// entries lists a mapping, with what its merge keys bring. It is empty for any other node.
func (r *reader) entries(mapping *yaml.Node) []entry { return r.mergedEntries(mapping, 0) }

func (r *reader) mergedEntries(mapping *yaml.Node, depth int) []entry {
	if mapping.Kind != yaml.MappingNode || r.overLimit != nil {
		return nil
	}
	r.keys += len(mapping.Content)/2 + 1
	if r.keys > MaxKeys {
		r.exceed(mapping, "this schema has more than %d keys, once its aliases are expanded", MaxKeys)
		return nil
	}
	if depth > MaxNesting {
		r.exceed(mapping, "these merge keys nest more than %d deep", MaxNesting)
		return nil
	}
	var entries []entry
	var merged []*yaml.Node
	own := map[string]*yaml.Node{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], anchored(mapping.Content[i+1])
		name := anchored(key).Value
		switch {
		case key.Tag != "!!merge":
			entries = append(entries, entry{name, key, value, own[name]})
			own[name] = key
		case value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
			r.keys += len(value.Content)
		default:
			merged = append(merged, value)
		}
	}
	for _, other := range merged {
		for _, e := range r.mergedEntries(anchored(other), depth+1) {
			if first := own[e.name]; first == nil || first == e.earlier {
				entries = append(entries, e)
				own[e.name] = e.key
			}
		}
	}
	return entries
}

func anchored(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isString(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!str" }

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// isMapping refuses a value that is neither a mapping nor left empty.
func (r *reader) isMapping(e entry) bool {
	if e.value.Kind == yaml.MappingNode || isNull(e.value) {
		return true
	}
	r.refuse(e.key, "%q must hold a mapping, such as {}", e.name)
	return false
}

// isText refuses a value that is neither a string nor left empty.
func (r *reader) isText(e entry) bool {
	if isString(e.value) || isNull(e.value) || e.value.Tag == "!!timestamp" {
		return true
	}
	r.refuse(e.key, "%q must be a string: put it in quotes", e.name)
	return false
}

// fields gives those entries of a mapping that have one of some names, and refuses a repeat.
func (r *reader) fields(mapping *yaml.Node, names ...string) []entry {
	return slices.DeleteFunc(r.entries(mapping), func(e entry) bool {
		if e.earlier != nil && slices.Contains(names, e.name) {
			r.refuseRepeat(e, "the key")
		}
		return e.earlier != nil || !slices.Contains(names, e.name)
	})
}

// span covers a scalar's text, without its quotes, and is empty at the start of any other node.
func (r *reader) span(node *yaml.Node) source.Span {
	if r.spans != nil {
		return r.spans[node]
	}
	at := r.offset(node)
	if node.Kind == yaml.ScalarNode && node.Value != "" {
		if origins := r.scalar(node).origins(); origins != nil {
			return r.file.Span(int(origins[0].Start), int(origins[len(origins)-1].End))
		}
	}
	return r.file.Span(at, at)
}

func problem(at source.Span, format string, args ...any) source.Diagnostic {
	return source.Errorf(at, "schema", format, args...)
}

// refuse gives the diagnostic that it adds, or nil when there are too many.
func (r *reader) refuse(at *yaml.Node, format string, args ...any) *source.Diagnostic {
	r.errors++
	if r.errors > source.MaxDiagnostics {
		return nil
	}
	r.diagnostics = append(r.diagnostics, problem(r.span(at), format, args...))
	return &r.diagnostics[len(r.diagnostics)-1]
}

func (r *reader) refuseRepeat(e entry, what string) {
	if d := r.refuse(e.key, "%s %q is written twice", what, e.name); d != nil {
		d.Related = []source.Related{{Span: r.span(e.earlier), Message: "it is also here"}}
	}
}

// exceed stops the reading at a limit.
func (r *reader) exceed(at *yaml.Node, format string, args ...any) {
	if r.overLimit == nil {
		r.overLimit = new(problem(r.span(at), format, args...))
	}
}
