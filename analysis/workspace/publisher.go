package workspace

import (
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/source"
)

// FileState is all that an editor shows about one file.
type FileState struct {
	Path string
	// Version is nil for a file that is not open.
	Version     *int32
	Diagnostics []source.Diagnostic
	// Verdicts are those of the properties written in this file, checked or not.
	Verdicts []*engine.Verdict
	// Versions has each file that the verdicts rest on, and this one.
	Versions map[string]*int32
	// Done is about the proofs. The audit ends after them.
	Done, Audited bool
}

// publisher sends the latest state of the scripts that were marked. Reading the
// state only when its turn comes merges news, and a slow editor blocks no work.
type publisher struct {
	latest  func(script string, others []string) *Snapshot
	publish func([]FileState)
	wake    chan struct{}
	stopped chan struct{}
	shown   map[string]publication
	// unclean has the files that were last sent with diagnostics or unfinished.
	unclean map[string]bool

	mu    sync.Mutex
	queue []string
	// marked has each script in the queue, with the files that it may have ceased to read.
	marked map[string][]string
}

// publication is what was last sent about a script.
type publication struct {
	paths         []string
	event         int
	done, audited bool
	// audits are those that had finished.
	audits []*auditRun
}

func newPublisher(latest func(string, []string) *Snapshot, publish func([]FileState)) *publisher {
	p := &publisher{
		latest: latest, publish: publish,
		wake: make(chan struct{}, 1), stopped: make(chan struct{}), shown: map[string]publication{},
		unclean: map[string]bool{}, marked: map[string][]string{},
	}
	go p.serve()
	return p
}

func (p *publisher) mark(script string, former ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	earlier, queued := p.marked[script]
	if !queued {
		p.queue = append(p.queue, script)
	}
	p.marked[script] = joined(earlier, former)
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *publisher) stop() { close(p.stopped) }

func (p *publisher) serve() {
	for {
		select {
		case <-p.stopped:
			return
		case <-p.wake:
			for script, former, ok := p.next(); ok; script, former, ok = p.next() {
				p.send(script, former)
			}
		}
	}
}

func (p *publisher) next() (script string, former []string, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.queue) == 0 {
		return "", nil, false
	}
	script, p.queue = p.queue[0], p.queue[1:]
	former = p.marked[script]
	delete(p.marked, script)
	return script, former, true
}

// send says "done" once for each event and again if the audit ends later, and empties the files that are no longer checked.
func (p *publisher) send(script string, former []string) {
	last := p.shown[script]
	// What this script said of a shared file may have gone out with the news of another.
	last.paths = joined(last.paths, slices.DeleteFunc(former, func(path string) bool { return !p.unclean[path] }))
	snapshot := p.latest(script, last.paths)
	next, ready := snapshot.progress()
	if !ready || last.done && last.audited == next.audited && last.event == next.event && slices.Equal(last.audits, next.audits) {
		p.shown[script] = last
		return
	}
	paths, done, audited := next.paths, next.done, next.audited
	var states []FileState
	for _, path := range slices.Concat(slices.DeleteFunc(last.paths, func(path string) bool { return slices.Contains(paths, path) }), paths) {
		state := snapshot.state(path)
		// The proofs may end while the files are read, and no file is to say so before the others.
		state.Done = state.Done && (done || !slices.Contains(paths, path))
		state.Audited = state.Audited && (audited || !slices.Contains(paths, path))
		p.unclean[path] = true
		if state.Done && len(state.Diagnostics) == 0 {
			delete(p.unclean, path)
		}
		states = append(states, state)
	}
	p.shown[script] = next
	if next.paths == nil {
		delete(p.shown, script)
	}
	if len(states) > 0 {
		p.publish(states)
	}
}

func joined(known, more []string) []string {
	return slices.Concat(known, slices.DeleteFunc(slices.Clone(more), func(name string) bool { return slices.Contains(known, name) }))
}
