package workspace

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

const (
	// typingPause is how long after a keystroke proofs start.
	typingPause = 150 * time.Millisecond
	// progressInterval gathers the verdicts that arrive close together. The
	// last one is never held back. It grows with the verdicts, since each is sent each time.
	progressInterval, perVerdict = 25 * time.Millisecond, 40 * time.Microsecond
)

// run is a check in the background, for as long as its texts are current.
type run struct {
	subject project.Subject
	// accepted is nil for a file that no baseline is above.
	accepted *baseline.Baseline
	claim    *engine.Claim
	ctx      context.Context
	cancel   context.CancelFunc
	// hurry ends the typing pause.
	hurry context.CancelFunc
	// check is set once loaded is closed, unless the run was cancelled first.
	check                     *engine.Check
	loaded, finished, audited chan struct{}

	mu       sync.Mutex
	searches map[[2]any]*fixSearch
}

// fixSearch is one verdict's or finding's search for fixes, shared by all who ask.
type fixSearch struct {
	// others are the subjects that the fixes spare. They can change while the run goes on.
	others   []project.Subject
	cancel   context.CancelFunc
	finished chan struct{}
	fixes    []source.Fix
	err      error
}

// startRun loads a subject once the previous runs have, since parsing cannot be
// cancelled: a burst of edits then parses only its first and last texts.
func startRun(e *engine.Engine, subject project.Subject, accepted *baseline.Baseline, priority int, previous []*run, changed func()) *run {
	r := &run{subject: subject, accepted: accepted, claim: &engine.Claim{Priority: priority, Yields: true}, loaded: make(chan struct{}), finished: make(chan struct{}), audited: make(chan struct{}), searches: map[[2]any]*fixSearch{}}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	var pause context.Context
	pause, r.hurry = context.WithTimeout(r.ctx, typingPause)
	go func() {
		defer close(r.audited)
		if <-r.finished; r.check != nil {
			<-pause.Done()
			// Sending many verdicts takes a while, and goes first.
			sending, stop := context.WithTimeout(r.ctx, perVerdict*time.Duration(len(r.check.Peek().Verdicts)))
			<-sending.Done()
			stop()
			r.check.AddAudit(r.ctx)
			if r.ctx.Err() == nil {
				changed()
			}
		}
	}()
	go func() {
		defer close(r.finished)
		for _, earlier := range previous {
			<-earlier.loaded
		}
		if r.ctx.Err() == nil {
			r.check = e.Load(subject)
		}
		close(r.loaded)
		if r.check == nil {
			return
		}
		done := r.check.Peek().Done
		changed()
		if !done {
			<-pause.Done()
			r.prove(changed)
		}
	}()
	return r
}

func (r *run) prove(changed func()) {
	var waiting atomic.Bool
	interval := progressInterval + perVerdict*time.Duration(len(r.check.Peek().Verdicts))
	timer := time.AfterFunc(time.Hour, func() {
		waiting.Store(false)
		changed()
	})
	r.check.ProveAs(r.ctx, r.claim, func() {
		if !waiting.Swap(true) {
			timer.Reset(interval)
		}
	})
	timer.Stop()
	if r.ctx.Err() == nil {
		changed()
	}
}

// report is false until the subject is loaded.
func (r *run) report() (engine.Report, bool) {
	select {
	case <-r.loaded:
		if r.check != nil {
			return r.accepted.Applied(r.check.Peek()), true
		}
	default:
	}
	return engine.Report{}, false
}

func (r *run) worthRetrying() bool {
	report, _ := r.report()
	return report.Done && (report.Transient() || report.Audit != nil && report.Audit.Undecided != nil)
}

// await waits for a signal, unless the caller gives up or the texts change.
func (r *run) await(ctx context.Context, signal <-chan struct{}) error {
	select {
	case <-signal:
	case <-r.ctx.Done():
	case <-ctx.Done():
		return ctx.Err()
	}
	if r.ctx.Err() != nil {
		return ErrStale
	}
	return nil
}

// searchOnce outlives a caller who gives up, as editors ask again at each cursor move.
func (r *run) searchOnce(ctx context.Context, key [2]any, others []project.Subject, search func(context.Context) ([]source.Fix, error)) ([]source.Fix, error) {
	r.mu.Lock()
	s := r.searches[key]
	if s == nil || !slices.EqualFunc(s.others, others, project.Subject.SameTexts) {
		if s != nil {
			s.cancel()
		}
		searching, cancel := context.WithCancel(r.ctx)
		s = &fixSearch{others: others, cancel: cancel, finished: make(chan struct{})}
		r.searches[key] = s
		go func() {
			defer close(s.finished)
			if s.fixes, s.err = search(searching); searching.Err() != nil {
				s.err = ErrStale
			}
		}()
	}
	r.mu.Unlock()
	if err := r.await(ctx, s.finished); err != nil {
		return nil, err
	}
	return s.fixes, s.err
}
