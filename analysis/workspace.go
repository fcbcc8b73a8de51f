package analysis

import (
	"maps"
	"slices"
	"sync"

	"github.com/numprove/numprove/source"
)

// Workspace keeps the open documents of an editor checked, along with their
// partners on disk. Its methods return at once and are safe for concurrent use.
type Workspace struct {
	publisher *publisher

	mu        sync.Mutex
	engine    *Engine
	options   Options
	documents map[string]document
	// families holds each script that has an open file, by its path.
	families map[string]family
	// events counts what the user did, so that the latest work goes first.
	events int
	closed bool
}

// family is the checks of one script, and the event that last concerned them.
type family struct {
	runs  []*run
	event int
}

func (f family) imports(path string) bool {
	return slices.ContainsFunc(f.runs, func(r *run) bool {
		return slices.ContainsFunc(r.subject.Imports, func(i Import) bool { return i.Path == path })
	})
}

type document struct {
	file    *source.File
	version int32
}

// cause is why files are looked at again.
type cause int

const (
	// noticed is an open, a close or a change on disk.
	noticed cause = iota
	// typed waits for a pause before proving.
	typed
	// saved also tries again what timed out.
	saved
)

// NewWorkspace calls publish, from one goroutine, with the files of a script
// whenever there is news of them. States that are out of date by then are skipped.
func NewWorkspace(publish func([]FileState)) *Workspace {
	w := &Workspace{engine: NewEngine(Options{}), documents: map[string]document{}, families: map[string]family{}}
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
			w.families[script] = family{}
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
	importers := importersNear(file.Path)
	w.handle(file.Path, noticed, func() {
		w.documents[file.Path] = document{file, version}
		for _, script := range importers {
			if _, known := w.families[script]; !known {
				w.families[script] = family{}
				w.refresh(script, noticed)
			}
		}
	})
}

// Change replaces the text of an open document.
func (w *Workspace) Change(file *source.File, version int32) {
	w.handle(file.Path, typed, func() { w.documents[file.Path] = document{file, version} })
}

// Close goes back to the text on disk.
func (w *Workspace) Close(path string) { w.handle(path, noticed, func() { delete(w.documents, path) }) }

// Save starts the proofs that were waiting for a pause.
func (w *Workspace) Save(path string) { w.handle(path, saved, func() {}) }

// ChangedOnDisk takes note of a file that was written, created or deleted.
func (w *Workspace) ChangedOnDisk(path string) { w.handle(path, noticed, func() {}) }

func (w *Workspace) handle(path string, why cause, change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return
	}
	change()
	for _, script := range slices.Sorted(maps.Keys(w.families)) {
		if script != scriptOf(path) && w.families[script].imports(path) {
			w.refresh(script, why)
		}
	}
	w.refresh(scriptOf(path), why)
}

// refresh makes a script's runs match the current texts, keeping those that do.
func (w *Workspace) refresh(script string, why cause) {
	w.events++
	previous := w.families[script].runs
	var current []*run
	for _, subject := range w.subjects(script) {
		var r *run
		if i := slices.IndexFunc(previous, func(r *run) bool { return r.subject.sameTexts(subject) }); i >= 0 {
			r = previous[i]
		}
		if r == nil || why == saved && r.worthRetrying() {
			r = startRun(w.engine, subject, w.events, previous, func() { w.publisher.mark(script) })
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
	if w.families[script] = (family{current, w.events}); current == nil {
		delete(w.families, script)
	}
	w.publisher.mark(script)
}

// subjects is empty unless the script, one of its properties files, or a
// script that those are known to bring in is open.
func (w *Workspace) subjects(script string) []Subject {
	isOpen := func(path string) bool {
		open, ok := w.documents[path]
		return ok && !isMSBuild(open.file) && !IsTests(path)
	}
	if slices.ContainsFunc(append(propsOf(script), script), isOpen) {
		return reader(w.read).subjects(script)
	}
	if _, known := w.families[script]; !known {
		return nil
	}
	return slices.DeleteFunc(reader(w.read).subjects(script), func(s Subject) bool {
		return !slices.ContainsFunc(s.Imports, func(i Import) bool { return isOpen(i.Path) })
	})
}

func (w *Workspace) read(path string) (*source.File, error) {
	if open, ok := w.documents[path]; ok {
		return open.file, nil
	}
	return readDisk(path)
}

// Snapshot gives an open document as it is now, or nil.
func (w *Workspace) Snapshot(path string) *Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	open, ok := w.documents[path]
	if !ok {
		return nil
	}
	snapshot := w.snapshot(scriptOf(path))
	snapshot.File, snapshot.runs = open.file, involving(snapshot.all, path)
	return snapshot
}

func (w *Workspace) snapshot(script string) *Snapshot {
	snapshot := &Snapshot{family: w.families[script], versions: map[string]*int32{}}
	for path, open := range w.documents {
		snapshot.versions[path] = &open.version
	}
	for _, each := range slices.Sorted(maps.Keys(w.families)) {
		snapshot.all = append(snapshot.all, w.families[each].runs...)
	}
	return snapshot
}

func (w *Workspace) latest(script string) *Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.snapshot(script)
}
