package schema

import (
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
	"go.yaml.in/yaml/v3"
)

// documents parses the file, and gives the root of each document in it.
func (r *reader) documents() []*yaml.Node {
	text := r.file.Text
	switch {
	case len(text) > MaxFileSize:
		return r.unreadable(r.file.Span(0, 0), "this schema has %d bytes, and the limit is %d", len(text), MaxFileSize)
	case !utf8.ValidString(text):
		at := 0
		for c, size := utf8.DecodeRuneInString(text); c != utf8.RuneError || size > 1; c, size = utf8.DecodeRuneInString(text[at:]) {
			at += size
		}
		return r.unreadable(r.file.Span(at, at+1), "this schema is not UTF-8")
	case strings.EqualFold(filepath.Ext(r.file.Path), ".json"):
		return r.jsonDocument()
	}
	return r.yamlDocuments()
}

func (r *reader) unreadable(at source.Span, format string, args ...any) []*yaml.Node {
	r.diagnostics = append(r.diagnostics, problem(at, format, args...))
	return nil
}

func (r *reader) yamlDocuments() []*yaml.Node {
	roots, err := decodeYAML(r.file.Text)
	if err == nil {
		r.offset = newPositions(r.file.Text).offset
		return roots
	}
	if !looksLikeSchema(r.file) {
		return nil
	}
	// The library names the line where the enclosing mapping starts, if any.
	// The fault is on the first line that brings this error about.
	at := r.file.Line(sort.Search(r.file.LineCount()-1, func(line int) bool {
		_, sooner := decodeYAML(r.file.Text[:r.file.Line(line+1).Start])
		return sooner != nil && sooner.Error() == err.Error()
	}))
	at.Start += len(r.file.Indent(at.Start))
	return r.unreadable(at, "this is not valid YAML: %s", yamlErrorPrefix.ReplaceAllString(err.Error(), ""))
}

var yamlErrorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

func decodeYAML(text string) (roots []*yaml.Node, _ error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

// jsonDocument builds the same tree as for YAML. The YAML library refuses some
// valid JSON, such as surrogate escapes.
func (r *reader) jsonDocument() []*yaml.Node {
	text := strings.TrimPrefix(r.file.Text, source.ByteOrderMark)
	base := len(r.file.Text) - len(text)
	if invalid, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		at := base + max(int(invalid.Offset)-1, 0)
		return r.unreadable(r.file.Span(at, at), "this is not valid JSON: %v", invalid)
	}
	offsets := map[*yaml.Node]int{}
	r.isJSON, r.offset = true, func(node *yaml.Node) int { return offsets[node] }
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	open := []*yaml.Node{{}}
	for {
		at := len(r.file.Text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n,:"))
		token, err := decoder.Token()
		if err != nil {
			return open[0].Content
		}
		if token == json.Delim('}') || token == json.Delim(']') {
			open = open[:len(open)-1]
			continue
		}
		node, parent := jsonNode(token), open[len(open)-1]
		offsets[node], parent.Content = at, append(parent.Content, node)
		if node.Kind != yaml.ScalarNode {
			open = append(open, node)
		}
	}
}

func jsonNode(token json.Token) *yaml.Node {
	if text, ok := token.(string); ok {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: text}
	}
	switch token {
	case json.Delim('{'):
		return &yaml.Node{Kind: yaml.MappingNode}
	case json.Delim('['):
		return &yaml.Node{Kind: yaml.SequenceNode}
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	return &yaml.Node{Kind: yaml.ScalarNode}
}
