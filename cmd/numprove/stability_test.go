package main

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func exampleFiles(t *testing.T, example string) map[string]string {
	paths, _ := filepath.Glob(filepath.Join("../../examples", example, "*"))
	files := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = string(text)
	}
	return files
}

var property = regexp.MustCompile(`(?m)^(prop|find) .*\n(?:[ \t}].*\n)*`)

func withPropertiesReversed(text string) string {
	properties := property.FindAllString(text, -1)
	slices.Reverse(properties)
	return property.ReplaceAllLiteralString(text, "") + strings.Join(properties, "")
}

// untidy saves a text as some editors do. YAML cannot be indented with tabs.
func untidy(name, text string) string {
	if filepath.Ext(name) != ".yaml" {
		text = strings.ReplaceAll(text, "\n  ", "\n\t")
	}
	return "\ufeff" + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\r\n")
}

func TestVerdictsDependOnTheMeaningAlone(t *testing.T) {
	for _, example := range []string{"faulty", "proved", "issuer"} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			files := exampleFiles(t, example)
			want := proveIn(t, "../../examples/"+example, nil, "--jobs=1", "--timeout=1m", ".")
			if len(want) < len(files)/2 {
				t.Fatalf("only %v", want)
			}
			same := func(how string, got verdicts) {
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s:\n%s", how, diff)
				}
			}
			names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return filepath.Ext(name) != ".props" })
			slices.Reverse(names)
			for name, text := range files {
				files[name] = untidy(name, withPropertiesReversed(text))
			}
			folder := writeFiles(t, files)
			same("untidy, backwards and four at once", proveIn(t, folder, nil, append([]string{"--jobs=4", "--timeout=1m"}, names...)...))

			c, _ := launch(t, folder, `{"timeout": "1m"}`)
			opened, edited := verdicts{}, verdicts{}
			for _, name := range names {
				opened.addStatus(c.Settle(name, func() { c.Open(name) }))
				edited.addStatus(c.Settle(name, func() {
					c.SetText(name, c.Text(name)+"\r\nprop unrelated: success or fails")
					c.Save(name)
				}))
			}
			maps.DeleteFunc(edited, func(name, _ string) bool { return strings.HasSuffix(name, "unrelated") })
			same("in the editor", opened)
			same("from the cache, after an unrelated edit", edited)
		})
	}
}
