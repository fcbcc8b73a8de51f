// Command notices prints the licences of everything inside the given files,
// which are Go binaries and esbuild's metafiles (*.json).
package main

import (
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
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

var packageFolder = regexp.MustCompile(`^.*node_modules/(@[^/]+/)?[^/]+`)

// addBundled adds the npm packages that esbuild read for one bundle.
func (c components) addBundled(metafile string) error {
	var bundle struct{ Inputs map[string]struct{} }
	if err := readJSON(metafile, &bundle); err != nil {
		return err
	}
	for input := range bundle.Inputs {
		folder := packageFolder.FindString(input)
		if folder == "" {
			continue
		}
		var manifest struct{ Name, Version string }
		if err := readJSON(filepath.Join(folder, "package.json"), &manifest); err != nil {
			return err
		}
		c["npm package "+manifest.Name+" "+manifest.Version] = folder
	}
	return nil
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// addLinked adds Go itself and the modules that a binary says it was built from.
func (c components) addLinked(binary string) error {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return err
	}
	list := []string{"list", "-m", "-f", "{{.Path}} {{.Version}}\t{{.Dir}}"}
	for _, module := range info.Deps {
		list = append(list, module.Path)
	}
	modules, err := goLines(list...)
	for _, module := range modules {
		name, folder, _ := strings.Cut(module, "\t")
		c["Go module "+name] = folder
		// Distributions move the licence out of GOROOT, and this module has the same one.
		if strings.HasPrefix(name, "golang.org/x/sys ") {
			c["Go "+info.GoVersion] = folder
		}
	}
	return err
}

func goLines(args ...string) ([]string, error) {
	command := exec.Command("go", args...)
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n"), nil
}
