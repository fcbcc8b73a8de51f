package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
	"go.yaml.in/yaml/v3"
)

// ConfigName is that of a project's settings. The nearest one above a file applies to it.
const ConfigName = "numprove.yaml"

// BaselineName is that of the faults that a project has accepted.
const BaselineName = "numprove-baseline.json"

const maxConfigSize = 1 << 20

// Config is what such a file says. The zero Config is that of no file.
type Config struct {
	File     *source.File
	Runtimes []props.Runtime
	Features []string
	Exclude  []string
	// Ledgers has the patterns of the files in each ledger that the user names.
	Ledgers map[string][]string
	// Checks gives some checks another severity, or with 0 turns them off.
	Checks   map[string]source.Severity
	Problems []source.Diagnostic

	// runtime covers the key and its value. isBlock says that a line can be added.
	runtime source.Span
	isBlock bool
}

// ConfigAbove reads the nearest settings file above a path, or gives nil if there is none.
func (read Reader) ConfigAbove(path string) (*source.File, error) {
	for folder := range foldersAbove(path) {
		if file, err := read(filepath.Join(folder, ConfigName)); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, nil
}

// BaselineAbove gives where a file's baseline belongs: in the nearest folder above that has one, or has settings.
// It gives "" if there is no such folder.
func BaselineAbove(path string, exists func(string) bool) string {
	for folder := range foldersAbove(path) {
		if baseline := filepath.Join(folder, BaselineName); exists(baseline) || exists(filepath.Join(folder, ConfigName)) {
			return baseline
		}
	}
	return ""
}

func foldersAbove(path string) func(func(string) bool) {
	return func(yield func(string) bool) {
		folder := filepath.Dir(path)
		for whole := Absolute(folder); yield(folder) && whole != filepath.Dir(whole); whole = filepath.Dir(whole) {
			folder = filepath.Join(folder, "..")
		}
	}
}

// NewConfig gives an empty settings file for a script that has none: at the top of its repository, or else beside it.
func NewConfig(script string) *source.File {
	return source.NewFile(filepath.Join(cmp.Or(repositoryOf(script), filepath.Dir(script)), ConfigName), "")
}

var (
	yamlPlace  = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	severities = map[string]source.Severity{"off": 0, "hint": source.Hint, "note": source.Information, "warning": source.Warning}
)

// ParseConfig takes nil for no file.
func ParseConfig(file *source.File) (c Config) {
	c.File, c.isBlock = file, true
	if file == nil {
		return c
	} else if len(file.Text) > maxConfigSize {
		c.refuse(file.Span(0, 0), "this file has %d bytes, and the limit is %d", len(file.Text), maxConfigSize)
		return c
	}
	decoder := yaml.NewDecoder(strings.NewReader(file.Text))
	var document, second yaml.Node
	err := decoder.Decode(&document)
	if err == nil {
		if err = decoder.Decode(&second); err == nil {
			c.refuse(c.span(&second), "this file holds one YAML document, and here is a second")
		}
	}
	if place := yamlPlace.FindStringSubmatch(fmt.Sprint(err)); place != nil {
		line, _ := strconv.Atoi(place[1])
		c.refuse(file.Line(min(max(line, 1), file.LineCount())-1), "this is not valid YAML: %s", strings.TrimPrefix(err.Error(), place[0]))
	} else if len(document.Content) > 0 {
		c.read(document.Content[0])
	}
	return c
}

func (c *Config) read(root *yaml.Node) {
	c.isBlock = root.Style&yaml.FlowStyle == 0 && root.Column == 1 || root.Tag == "!!null"
	c.entries(root, "key", []string{"runtime", "features", "exclude", "ledgers", "checks"}, func(key, value *yaml.Node) {
		switch key.Value {
		case "runtime":
			for _, name := range c.list(value, "runtime", props.RuntimeNames(props.Runtimes)) {
				c.Runtimes = append(c.Runtimes, props.Runtime(name))
			}
			c.runtime = c.extent(key, value)
		case "features":
			c.Features = c.list(value, "feature", script.Features)
		case "exclude":
			c.Exclude = c.list(value, "pattern", nil)
		case "ledgers":
			c.Ledgers = map[string][]string{}
			c.entries(value, "ledger", nil, func(name, patterns *yaml.Node) {
				c.Ledgers[name.Value] = c.list(patterns, "pattern", nil)
			})
		case "checks":
			c.Checks = map[string]source.Severity{}
			c.entries(value, "check", checks.IDs(), func(id, level *yaml.Node) {
				if c.isOneOf(level, "severity", slices.Sorted(maps.Keys(severities))) {
					c.Checks[id.Value] = severities[level.Value]
				}
			})
		}
	})
}

// entries takes any name if none is known.
func (c *Config) entries(mapping *yaml.Node, what string, known []string, visit func(key, value *yaml.Node)) {
	if mapping = cmp.Or(mapping.Alias, mapping); mapping.Kind != yaml.MappingNode {
		if mapping.Tag != "!!null" {
			c.refuse(c.span(mapping), "expected lines such as `%s: ...`", append(known, "NAME")[0])
		}
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if seen[pair[0].Value] {
			c.refuse(c.span(pair[0]), "the %s `%s` is written twice", what, pair[0].Value)
		} else if known == nil || c.isOneOf(pair[0], what, known) {
			visit(pair[0], pair[1])
		}
		seen[pair[0].Value] = true
	}
}

// list reads one value or several. With nothing known, they are patterns of paths.
func (c *Config) list(value *yaml.Node, what string, known []string) (texts []string) {
	items := []*yaml.Node{value}
	if value = cmp.Or(value.Alias, value); value.Kind == yaml.SequenceNode || value.Tag == "!!null" {
		items = value.Content
	}
	for _, item := range items {
		item = cmp.Or(item.Alias, item)
		if known == nil && (item.Kind != yaml.ScalarNode || !doublestar.ValidatePattern(item.Value)) {
			c.refuse(c.span(item), "expected a pattern such as \"vendor/**\"")
		} else if known == nil || c.isOneOf(item, what, known) {
			texts = append(texts, item.Value)
		}
	}
	return texts
}

func (c *Config) isOneOf(node *yaml.Node, what string, known []string) bool {
	if node.Kind == yaml.ScalarNode && slices.Contains(known, node.Value) {
		return true
	}
	problem := source.Errorf(c.span(node), "config", "%s", Unknown(what, node.Value, known))
	if near, ok := source.Nearest(node.Value, known); ok && problem.Span.Text() == node.Value {
		problem.Fixes = []source.Fix{{Title: "Change to `" + near + "`", Edits: []source.Edit{{Span: problem.Span, NewText: near}}}}
	}
	c.add(problem)
	return false
}

// Unknown says that a word is none of some that are known, and which is nearest.
func Unknown(what, word string, known []string) string {
	if near, ok := source.Nearest(word, known); ok {
		return fmt.Sprintf("unknown %s `%.60s`; did you mean `%s`?", what, word, near)
	}
	return fmt.Sprintf("unknown %s `%.60s`: write one of %s", what, word, strings.Join(known, ", "))
}

func (c *Config) refuse(at source.Span, format string, args ...any) {
	c.add(source.Errorf(at, "config", format, args...))
}

func (c *Config) add(problem source.Diagnostic) {
	if len(c.Problems) < source.MaxDiagnostics {
		c.Problems = append(c.Problems, problem)
	}
}

// span covers a plain scalar, and is empty at the start of any other node.
func (c *Config) span(node *yaml.Node) source.Span {
	line := c.File.Line(min(max(node.Line, 1), c.File.LineCount()) - 1)
	text := []rune(strings.TrimPrefix(line.Text(), source.ByteOrderMark))
	line.Start = line.End - len(string(text[min(max(node.Column, 1)-1, len(text)):]))
	line.Start = max(line.Start, 0)
	if strings.HasPrefix(line.Text(), node.Value) {
		return c.File.Span(line.Start, line.Start+len(node.Value))
	}
	return c.File.Span(line.Start, line.Start)
}

// extent runs from a key to the end of its value, which is names with quotes and brackets around them.
func (c *Config) extent(key, value *yaml.Node) source.Span {
	last := value
	if len(value.Content) > 0 {
		last = value.Content[len(value.Content)-1]
	}
	whole := c.span(key)
	whole.End = c.span(last).Start
	whole.End += len(valueEnd.FindString(c.File.Text[whole.End:]))
	return whole
}

var valueEnd = regexp.MustCompile(`^[\["'*~\w]*(?:[\s,]*\])?`)

// Choosing gives the edit that makes some runtimes the only choice of a file, or nil if its layout allows none.
func (c Config) Choosing(names ...string) *source.Edit {
	line, file := "runtime: "+names[0], c.File
	if len(names) > 1 {
		line = "runtime: [" + strings.Join(names, ", ") + "]"
	}
	switch {
	case c.runtime.File != nil:
		return &source.Edit{Span: c.runtime, NewText: line}
	case !c.isBlock:
		return nil
	case file.Text != "" && !strings.HasSuffix(file.Text, "\n"):
		line = file.Newline() + line
	}
	return new(file.Insert(len(file.Text), line+file.Newline()))
}

// Excludes reports whether a walk is to pass over a path below the file.
func (c Config) Excludes(path string) bool { return c.matches(c.Exclude, path, "") }

// ledgersOf names the ledgers that the user puts a file in, by itself or with a folder above it.
func (c Config) ledgersOf(path string) (names []string) {
	for name, patterns := range c.Ledgers {
		if c.covers(patterns, path) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// singlesOut reports whether the user puts a test or a document in a ledger on purpose, and not only a folder that has one.
func (c Config) singlesOut(path string) bool {
	for _, patterns := range c.Ledgers {
		for _, pattern := range patterns {
			if !c.covers([]string{pattern}, path) {
				continue
			}
			// What the pattern spells out no longer tells what the file is.
			spelled := pattern
			if strings.ContainsAny(pattern, "*?[{") {
				spelled, _ = doublestar.SplitPattern(pattern)
			}
			folder := filepath.Join(filepath.Dir(c.File.Path), spelled)
			if Absolute(folder) == Absolute(path) || !isTest(folder, path) && (!isDocument(path) || isDocument(pattern)) {
				return true
			}
		}
	}
	return false
}

// covers reports whether some pattern matches a file, or a folder above it.
func (c Config) covers(patterns []string, path string) bool {
	return c.matches(patterns, path, "") || c.matches(patterns, path, "/**")
}

func (c Config) matches(patterns []string, path, suffix string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		below, isBelow := relativeTo(filepath.Dir(c.File.Path), path)
		return isBelow && doublestar.MatchUnvalidated(strings.Trim(strings.TrimPrefix(pattern, "./"), "/")+suffix, below)
	})
}
