// Package workspace keeps an editor's open documents checked, and hands each request a snapshot.
package workspace

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// Workspace keeps the open documents of an editor checked, along with their
// partners on disk. Its methods wait for no proof and are safe for concurrent use.
type Workspace struct {
	publisher *publisher
	// background ends at Shutdown, and surveys has the one that is waiting to start.
	background context.Context
	end        context.CancelFunc
	surveys    chan *survey

	// turn puts events in order. Whoever has it may read what follows, and no request waits for it.
	turn     sync.Mutex
	options  engine.Options
	listings listings
	listed   time.Time
	// events counts what the user did, so that the latest work goes first.
	events int
	closed bool

	// mu is held to take or replace what follows, and never to read a file or parse one.
	mu        sync.Mutex
	engine    *engine.Engine
	documents map[string]document
	// families holds each script that has an open file, by its path.
	families map[string]family
	// readers has, for each path, the scripts whose families have that file.
	readers map[string]map[string]bool
	// folders are the editor's own. Each is a project, where nothing else says what is.
	folders []string
	// survey is the latest that was asked for.
	survey *survey
}

// family is the checks of one script, and the event that last concerned them.
type family struct {
	runs []*run
	// files is what they were read from.
	files *view
	event int
	// priority is the event at which the user last worked on it.
	priority int
}

func (f family) reads() (paths []string) {
	for _, r := range f.runs {
		paths = append(paths, r.subject.Paths()...)
		for _, imported := range r.subject.Imports {
			paths = append(paths, imported.Path)
		}
	}
	return paths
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

// New calls publish, from one goroutine, with the files of a script
// whenever there is news of them. States that are out of date by then are skipped.
func New(publish func([]FileState)) *Workspace {
	w := &Workspace{
		engine: engine.New(engine.Options{}), surveys: make(chan *survey, 1),
		documents: map[string]document{}, families: map[string]family{}, readers: map[string]map[string]bool{},
	}
	w.background, w.end = context.WithCancel(context.Background())
	w.publisher = newPublisher(w.latest, publish)
	go w.serveSurveys()
	return w
}

// SetFolders says which folders the editor has open. It comes before any document.
func (w *Workspace) SetFolders(folders []string) {
	w.inTurn(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.folders = folders
	})
}

// Configure checks everything again if the options changed, and says if they give no solver.
func (w *Workspace) Configure(options engine.Options) error {
	w.turn.Lock()
	defer w.turn.Unlock()
	if options != w.options && !w.closed {
		w.stop()
		w.mu.Lock()
		w.options, w.engine = options, engine.New(options)
		w.mu.Unlock()
		w.refresh(w.documents, noticed, slices.Collect(maps.Keys(w.families)))
	}
	return w.engine.Start()
}

// Shutdown cancels all work and stops the solvers.
func (w *Workspace) Shutdown() {
	w.inTurn(func() {
		w.closed = true
		w.stop()
		w.end()
		close(w.surveys)
		w.publisher.stop()
	})
}

func (w *Workspace) inTurn(event func()) {
	w.turn.Lock()
	defer w.turn.Unlock()
	if !w.closed {
		event()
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
	w.inTurn(func() {
		documents, onDisk := maps.Clone(w.documents), stat(file.Path)
		documents[file.Path] = document{file, version, onDisk}
		if time.Since(w.listed) > listingLife {
			w.listings, w.listed = listings{}, time.Now()
		}
		others := w.having(func(_ string, was fs.FileInfo) bool { return os.SameFile(was, onDisk) })
		w.refresh(documents, opened, w.concerned(file.Path, append(others, w.listings.importers(newView(documents).Read, file.Path)...)...))
	})
}

// Change replaces the text of an open document.
func (w *Workspace) Change(file *source.File, version int32) {
	w.inTurn(func() {
		documents := maps.Clone(w.documents)
		documents[file.Path] = document{file, version, documents[file.Path].onDisk}
		w.refresh(documents, typed, w.concerned(file.Path))
	})
}

// Close goes back to the text on disk.
func (w *Workspace) Close(path string) {
	w.inTurn(func() {
		documents := maps.Clone(w.documents)
		delete(documents, path)
		w.refresh(documents, noticed, w.concerned(path))
	})
}

// Save starts the proofs that were waiting for a pause.
func (w *Workspace) Save(path string) { w.written(saved, path) }

// ChangedOnDisk takes note of files or folders that were written, created or deleted.
func (w *Workspace) ChangedOnDisk(paths ...string) { w.written(noticed, paths...) }

// written goes on to look at every file that was read, since a path has many spellings.
func (w *Workspace) written(why cause, paths ...string) {
	w.inTurn(func() {
		documents := maps.Clone(w.documents)
		for path, open := range documents {
			documents[path] = document{open.file, open.version, stat(path)}
		}
		w.listed = time.Time{}
		for _, path := range paths {
			if project.KindOf(path) != project.OtherFile || documents[path].file != nil {
				w.refresh(documents, why, w.concerned(path))
			}
		}
		w.refresh(documents, noticed, w.having(changes()))
		// Any file may have gained a script.
		w.mu.Lock()
		defer w.mu.Unlock()
		if len(w.families) > 0 {
			w.askForSurvey(why)
		}
	})
}

// having lists the scripts for which a closed path was read that passes a test.
func (w *Workspace) having(test func(path string, was fs.FileInfo) bool) (scripts []string) {
	for script, f := range w.families {
		if f.files.any(test) {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// concerned lists the path's own script last, which gives it the highest priority.
func (w *Workspace) concerned(path string, others ...string) []string {
	others = slices.AppendSeq(others, maps.Keys(w.readers[path]))
	if project.KindOf(path) == project.ConfigFile {
		others = slices.AppendSeq(others, maps.Keys(w.families))
	}
	slices.Sort(others)
	return append(slices.DeleteFunc(slices.Compact(others), func(script string) bool { return script == project.MainOf(path) }), project.MainOf(path))
}

// refresh reads some scripts' files, and then shows requests the documents and the new runs at once.
func (w *Workspace) refresh(documents map[string]document, why cause, scripts []string) {
	views, subjects := make([]*view, len(scripts)), make([][]project.Subject, len(scripts))
	baselines := make([]*baseline.Baseline, len(scripts))
	for i, script := range scripts {
		views[i] = newView(documents)
		subjects[i] = views[i].subjects(script, w.folders)
		if subjects[i] != nil {
			baselines[i] = baseline.Above(views[i].Read, script)
		}
		views[i].documents = nil // Or each family would keep a map of its own alive.
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.documents = documents
	for i, script := range scripts {
		if subjects[i] != nil || w.families[script].runs != nil {
			w.askForSurvey(why)
		}
		w.restart(script, why, views[i], subjects[i], baselines[i])
	}
}

// restart makes a script's runs match the current texts, keeping those that do.
func (w *Workspace) restart(script string, why cause, files *view, subjects []project.Subject, accepted *baseline.Baseline) {
	w.events++
	before := w.families[script]
	previous, priority := before.runs, before.priority
	if why != noticed {
		priority = w.events
	}
	if len(previous) > 0 && previous[0].accepted.SameText(accepted) {
		accepted = previous[0].accepted // It is parsed already.
	}
	var current []*run
	for _, subject := range subjects {
		var r *run
		if i := slices.IndexFunc(previous, func(r *run) bool { return r.ctx.Err() == nil && r.accepted == accepted && r.subject.SameTexts(subject) }); i >= 0 {
			r = previous[i]
		}
		if r == nil || why == saved && r.worthRetrying() {
			r = w.startRun(script, subject, accepted, priority, w.survey, previous)
		} else {
			r.awaitSurvey(w.survey)
			w.engine.Promote(r.claim, priority)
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
	w.setFamily(script, family{current, files, w.events, priority})
	w.publisher.mark(script, before.reads()...)
}

func (w *Workspace) setFamily(script string, f family) {
	for _, path := range w.families[script].reads() {
		delete(w.readers[path], script)
		if len(w.readers[path]) == 0 {
			delete(w.readers, path)
		}
	}
	for _, path := range f.reads() {
		if w.readers[path] == nil {
			w.readers[path] = map[string]bool{}
		}
		w.readers[path][script] = true
	}
	w.families[script] = f
	if len(f.runs) == 0 {
		delete(w.families, script)
	}
}

// File gives the text of an open document, or nil.
func (w *Workspace) File(path string) *source.File {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.documents[path].file
}

// Snapshot gives a document and its partners as they are now. Its File is nil if the path is not open.
func (w *Workspace) Snapshot(path string) *Snapshot {
	take := func() *Snapshot {
		w.mu.Lock()
		defer w.mu.Unlock()
		var paths []string
		for script := range w.readers[path] {
			paths = append(paths, w.families[script].reads()...)
		}
		return w.snapshot(project.MainOf(path), paths)
	}
	snapshot := take()
	if snapshot.files.any(changes()) {
		w.ChangedOnDisk()
		snapshot = take()
	}
	snapshot.Path, snapshot.File, snapshot.runs = path, snapshot.files.documents[path].file, involving(snapshot.all, path)
	return snapshot
}

// snapshot covers a script's files and some others, at a cost that the rest of the workspace does not add to.
func (w *Workspace) snapshot(script string, others []string) *Snapshot {
	snapshot, scripts := &Snapshot{family: w.families[script], engine: w.engine, folders: w.folders, survey: w.survey}, map[string]bool{}
	snapshot.files = newView(w.documents)
	for _, path := range slices.Concat(snapshot.reads(), others) {
		maps.Copy(scripts, w.readers[path])
	}
	for _, each := range slices.Sorted(maps.Keys(scripts)) {
		snapshot.all = append(snapshot.all, w.families[each].runs...)
		maps.Copy(snapshot.files.closed, w.families[each].files.closed)
	}
	return snapshot
}

func (w *Workspace) latest(script string, others []string) *Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.snapshot(script, others)
}
