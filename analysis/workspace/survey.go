package workspace

import (
	"maps"
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
)

// survey finds the ledgers of the open files in the background, since that may walk a whole project.
// The events that come while one is under way share the next.
type survey struct {
	// The workspace's mu guards these until it has started.
	documents map[string]document
	// looksAgain says that the disk may have changed, and retries that the user has saved.
	looksAgain, retries bool

	// projects and baselines are set once started is closed. Once applied is, each run has its ledgers.
	projects         *project.Projects
	baselines        *baseline.Finder
	started, applied chan struct{}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// askForSurvey needs mu.
func (w *Workspace) askForSurvey(why cause) {
	if w.survey == nil || isClosed(w.survey.started) {
		w.survey = &survey{started: make(chan struct{}), applied: make(chan struct{})}
		w.surveys <- w.survey
	}
	w.survey.documents = w.documents
	w.survey.looksAgain, w.survey.retries = w.survey.looksAgain || why != typed, w.survey.retries || why == saved
}

// surveyor does one survey after another, and keeps what the last has read.
type surveyor struct {
	*Workspace
	files    *view
	projects *project.Projects
	audits   []*auditRun
}

func (w *Workspace) serveSurveys() {
	s := &surveyor{Workspace: w, files: newView(nil)}
	for each := range w.surveys {
		families := s.start(each)
		s.apply(each, families, findLedgers(each.projects, families))
	}
}

func (s *surveyor) start(each *survey) map[string]family {
	s.mu.Lock()
	defer s.mu.Unlock()
	// These would take the cores from the new proofs until the survey ends.
	for _, a := range s.audits {
		if a.isOutdated(each.documents) {
			a.cancel()
		}
	}
	s.files = s.files.next(each.documents, each.looksAgain)
	s.projects = project.Open(s.files, s.folders...).After(s.projects)
	each.projects, each.baselines = s.projects, &baseline.Finder{Read: s.files.Read}
	close(each.started)
	return maps.Clone(s.families)
}

// surroundings is what a survey found for one run.
type surroundings struct {
	// subject has its Ledger, if it has invariants.
	subject project.Subject
	ledgers []*project.Ledger
}

func findLedgers(projects *project.Projects, families map[string]family) map[*run]surroundings {
	found := map[*run]surroundings{}
	for _, f := range families {
		for _, r := range f.runs {
			// A panic costs this file its audit. The run meets the same one, and reports it.
			_ = engine.Contain(func() {
				around := surroundings{subject: projects.Surrounded(r.subject)}
				if projects.HoldsScripts(r.subject) {
					around.ledgers = projects.LedgersOf(r.subject)
				}
				found[r] = around
			})
		}
	}
	return found
}

// apply gives each run its audits, and starts again those whose invariants now have other scripts to be kept by.
func (s *surveyor) apply(each *survey, families map[string]family, found map[*run]surroundings) {
	var news []string
	defer func() {
		close(each.applied)
		for _, script := range news {
			s.publisher.mark(script)
		}
	}()
	s.inTurn(func() {
		earlier, shown := s.audits, map[*project.Ledger]*shownAudit{}
		s.audits = nil
		// The file that the user works on comes first, so a new audit waits for its proofs.
		for _, script := range slices.SortedFunc(maps.Keys(families), func(a, b string) int { return families[b].priority - families[a].priority }) {
			isCurrent := s.families[script].event == families[script].event
			for i, r := range families[script].runs {
				around, isFound := found[r]
				if isCurrent && isFound && r.hasOutlived(each, around.subject) {
					r = s.replace(script, i, each)
				}
				var audits []*shownAudit
				for _, ledger := range around.ledgers {
					if shown[ledger] == nil {
						shown[ledger] = show(s.auditOf(ledger, earlier, each, r), each.baselines)
					}
					audits = append(audits, shown[ledger])
					shown[ledger].tell(script)
				}
				if r.setAudits(each, audits) {
					news = append(news, script)
				}
			}
		}
		for _, a := range earlier {
			if !slices.Contains(s.audits, a) {
				a.cancel()
			}
		}
	})
}

// replace starts one run of a family again, on the same texts.
func (s *surveyor) replace(script string, i int, each *survey) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.families[script]
	old := f.runs[i]
	old.cancel()
	s.events++
	f.runs, f.event = slices.Clone(f.runs), s.events
	f.runs[i] = s.startRun(script, old.subject, old.accepted, f.priority, each, []*run{old})
	if each.looksAgain {
		f.runs[i].hurry()
	}
	s.families[script] = f
	return f.runs[i]
}

// auditOf keeps an audit for as long as its ledger's texts are current.
func (s *surveyor) auditOf(ledger *project.Ledger, earlier []*auditRun, each *survey, first *run) *auditRun {
	isOfLedger := func(a *auditRun) bool {
		return a.ctx.Err() == nil && a.engine == s.engine && a.ledger.SameTexts(ledger) && (!each.retries || !a.worthRetrying())
	}
	var a *auditRun
	known := slices.Concat(s.audits, earlier)
	if i := slices.IndexFunc(known, isOfLedger); i >= 0 {
		a = known[i]
	} else {
		a = newAudit(s.background, s.engine, ledger)
	}
	a.startAfter(first, s.publisher.mark)
	s.audits = append(s.audits, a)
	return a
}

// shownAudit is an audit as the baselines of one survey mark it.
type shownAudit struct {
	*auditRun
	// marked may be called once the audit has finished.
	marked func() *engine.Results
}

func show(a *auditRun, baselines *baseline.Finder) *shownAudit {
	return &shownAudit{a, sync.OnceValue(func() *engine.Results {
		results := a.results.Copy()
		baseline.Mark(results, baselines.Above)
		return results
	})}
}
