package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
)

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
