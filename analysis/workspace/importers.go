package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/numprove/numprove/analysis/project"
)

// listingLife lets a burst of opened files share one reading of their folder,
// while an editor that watches no files still sees changes.
const listingLife = time.Second

// foldersNear gives where properties that bring in a script are looked for.
func foldersNear(script string) []string {
	if !project.IsScript(script) || !filepath.IsAbs(script) {
		return nil
	}
	own := filepath.Dir(script)
	return []string{own, filepath.Dir(own)}
}

// listings has, by folder, the scripts that its properties files bring in.
type listings map[string][]imported

type imported struct {
	path   string
	onDisk fs.FileInfo
	// main is the main file of the properties.
	main string
}

func (l listings) importers(read project.Reader, script string) (mains []string) {
	onDisk := stat(script)
	for _, folder := range foldersNear(script) {
		if _, listed := l[folder]; !listed {
			l[folder] = importsIn(read, folder)
		}
		for _, each := range l[folder] {
			if each.path == script || os.SameFile(each.onDisk, onDisk) {
				mains = append(mains, each.main)
			}
		}
	}
	return mains
}

func importsIn(read project.Reader, folder string) (found []imported) {
	entries, _ := os.ReadDir(folder) // What cannot be listed has no importer to show.
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); project.IsProps(path) && entry.Type().IsRegular() {
			file, _ := read(path)
			for _, declaration := range project.DeclaredScripts(file) {
				script := project.ImportPath(folder, declaration)
				found = append(found, imported{script, stat(script), project.MainOf(path)})
			}
		}
	}
	return found
}
