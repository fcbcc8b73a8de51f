package workspace

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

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
	// passedOver has the files that were not what a walk looked for, by the key of its look. looks has the keys that this
	// view has met.
	passedOver map[string]map[string]fs.FileInfo
	looks      map[string]bool
	// folders has what a walk has listed.
	folders map[string][]fs.DirEntry
	// inherit takes over what still holds of the last view. It waits until it is needed, as it may look at every file.
	inherit func()
}

// reading is what was at a path that is not open.
type reading struct {
	file   *source.File
	err    error
	onDisk fs.FileInfo
}

func newView(documents map[string]document) *view {
	return &view{
		documents: documents, inherit: func() {},
		closed: map[string]reading{}, passedOver: map[string]map[string]fs.FileInfo{}, looks: map[string]bool{},
		folders: map[string][]fs.DirEntry{},
	}
}

// next gives a view of other documents, which keeps what this one has read, or with looksAgain, what has not changed.
func (v *view) next(documents map[string]document, looksAgain bool) *view {
	next := newView(documents)
	next.inherit = sync.OnceFunc(func() {
		v.inherit()
		v.mu.Lock()
		defer v.mu.Unlock()
		hasChanged := func(string, fs.FileInfo) bool { return false }
		if looksAgain {
			hasChanged = changes()
		} else {
			next.folders = maps.Clone(v.folders)
		}
		for path, r := range v.closed {
			// A path may be another name for a document, or have become one.
			isOwn := r.file == nil || r.file.Path == path
			if isOwn && !hasChanged(path, r.onDisk) && (!looksAgain || !next.isOpen(r.onDisk)) {
				next.closed[path] = r
			}
		}
		for key := range v.looks {
			next.passedOver[key] = maps.Clone(v.passedOver[key])
			maps.DeleteFunc(next.passedOver[key], hasChanged)
		}
	})
	return next
}

func (v *view) isOpen(onDisk fs.FileInfo) bool {
	for _, open := range v.documents {
		if os.SameFile(onDisk, open.onDisk) {
			return true
		}
	}
	return false
}

// List gives a folder as it is on disk.
func (v *view) List(folder string) (entries []fs.DirEntry, err error) {
	v.inherit()
	v.mu.Lock()
	defer v.mu.Unlock()
	if entries = v.folders[folder]; entries == nil {
		if entries, err = (project.Disk{}).List(folder); err == nil {
			v.folders[folder] = entries
		}
	}
	return entries, err
}

// Glance keeps no text that the walk does not look for.
func (v *view) Glance(path string, look project.Look) (*source.File, error) {
	if open, ok := v.documents[path]; ok && !look.Matches(path, []byte(open.file.Text)) {
		return nil, nil
	} else if ok {
		return open.file, nil
	}
	v.inherit()
	v.mu.Lock()
	if v.looks[look.Key] = true; v.passedOver[look.Key] == nil {
		v.passedOver[look.Key] = map[string]fs.FileInfo{}
	}
	_, isPassedOver := v.passedOver[look.Key][path]
	_, isRead := v.closed[path]
	v.mu.Unlock()
	if !isPassedOver && !isRead {
		onDisk := stat(path)
		if file, err := (project.Disk{}).Glance(path, look); err == nil && file == nil {
			v.mu.Lock()
			defer v.mu.Unlock()
			v.passedOver[look.Key][path], isPassedOver = onDisk, true
		}
	}
	if isPassedOver {
		return nil, nil
	}
	return v.Read(path)
}

// stat gives nil for a path with no file.
func stat(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	return info
}

// Read gives an open document under the path that it is open by.
func (v *view) Read(path string) (*source.File, error) {
	if open, ok := v.documents[path]; ok {
		return open.file, nil
	}
	v.inherit()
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
		if os.SameFile(r.onDisk, open.onDisk) && os.SameFile(r.onDisk, stat(other)) &&
			(r.file == nil || other < r.file.Path) {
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

// changes gives a test of whether a path has changed, which looks at each once. It needs no
// event for the path itself, so it sees a folder renamed and a link pointed elsewhere.
func changes() func(path string, was fs.FileInfo) bool {
	seen := map[string]fs.FileInfo{}
	return func(path string, was fs.FileInfo) bool {
		now, known := seen[path]
		if !known {
			now = stat(path)
			seen[path] = now
		}
		if was == nil || now == nil {
			return was != now
		}
		return !os.SameFile(was, now) || !was.ModTime().Equal(now.ModTime()) || was.Size() != now.Size()
	}
}

// subjects is empty unless the script, one of its properties files, or a script
// near them that they bring in is open. What was open earlier plays no part.
func (v *view) subjects(script string, folders []string) []project.Subject {
	isOpen := func(path string) bool {
		open, ok := v.documents[path]
		return ok && !project.IsMSBuild(open.file) && project.KindOf(path) != project.TestsFile
	}
	// Most open code has no script, and a keystroke in it is to start nothing.
	isOurs := isOpen(script) &&
		(project.KindOf(script) == project.ConfigFile || project.MayHoldScripts(script, []byte(v.documents[script].file.Text)))
	if isOurs || slices.ContainsFunc(project.PropsOf(script), isOpen) {
		return project.Open(v, folders...).Subjects(script)
	} else if len(project.Reader(v.Read).PropsBeside(script)) == 0 {
		return nil
	}
	return slices.DeleteFunc(project.Open(v, folders...).Subjects(script), func(s project.Subject) bool {
		return !slices.ContainsFunc(s.Imports, func(i project.Import) bool {
			return i.File != nil && isOpen(i.File.Path) && slices.Contains(foldersNear(i.File.Path), filepath.Dir(script))
		})
	})
}

// listingLife lets a burst of opened files share one reading of their folder,
// while an editor that watches no files still sees changes.
const listingLife = time.Second

// foldersNear gives where properties that bring in a script are looked for.
func foldersNear(script string) []string {
	if !project.IsHost(script) || !filepath.IsAbs(script) {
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
