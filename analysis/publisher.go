package analysis

import (
	"slices"
	"sync"

	"github.com/numprove/numprove/source"
)

// FileState is all that an editor shows about one file.
type FileState struct {
	Path string
	// Version is nil for a file that is not open.
	Version     *int32
	Diagnostics []source.Diagnostic
	// Verdicts are those of the properties written in this file.
	Verdicts []Verdict
	// Versions has each file that the verdicts rest on, and this one.
	Versions map[string]*int32
	Done     bool
}

// publisher sends the latest state of the scripts that were marked. Reading the
// state only when its turn comes merges news, and a slow editor blocks no work.
type publisher struct {
	latest  func(script string) *Snapshot
	publish func([]FileState)
	wake    chan struct{}
	stopped chan struct{}
	shown   map[string]publication

	mu     sync.Mutex
	marked []string
}

// publication is what was last sent about a script.
type publication struct {
	paths []string
	event int
	done  bool
}

func newPublisher(latest func(string) *Snapshot, publish func([]FileState)) *publisher {
	p := &publisher{
		latest: latest, publish: publish,
		wake: make(chan struct{}, 1), stopped: make(chan struct{}), shown: map[string]publication{},
	}
	go p.serve()
	return p
}

func (p *publisher) mark(script string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.marked, script) {
		p.marked = append(p.marked, script)
	}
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
			for script, ok := p.next(); ok; script, ok = p.next() {
				p.send(script)
			}
		}
	}
}

func (p *publisher) next() (string, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.marked) == 0 {
		return "", false
	}
	script := p.marked[0]
	p.marked = p.marked[1:]
	return script, true
}

// send says "done" once for each event, and empties the files that are no longer checked.
func (p *publisher) send(script string) {
	snapshot, last := p.latest(script), p.shown[script]
	paths, done, ready := snapshot.paths()
	if !ready || last.done && last.event == snapshot.event {
		return
	}
	next := publication{paths: paths, event: snapshot.event, done: done}
	var states []FileState
	for _, path := range slices.Concat(slices.DeleteFunc(last.paths, func(path string) bool { return slices.Contains(paths, path) }), paths) {
		states = append(states, snapshot.state(path))
	}
	if p.shown[script] = next; next.paths == nil {
		delete(p.shown, script)
	}
	if len(states) > 0 {
		p.publish(states)
	}
}
