package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

type document struct {
	file    *source.File
	version int32
	// onDisk tells the file by any other path: a link, or another letter case.
	onDisk fs.FileInfo
}

// view is the files as an editor has them at one moment. It reads each from disk once.
type view struct {
	// documents is never changed.
	documents map[string]document

	mu     sync.Mutex
	closed map[string]reading
}

// reading is what was at a path that is not open.
type reading struct {
	file   *source.File
	err    error
	onDisk fs.FileInfo
}

func newView(documents map[string]document) *view {
	return &view{documents: documents, closed: map[string]reading{}}
}

// stat gives nil for a path with no file.
func stat(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	return info
}

// read gives an open document under the path that it is open by.
func (v *view) read(path string) (*source.File, error) {
	if open, ok := v.documents[path]; ok {
		return open.file, nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, ok := v.closed[path]; !ok {
		v.closed[path] = v.readClosed(path)
	}
	return v.closed[path].file, v.closed[path].err
}

func (v *view) readClosed(path string) reading {
	// A write during the reading then shows as a change.
	r := reading{onDisk: stat(path)}
	for other, open := range v.documents {
		if os.SameFile(r.onDisk, open.onDisk) && os.SameFile(r.onDisk, stat(other)) && (r.file == nil || other < r.file.Path) {
			r.file = open.file
		}
	}
	if r.file != nil {
		return r
	}
	r.file, r.err = project.ReadDisk(path)
	if r.err == nil {
		// Editors drop a byte order mark as they open a file, and count columns without it.
		r.file = source.NewFile(path, strings.TrimPrefix(r.file.Text, source.ByteOrderMark))
	}
	return r
}

// any reports whether some path that was read passes a test, given what was there.
func (v *view) any(test func(path string, was fs.FileInfo) bool) bool {
	for path, r := range v.closed {
		if test(path, r.onDisk) {
			return true
		}
	}
	return false
}

// hasChanged needs no event for the path itself, so it sees a folder renamed and a link pointed elsewhere.
func hasChanged(path string, was fs.FileInfo) bool {
	now := stat(path)
	if was == nil || now == nil {
		return was != now
	}
	return !os.SameFile(was, now) || !was.ModTime().Equal(now.ModTime()) || was.Size() != now.Size()
}

// subjects is empty unless the script, one of its properties files, or a script
// near them that they bring in is open. What was open earlier plays no part.
func (v *view) subjects(script string) []project.Subject {
	isOpen := func(path string) bool {
		open, ok := v.documents[path]
		return ok && !project.IsMSBuild(open.file) && project.KindOf(path) != project.TestsFile
	}
	read := project.Reader(v.read)
	if slices.ContainsFunc(append(project.PropsOf(script), script), isOpen) {
		return read.Subjects(script)
	} else if len(read.PropsBeside(script)) == 0 {
		return nil
	}
	return slices.DeleteFunc(read.Subjects(script), func(s project.Subject) bool {
		return !slices.ContainsFunc(s.Imports, func(i project.Import) bool {
			return i.File != nil && isOpen(i.File.Path) && slices.Contains(foldersNear(i.File.Path), filepath.Dir(script))
		})
	})
}
