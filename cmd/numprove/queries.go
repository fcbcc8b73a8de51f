package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// queryFolder is where --emit-smt writes.
type queryFolder struct {
	path string
	// taken is in lower case, since some file systems ignore case.
	taken map[string]bool
}

// unfit is what some file system takes for more than a letter: a separator, a
// leading dot, or a device's name.
var unfit = regexp.MustCompile(`[^\pL\pN_.-]|^\.|^(?i:con|prn|aux|nul|com\d|lpt\d)\b`)

func fileName(name string) string {
	const longest = 200
	name = unfit.ReplaceAllString(name, "_")
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}

// write names the file after the property. If an earlier property has that
// name, the script's comes first, and then a number follows.
func (q *queryFolder) write(script, property, query string) error {
	if q.taken == nil {
		q.taken = map[string]bool{}
		if err := os.MkdirAll(q.path, 0o755); err != nil {
			return err
		}
	}
	name := fileName(property)
	for n := 1; q.taken[strings.ToLower(name)]; n++ {
		name = fileName(strings.TrimSuffix(filepath.Base(script), filepath.Ext(script)) + "." + property)
		if n > 1 {
			name += fmt.Sprintf("-%d", n)
		}
	}
	q.taken[strings.ToLower(name)] = true
	return os.WriteFile(filepath.Join(q.path, name+".smt2"), []byte(query), 0o644)
}
