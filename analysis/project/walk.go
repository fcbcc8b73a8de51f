package project

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// walker visits the files under a folder, but for node_modules and what git ignores.
type walker struct {
	*Projects
	// seesHidden takes in hidden names too. What is hidden is not shown, but it may reach a ledger.
	seesHidden bool
	// enters is asked about each subfolder, and each link to a folder.
	enters func(folder string, isLink bool) bool
	// visit takes each file. An error comes with the folder that could not be listed.
	visit func(at place, err error)
}

// notOurs are the folders that tools fill.
var notOurs = []string{"node_modules", gitFolder, ".hg", ".svn", ".jj", ".venv", ".terraform", ".cache", ".next"}

// place is a file or a folder that a walk has come to.
type place struct {
	// path is spelled as the user spelled the walk's folder. Keeping absolute too spares a system call for each file.
	path, absolute string
	// isExcluded says that settings leave it out, or a folder above it.
	isExcluded bool
	config     *Config
}

// start walks a folder, which is itself never excluded.
func (w walker) start(folder string) {
	w.walk(place{path: folder, absolute: Absolute(folder), config: w.configIn(folder)}, ignoredAbove(folder))
}

func (p *Projects) configIn(folder string) *Config {
	return &p.homeOf(filepath.Join(folder, ConfigName)).nearest
}

func (w walker) walk(folder place, ignored ignoreRules) {
	entries, err := w.List(folder.path)
	if err != nil {
		w.visit(folder, err)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if has(ConfigName) {
		folder.config = w.configIn(folder.path)
	}
	if has(gitFolder) {
		ignored = ignoreRules{}
	}
	if has(ignoreFile) {
		ignored = ignored.with(folder.path)
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") && !w.seesHidden || slices.Contains(notOurs, name) || ignored.match(name, entry.IsDir()) {
			continue
		}
		at := folder
		at.path, at.absolute = filepath.Join(folder.path, name), filepath.Join(folder.absolute, name)
		at.isExcluded = at.isExcluded || at.config.Excludes(at.absolute)
		switch isLink := entry.Type() == fs.ModeSymlink; {
		case entry.IsDir() || isLink && IsFolder(at.path):
			if w.enters(at.path, isLink) {
				w.walk(at, ignored.below(name))
			}
		case entry.Type()&^fs.ModeSymlink != 0:
		case IsProps(name) && (ignored.match(MainOf(name), false) || at.config.Excludes(MainOf(at.absolute))):
		default:
			w.visit(at, nil)
		}
	}
}

// mayHoldByName is false for the files that are ours, and for IR: other tools use its
// extension too, so only a properties file brings one in.
func mayHoldByName(path string) bool {
	kind := KindOf(path)
	return kind != PropsFile && kind != ConfigFile && kind != TestsFile && kind != IRFile &&
		filepath.Base(path) != BaselineName
}

// Excludes reports whether the settings would keep a walk of a folder from a file, if that were there.
func (p *Projects) Excludes(folder, file string) bool {
	for path := file; path != folder && path != filepath.Dir(path); path = filepath.Dir(path) {
		if p.configIn(filepath.Dir(path)).Excludes(path) {
			return true
		}
	}
	return false
}
