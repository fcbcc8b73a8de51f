package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

const good = "transactions:\n  GOOD: {script: x}\n"

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for name, text := range map[string]string{
		"empty.yaml":   "",
		"ci.yml":       "transactions:\n  script:\n    - make\n",
		"compose.yaml": "services:\n  transactions:\n    a: {script: x}\n",
		"helm.yaml":    "{{ if .transactions }}\nscript: [\n",
		"list.json":    `{"transactions": [{"script": "x"}]}`,
		"broken.json":  `{"transactions": [{"script": `,
		"large.json":   `{"transactions": [], "script": "` + strings.Repeat("x", MaxFileSize),
	} {
		if schema, diagnostics := Parse(source.NewFile(name, text)); schema != nil || diagnostics != nil {
			t.Errorf("%s: got %v, %v", name, schema, diagnostics)
		}
	}
}

func TestAnErrorLeavesTheOtherTemplates(t *testing.T) {
	for text, want := range map[string]string{
		"  GOOD: {script: y}":                        `3:3: the template "GOOD" is written twice`,
		"  B: {script: [x]}":                         `3:7: the script of "B" must be a string`,
		"  B: {script: 1}":                           `3:7: the script of "B" must be a string`,
		"  B: {script: x, script: y}":                `3:18: the key "script" is written twice`,
		"  B: x":                                     `3:3: the template "B" needs a`,
		"  B: {script: x, runtime: 'vm'}":            `3:28: unknown runtime "vm"`,
		"transactions: {}":                           `3:1: the key "transactions" is written twice`,
		"---\n" + good:                               `4:1: a file holds one schema`,
		"chart: [a]":                                 `3:1: "chart" must hold a mapping`,
		"chart: {a: {$x: {}, $y: {}}}":               `3:21: $y is a second variable segment beside $x`,
		"chart: {a: {$x: {.pattern: '('}}}":          `3:29: this .pattern is not a regex`,
		"chart: {a: {.pattern: x}}":                  `3:13: only a variable segment`,
		"chart: {'a:b': {}}":                         `3:10: "a:b" is not a segment`,
		"chart: {$a: {}}":                            `3:9: the top of a chart holds only fixed segments`,
		"chart: {.self: {}}":                         `3:9: the top of a chart holds only fixed segments`,
		"chart: {a: {.self: false}}":                 `3:13: ".self" must hold a mapping`,
		"chart: {a: {.self: {b: 1}}}":                `3:13: .self must be empty`,
		"chart: {a: {.rules: 3}}":                    `3:13: ".rules" must hold a mapping`,
		"chart: {a: {.rules: {}, b: {}}}":            `3:13: only an account can have .rules`,
		"chart: {a: {.metadata: {k: v}}}":            `3:25: "k" must hold a mapping`,
		"chart: {a: {.metadata: {k: {default: 1}}}}": `3:29: "default" must be a string`,
		"  B: {script: x, description: [1]}":         `3:18: "description" must be a string`,
		"chart: {a: {$x: {.pattern: [a-z]}}}":        `3:18: a .pattern must be a string`,
	} {
		schema, diagnostics := Parse(source.NewFile("x.yaml", good+text))
		if got := describe(diagnostics); len(diagnostics) != 1 || !strings.HasPrefix(got, "x.yaml:"+want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		} else if len(schema.Templates) != 1 || schema.Templates[0].Script.Text != "x" || schema.Chart != nil {
			t.Errorf("%s: got %+v", text, schema)
		}
	}
}

func describe(diagnostics []source.Diagnostic) (text string) {
	for _, d := range diagnostics {
		text += d.Span.Location() + ": " + d.Message + "\n"
	}
	return text
}

func TestAnUnreadableSchemaGetsOneError(t *testing.T) {
	bomb, many := "a0: &a0 {}\n", good
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d {x: *a%d, y: *a%[2]d}\n", i+1, i)
	}
	for i := range MaxTemplates {
		many += fmt.Sprintf("  T%d: {script: *s}\n", i)
	}
	for _, c := range []struct{ path, text, want string }{
		{"x.yaml", good + "  B:\n\tscript: x\n", "x.yaml:4:2: this is not valid YAML"},
		{"x.yaml", good + "  B:\n    script: |\n      a\n   runtime: machine\n  C: {}\n", "x.yaml:6:4: this is not valid YAML: did not find expected key"},
		{"x.yaml", good + "  B: \"a\n\n  C: {}\n", "x.yaml:3:3: this is not valid YAML"},
		{"x.yaml", good + "  B: *none\n", "x.yaml:3:3: this is not valid YAML"},
		{"x.yaml", good + "# \xff", "x.yaml:3:3: this schema is not UTF-8"},
		{"x.json", `{"transactions": {"A": {"script": "x",}}}`, "x.json:1:39: this is not valid JSON"},
		{"x.yaml", good + strings.Repeat("#", MaxFileSize), "the limit is 4194304"},
		{"x.yaml", good + bomb + "chart: *a40", "more than 100000 keys"},
		{"x.yaml", good + "chart: &c {a: *c}", "nests more than 64 deep"},
		{"x.yaml", good + "  B: &b {<<: *b}", "nest more than 64 deep"},
		{"x.yaml", "s: &s x\n" + many, "2001 templates"},
		{"x.yaml", "s: &s " + strings.Repeat("x", 1<<20) + "\n" + many[:strings.Index(many, "  T9:")], "bytes of scripts"},
	} {
		schema, diagnostics := Parse(source.NewFile(c.path, c.text))
		if got := describe(diagnostics); len(diagnostics) != 1 || !strings.Contains(got, c.want) || len(schema.Templates) > 0 {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestChartHas(t *testing.T) {
	schema, _ := Parse(source.NewFile("x.yaml", good+`chart:
  world:
  banks: {1: {.metadata: {a: {default: b}}}}
  users:
    admin: {root: {}}
    $id: {.pattern: "[0-9]", .self: {}, .rules: {}, main: {}}
`))
	for account, want := range map[string]bool{
		"world": true, "banks:1": true, "users:a1b": true, "users:1:main": true, "users:admin:root": true,
		"users": false, "users:a": false, "users:admin": false, "users:admin:main": false, "world:x": false, "": false,
	} {
		if schema.Chart.Has(account) != want {
			t.Errorf("%q: want %t", account, want)
		}
	}
}
