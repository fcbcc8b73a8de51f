package workspace

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/checks"
)

// auditRun is the audit of one ledger in the background, which all its open files share.
type auditRun struct {
	engine *engine.Engine
	ledger *project.Ledger
	ctx    context.Context
	cancel context.CancelFunc
	// results is set once finished is closed. That never happens if the audit is cancelled first.
	results  *engine.Results
	finished chan struct{}
	started  atomic.Bool

	mu sync.Mutex
	// scripts are told when it ends.
	scripts map[string]bool
}

func newAudit(ctx context.Context, e *engine.Engine, ledger *project.Ledger) *auditRun {
	a := &auditRun{engine: e, ledger: ledger, finished: make(chan struct{}), scripts: map[string]bool{}}
	a.ctx, a.cancel = context.WithCancel(ctx)
	return a
}

// startAfter begins the audit once any run that it is given has settled. It then waits behind all proofs.
// A run is cancelled only by an event, whose survey gives the audit another if it is still wanted.
func (a *auditRun) startAfter(r *run, changed func(script string, former ...string)) {
	go func() {
		if <-r.settled; r.ctx.Err() != nil || a.started.Swap(true) {
			return
		}
		if a.results = a.engine.Audit(a.ctx, a.ledger, &engine.Claim{Priority: -1, Yields: true}); a.results == nil {
			return
		}
		close(a.finished)
		a.mu.Lock()
		defer a.mu.Unlock()
		for _, script := range slices.Sorted(maps.Keys(a.scripts)) {
			changed(script)
		}
	}()
}

// isOutdated reports whether one of the ledger's files is open with another text.
func (a *auditRun) isOutdated(documents map[string]document) bool {
	return slices.ContainsFunc(a.ledger.Subjects, func(s project.Subject) bool {
		open, isOpen := documents[s.Main]
		return isOpen && s.Script != nil && open.file.Text != s.Script.Text
	})
}

func (a *auditRun) tell(script string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.scripts[script] = true
}

func (a *auditRun) worthRetrying() bool { return isClosed(a.finished) && a.results.Transient }

// audited gives the run's audits that have finished, and whether no more are to come for its texts.
func (r *run) audited() (finished []*shownAudit, isAll bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	finished = slices.DeleteFunc(slices.Clone(r.audits), func(a *shownAudit) bool { return !isClosed(a.finished) })
	return finished, isClosed(r.survey.applied) && len(finished) == len(r.audits)
}

// setAudits reports whether there may be news of the run already.
func (r *run) setAudits(each *survey, audits []*shownAudit) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	isSame := slices.EqualFunc(r.audits, audits, func(a, b *shownAudit) bool { return a.auditRun == b.auditRun })
	r.audits = audits
	return r.survey == each ||
		!isSame && !slices.ContainsFunc(audits, func(a *shownAudit) bool { return !isClosed(a.finished) })
}

// awaitAudits waits for those of a survey, which may be newer than the run.
func (r *run) awaitAudits(ctx context.Context, latest *survey) error {
	if err := r.await(ctx, latest.applied); err != nil {
		return err
	}
	r.mu.Lock()
	audits := r.audits
	r.mu.Unlock()
	for _, a := range audits {
		select {
		case <-a.finished:
		case <-a.ctx.Done():
			return ErrStale
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// ledgerFindings gives those that only an audit has, and that are not silenced. The run has those of single scripts
// itself.
func (a *shownAudit) ledgerFindings() []*engine.Finding {
	return slices.DeleteFunc(engine.All[*engine.Finding](a.marked()), func(f *engine.Finding) bool {
		return f.Scope != checks.Ledger || f.Silenced != ""
	})
}

// Audits gives those of the document's ledgers. It gives none if it has no script, or with no waiting, if they have not
// all ended.
func (s *Snapshot) Audits(ctx context.Context, wait bool) (audits []*engine.Results, err error) {
	for _, r := range s.runs {
		// A script that other properties bring in has a ledger of its own.
		if r.subject.Path() != s.Path && !project.IsProps(s.Path) {
			continue
		}
		if wait {
			if err := r.awaitAudits(ctx, s.survey); err != nil {
				return nil, err
			}
		}
		finished, isAll := r.audited()
		if !isAll && wait {
			return nil, ErrStale
		}
		for _, a := range finished {
			if isAll {
				audits = append(audits, a.marked())
			}
		}
		break
	}
	return audits, nil
}
