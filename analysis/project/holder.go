package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Holder is a file that holds scripts, or that may and cannot be read.
type Holder struct {
	Path string
	// File is empty if it cannot be read. Config is the nearest settings file above it, or nil.
	File, Config *source.File
	Host

	// absolute is the same through any link.
	absolute string
	scan     func() scanned
}

// scanned is what parsing a file's scripts shows.
type scanned struct {
	accounts []account
	// faults has the first error of each script that has one, by its name.
	faults map[string]source.Diagnostic
}

func newHolder(path string, file, config *source.File, host Host) *Holder {
	h := &Holder{Path: path, File: file, Config: config, Host: host, absolute: realPath(path)}
	h.scan = sync.OnceValue(func() scanned {
		found := scanned{faults: map[string]source.Diagnostic{}}
		for _, each := range h.Scripts {
			if each.File == nil || each.IsIR {
				continue
			}
			tree, problems := script.Parse(each.File)
			if errors := source.Errors(problems); len(errors) > 0 {
				found.faults[each.Name] = errors[0]
			}
			found.accounts = append(found.accounts, accountsOf(tree)...)
		}
		return found
	})
	return h
}

// unreadableHolder stands for whatever a file or a folder holds.
func unreadableHolder(path string, err error) *Holder {
	file := source.NewFile(path, "")
	top := file.Span(0, 0)
	why := source.Errorf(top, "unreadable", "%v", err)
	unread := Script{Name: filepath.Base(path), NameSpan: top, Span: top, Unread: &why}
	return newHolder(path, file, nil, Host{Scripts: []Script{unread}})
}

// Is reports whether a path spells this file's.
func (h *Holder) Is(path string) bool { return h.Path == path || h.absolute == realPath(path) }

// Subject gives the file with no properties.
func (h *Holder) Subject(isExample bool) Subject {
	return Subject{Main: h.Path, Script: h.File, Config: h.Config, IsExample: isExample, holder: h}
}

// IsPartial reports whether errors may hide some of the file's scripts. An error in a script that is listed hides no
// other.
func (h Host) IsPartial() bool {
	return source.HasErrors(h.Problems) && (h.IsLedger || h.Scripts == nil)
}

// isSchema is also true of one that is too broken to be read.
func (h *Holder) isSchema() bool {
	return h.IsLedger || KindOf(h.Path) == SchemaFile && h.IsPartial()
}

var (
	testFolders = []string{
		"test", "tests", "__tests__", "e2e",
		"testdata", "fixture", "fixtures", "__fixtures__", "__mocks__",
	}
	testFile  = regexp.MustCompile(`(?:[._](?:test|spec)|[a-z0-9]Tests?|^conftest)\.[^.]+$|^test_.*\.py$`)
	documents = []string{".md", ".mdx", ".markdown", ".rst", ".adoc"}
)

// isTest reports whether a path is that of a test or a fixture, going by what follows a folder in it.
func isTest(folder, path string) bool {
	below, isBelow := relativeTo(folder, path)
	if !isBelow {
		below = filepath.Base(path)
	}
	names := strings.Split(below, "/")
	isTestFolder := func(name string) bool { return slices.Contains(testFolders, strings.ToLower(name)) }
	return testFile.MatchString(names[len(names)-1]) || slices.ContainsFunc(names[:len(names)-1], isTestFolder)
}

func isDocument(path string) bool {
	return slices.Contains(documents, strings.ToLower(filepath.Ext(path)))
}

// relativeTo spells a path from a folder, with slashes, and is false if it is not at or below that folder.
func relativeTo(folder, path string) (string, bool) {
	below, err := filepath.Rel(Absolute(folder), Absolute(path))
	return filepath.ToSlash(below), err == nil && filepath.IsLocal(below)
}

// IsBelow reports whether a path is at or below another.
func IsBelow(folder, path string) bool {
	_, isBelow := relativeTo(folder, path)
	return isBelow
}
