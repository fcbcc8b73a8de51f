// Command notices prints the licences of everything inside the given files,
// which are Go binaries and esbuild's metafiles (*.json).
package main

import (
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// components maps the name of each piece of others' software to its folder.
type components map[string]string

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|third-?party-?notices)([-_]\w+)?(\.txt|\.md)?$`)

func main() {
	log.SetFlags(0)
	if err := run(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal("notices: ", err)
	}
}

func run(out io.Writer, files []string) error {
	found := components{}
	for _, file := range files {
		add := found.addLinked
		if filepath.Ext(file) == ".json" {
			add = found.addBundled
		}
		if err := add(file); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	text := []string{"numprove carries the software below, unmodified. The source of each Go module and npm package\n" +
		"is published under the name and version given."}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		licences, err := licencesIn(found[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		text = append(append(text, "======== "+name), licences...)
	}
	_, err := fmt.Fprintln(out, strings.Join(text, "\n\n"))
	return err
}

func licencesIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var licences []string
	for _, entry := range entries {
		if entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		licences = append(licences, strings.TrimRight(string(text), "\r\n"))
	}
	if licences == nil {
		return nil, fmt.Errorf("no licence in %s", folder)
	}
	return licences, nil
}
