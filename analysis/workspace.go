package analysis

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/numprove/numprove/source"
)

// Workspace keeps the open documents of an editor checked, along with their
// partners on disk. Its methods return at once and are safe for concurrent use.
type Workspace struct {
	publisher *publisher
	listings  listings

	mu        sync.Mutex
	engine    *Engine
	options   Options
	documents map[string]document
	// families holds each script that has an open file, by its path.
	families map[string]family
	// readers has, for each path, the scripts whose families read it or would if it existed.
	readers map[string]map[string]bool
	// events counts what the user did, so that the latest work goes first.
	events int
	closed bool
}

// family is the checks of one script, and the event that last concerned them.
type family struct {
	runs  []*run
	event int
	// priority is the event at which the user last worked on it.
	priority int
}

func (f family) reads() (paths []string) {
	for _, r := range f.runs {
		paths = append(paths, r.subject.paths()...)
		for _, imported := range r.subject.Imports {
			paths = append(paths, imported.Path)
		}
	}
	return paths
}

type document struct {
	file    *source.File
	version int32
}

// cause is why files are looked at again.
type cause int

const (
	// noticed is a close or a change on disk, which goes ahead of nothing.
	noticed cause = iota
	opened
	// typed waits for a pause before proving.
	typed
	// saved also tries again what timed out.
	saved
)

// NewWorkspace calls publish, from one goroutine, with the files of a script
// whenever there is news of them. States that are out of date by then are skipped.
func NewWorkspace(publish func([]FileState)) *Workspace {
	w := &Workspace{engine: NewEngine(Options{}), documents: map[string]document{}, families: map[string]family{}, readers: map[string]map[string]bool{}}
	w.publisher = newPublisher(w.latest, publish)
	return w
}

// Configure checks everything again if the options changed, and says if they
// give no solver.
func (w *Workspace) Configure(options Options) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if options != w.options && !w.closed {
		w.stop()
		w.options, w.engine = options, NewEngine(options)
		for script := range w.families {
			w.refresh(script, noticed)
		}
	}
	return w.engine.Start()
}

// Shutdown cancels all work and stops the solvers.
func (w *Workspace) Shutdown() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.closed = true
		w.stop()
		w.publisher.stop()
	}
}

func (w *Workspace) stop() {
	for _, f := range w.families {
		for _, r := range f.runs {
			r.cancel()
		}
	}
	w.engine.Close()
}

// Open makes file the text of its path, whatever is on disk.
func (w *Workspace) Open(file *source.File, version int32) {
	w.handle(file.Path, opened, func() { w.documents[file.Path] = document{file, version} }, w.listings.importers(file.Path)...)
}

// Change replaces the text of an open document.
func (w *Workspace) Change(file *source.File, version int32) {
	w.handle(file.Path, typed, func() { w.documents[file.Path] = document{file, version} })
}

// Close goes back to the text on disk.
func (w *Workspace) Close(path string) { w.handle(path, noticed, func() { delete(w.documents, path) }) }

// Save starts the proofs that were waiting for a pause.
func (w *Workspace) Save(path string) { w.handle(path, saved, func() { w.listings.written(path) }) }

// ChangedOnDisk takes note of a file that was written, created or deleted.
func (w *Workspace) ChangedOnDisk(path string) {
	w.handle(path, noticed, func() { w.listings.written(path) })
}

// handle refreshes the path's own script last, which gives it the highest priority.
func (w *Workspace) handle(path string, why cause, change func(), importers ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return
	}
	change()
	importers = slices.AppendSeq(importers, maps.Keys(w.readers[path]))
	slices.Sort(importers)
	for _, script := range slices.Compact(importers) {
		if script != scriptOf(path) {
			w.refresh(script, why)
		}
	}
	w.refresh(scriptOf(path), why)
}

// refresh makes a script's runs match the current texts, keeping those that do.
func (w *Workspace) refresh(script string, why cause) {
	w.events++
	before := w.families[script]
	previous, priority := before.runs, before.priority
	if why != noticed {
		priority = w.events
	}
	var current []*run
	for _, subject := range w.subjects(script) {
		var r *run
		if i := slices.IndexFunc(previous, func(r *run) bool { return r.ctx.Err() == nil && r.subject.sameTexts(subject) }); i >= 0 {
			r = previous[i]
		}
		if r == nil || why == saved && r.worthRetrying() {
			r = startRun(w.engine, subject, priority, previous, func() { w.publisher.mark(script) })
		} else {
			w.engine.proofs.promote(r.claim, priority)
		}
		if why != typed {
			r.hurry()
		}
		current = append(current, r)
	}
	for _, r := range previous {
		if !slices.Contains(current, r) {
			r.cancel()
		}
	}
	w.setFamily(script, family{current, w.events, priority})
	w.publisher.mark(script, before.reads()...)
}

func (w *Workspace) setFamily(script string, f family) {
	for _, path := range w.families[script].reads() {
		if delete(w.readers[path], script); len(w.readers[path]) == 0 {
			delete(w.readers, path)
		}
	}
	for _, path := range f.reads() {
		if w.readers[path] == nil {
			w.readers[path] = map[string]bool{}
		}
		w.readers[path][script] = true
	}
	if w.families[script] = f; len(f.runs) == 0 {
		delete(w.families, script)
	}
}

// subjects is empty unless the script, one of its properties files, or a script
// near them that they bring in is open. What was open earlier plays no part.
func (w *Workspace) subjects(script string) []Subject {
	read := reader(w.read)
	isOpen := func(path string) bool {
		open, ok := w.documents[path]
		return ok && !isMSBuild(open.file) && !IsTests(path)
	}
	if slices.ContainsFunc(append(propsOf(script), script), isOpen) {
		return read.subjects(script)
	}
	if len(read.propsBeside(script)) == 0 {
		return nil
	}
	return slices.DeleteFunc(read.subjects(script), func(s Subject) bool {
		return !slices.ContainsFunc(s.Imports, func(i Import) bool {
			return isOpen(i.Path) && slices.Contains(foldersNear(i.Path), filepath.Dir(script))
		})
	})
}

func (w *Workspace) read(path string) (*source.File, error) {
	if open, ok := w.documents[path]; ok {
		return open.file, nil
	}
	return readDisk(path)
}

// File gives the text of an open document, or nil.
func (w *Workspace) File(path string) *source.File {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.documents[path].file
}

// Snapshot gives an open document as it is now, or nil.
func (w *Workspace) Snapshot(path string) *Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	open, ok := w.documents[path]
	if !ok {
		return nil
	}
	var paths []string
	for script := range w.readers[path] {
		paths = append(paths, w.families[script].reads()...)
	}
	snapshot := w.snapshot(scriptOf(path), paths)
	snapshot.File, snapshot.runs = open.file, involving(snapshot.all, path)
	// A request may edit any file.
	for path, open := range w.documents {
		snapshot.versions[path] = new(open.version)
	}
	return snapshot
}

// snapshot covers a script's files and some others, at a cost that the rest of the workspace does not add to.
func (w *Workspace) snapshot(script string, others []string) *Snapshot {
	snapshot := &Snapshot{family: w.families[script], versions: map[string]*int32{}}
	paths, scripts := slices.Concat(snapshot.reads(), others), map[string]bool{}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		maps.Copy(scripts, w.readers[path])
	}
	for _, each := range slices.Sorted(maps.Keys(scripts)) {
		snapshot.all = append(snapshot.all, w.families[each].runs...)
		paths = append(paths, w.families[each].reads()...)
	}
	for _, path := range paths {
		if open, ok := w.documents[path]; ok {
			snapshot.versions[path] = new(open.version)
		}
	}
	return snapshot
}

func (w *Workspace) latest(script string, others []string) *Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.snapshot(script, others)
}
