package project

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
	"github.com/numprove/numprove/source"
)

const gitFolder, ignoreFile = ".git", ".gitignore"

// ignoreRules are the .gitignore files that bear on one folder. A user's global
// excludes and .git/info/exclude play no part, so that every clone checks the same files.
type ignoreRules struct {
	// folder is relative to the top of the repository, with slashes.
	folder  string
	files   []patterns
	matcher *gitignore.Matcher
}

type patterns struct{ folder, text string }

// ignoredAbove gives the rules from the top of a repository down to a folder, without the folder's own.
// There are none for a folder that they ignore, since the user has asked for it.
func ignoredAbove(folder string) ignoreRules {
	resolved, err := filepath.EvalSymlinks(Absolute(folder))
	if err != nil {
		return ignoreRules{}
	}
	rules, _ := rulesDownTo(resolved)
	return rules
}

func rulesDownTo(folder string) (rules ignoreRules, inRepository bool) {
	parent, name := filepath.Dir(folder), filepath.Base(folder)
	if _, err := os.Lstat(filepath.Join(folder, gitFolder)); err == nil || parent == folder {
		return ignoreRules{}, err == nil
	}
	if rules, inRepository = rulesDownTo(parent); !inRepository {
		return rules, false
	} else if rules = rules.with(parent); rules.match(name, true) {
		return ignoreRules{}, true
	}
	return rules.below(name), true
}

// with adds the folder's own file, given where the folder is on disk.
func (r ignoreRules) with(onDisk string) ignoreRules {
	own := filepath.Join(onDisk, ignoreFile)
	// Git follows no link here, and passes over a file that it cannot read.
	if info, err := os.Lstat(own); err != nil || !info.Mode().IsRegular() {
		return r
	}
	file, err := ReadDisk(own)
	if err != nil {
		return r
	}
	r.files = append(slices.Clip(r.files), patterns{r.folder, strings.TrimPrefix(file.Text, source.ByteOrderMark)})
	// A matcher cannot drop patterns, and one for the whole walk would slow down with each file.
	r.matcher = gitignore.New("")
	for _, each := range r.files {
		r.matcher.AddPatterns([]byte(each.text), each.folder)
	}
	return r
}

func (r ignoreRules) below(name string) ignoreRules {
	r.folder = path.Join(r.folder, name)
	return r
}

func (r ignoreRules) match(name string, isFolder bool) bool {
	return r.matcher != nil && r.matcher.MatchPath(path.Join(r.folder, name), isFolder)
}
