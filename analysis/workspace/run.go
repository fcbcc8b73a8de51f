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
	// check is set once loaded is closed, unless the run was cancelled first. An audit may start once settled is.
	check                     *engine.Check
	loaded, finished, settled chan struct{}

	mu       sync.Mutex
	searches map[[3]any]*fixSearch
	// first is the survey that followed its start, and survey the one that followed the last event that concerned it.
	first, survey *survey
	audits        []*shownAudit
	// ledger is nil until the run has one, which only invariants need. baselines are those of its files.
	ledger    *project.Ledger
	baselines *baseline.Finder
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
func (w *Workspace) startRun(
	script string,
	subject project.Subject,
	accepted *baseline.Baseline,
	priority int,
	latest *survey,
	previous []*run,
) *run {
	r := &run{
		subject:  subject,
		accepted: accepted,
		claim:    &engine.Claim{Priority: priority, Yields: true},
		survey:   latest,
		first:    latest,
		loaded:   make(chan struct{}),
		finished: make(chan struct{}),
		settled:  make(chan struct{}),
		searches: map[[3]any]*fixSearch{},
	}
	e, changed := w.engine, func() { w.publisher.mark(script) }
	r.ctx, r.cancel = context.WithCancel(context.Background())
	var pause context.Context
	pause, r.hurry = context.WithTimeout(r.ctx, typingPause)
	go func() {
		defer close(r.settled)
		if <-r.finished; r.check != nil {
			<-pause.Done()
			// Sending many verdicts takes a while, and goes first.
			sending, stop := context.WithTimeout(r.ctx, perVerdict*time.Duration(len(r.check.Peek().Verdicts)))
			<-sending.Done()
			stop()
		}
	}()
	go func() {
		defer close(r.finished)
		for _, earlier := range previous {
			<-earlier.loaded
		}
		if r.ctx.Err() == nil {
			r.check = r.load(e, latest)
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

// load waits for no survey unless the subject has invariants.
func (r *run) load(e *engine.Engine, latest *survey) *engine.Check {
	if !r.subject.HasInvariants() {
		return e.Load(r.subject)
	}
	<-latest.started
	subject := r.subject
	// With no ledger, no invariant is valid.
	_ = engine.Contain(func() { subject = latest.projects.Surrounded(subject) })
	r.mu.Lock()
	r.ledger, r.baselines = subject.Ledger, latest.baselines
	r.mu.Unlock()
	return e.Load(subject)
}

// hasOutlived reports whether a survey has found another ledger for the run than the one that it has, or is about to
// get.
func (r *run) hasOutlived(latest *survey, surrounded project.Subject) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ledger == nil {
		return surrounded.Ledger != nil && r.first != latest
	}
	r.baselines = latest.baselines
	return !r.ledger.SameTexts(surrounded.Ledger)
}

func (r *run) awaitSurvey(latest *survey) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.survey = latest
}

// isDone is false while the ledger that the verdicts rest on may have changed.
func (r *run) isDone() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.check.Peek().Done && (r.ledger == nil || r.first == r.survey || isClosed(r.survey.applied))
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

func (r *run) isLoaded() bool { return isClosed(r.loaded) && r.check != nil }

// results has none until the subject is loaded.
func (r *run) results() *engine.Results {
	if !r.isLoaded() {
		return &engine.Results{}
	}
	r.mu.Lock()
	others := r.baselines
	r.mu.Unlock()
	results := r.check.Results()
	baseline.Mark(results, func(path string) *baseline.Baseline {
		if others == nil || path == results.Path {
			return r.accepted
		}
		return others.Above(path)
	})
	return results
}

func (r *run) worthRetrying() bool {
	if !r.isLoaded() {
		return false
	}
	report := r.check.Peek()
	return report.Done && report.Transient()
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
func (r *run) searchOnce(
	ctx context.Context,
	key [3]any,
	others []project.Subject,
	search func(context.Context) ([]source.Fix, error),
) ([]source.Fix, error) {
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
