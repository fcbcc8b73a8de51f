package analysis

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// listingLife lets a burst of opened files share one reading of their folder,
// while an editor that watches no files still sees changes.
const listingLife = time.Second

// foldersNear gives where properties that bring in a script are looked for.
func foldersNear(script string) []string {
	if !isScript(script) || !filepath.IsAbs(script) {
		return nil
	}
	own := filepath.Dir(script)
	return []string{own, filepath.Dir(own)}
}

// importersNear gives the main files of the properties near a script that bring it in.
func importersNear(script string) []string { return new(listings).importers(script) }

// listings remembers what the properties files of folders bring in.
type listings struct {
	mu      sync.Mutex
	folders map[string]map[string][]string
	expiry  time.Time
}

func (l *listings) importers(script string) (importers []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Now().After(l.expiry) {
		l.folders = map[string]map[string][]string{}
		defer func() { l.expiry = time.Now().Add(listingLife) }()
	}
	for _, folder := range foldersNear(script) {
		if l.folders[folder] == nil {
			l.folders[folder] = importersIn(folder)
		}
		importers = append(importers, l.folders[folder][script]...)
	}
	return slices.DeleteFunc(importers, func(main string) bool { return main == script })
}

// written takes note of a change on disk.
func (l *listings) written(path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if isProps(path) {
		delete(l.folders, filepath.Dir(path))
	}
}

// importersIn gives, for each script that is brought in, the main files of the properties that do so.
func importersIn(folder string) map[string][]string {
	importers := map[string][]string{}
	entries, _ := os.ReadDir(folder) // What cannot be listed has no importer to show.
	for _, entry := range entries {
		if !isProps(entry.Name()) || !entry.Type().IsRegular() {
			continue
		}
		if file, err := readDisk(filepath.Join(folder, entry.Name())); err == nil {
			for _, declaration := range declaredScripts(file) {
				importers[importPath(declaration)] = append(importers[importPath(declaration)], scriptOf(file.Path))
			}
		}
	}
	return importers
}
