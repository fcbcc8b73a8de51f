package baseline

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// Run holds what one command finds against the baselines of the files that it checks.
type Run struct {
	Command Command
	// Paths are the files and folders that it was given.
	Paths []string
	// Update accepts every fault, and has Finish write the baselines.
	Update bool

	mu     sync.Mutex
	visits []*visit
}

// visit is what a run has learnt about one baseline.
type visit struct {
	*Baseline
	// found has the present faults of each owner, by identity.
	found map[owner]map[string][]entry
	// settled has, for each owner that was checked, tests of whether an entry's fault would have been found.
	settled map[owner][]func(entry) bool
	// checked has, for each file, tests of whether a check of single scripts ran to its end there. met has all that was found.
	checked map[string][]func(id string) bool
	met     map[string]bool
}

// nearestTo gives the path of a file's or a folder's baseline, or "".
func nearestTo(path string) string {
	if project.IsFolder(path) {
		path = filepath.Join(path, project.BaselineName)
	}
	return project.BaselineAbove(path, project.Exists)
}

func (r *Run) visit(path string) *visit {
	path = cmp.Or(nearestTo(path), project.BaselineName)
	folder := project.Absolute(filepath.Dir(path))
	if at := slices.IndexFunc(r.visits, func(v *visit) bool { return v.folder == folder }); at >= 0 {
		return r.visits[at]
	}
	v := &visit{open(project.ReadDisk, path), map[owner]map[string][]entry{}, map[owner][]func(entry) bool{}, map[string][]func(string) bool{}, map[string]bool{}}
	r.visits = append(r.visits, v)
	return v
}

// marker accepts nothing if the baseline is broken, which Finish reports.
func (r *Run) marker(v *visit) *marker { return v.marker(v.load() == nil && r.Update) }

// Report marks what is accepted in a report. Calls may overlap.
func (r *Run) Report(report *engine.Report) {
	if report.Path() == "" || project.IsStandardInput(report.Path()) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	v := r.visit(report.Path())
	m := r.marker(v)
	m.report(report)
	if report.Inline != nil {
		return
	}
	coverage, unanswered := report.Coverage(), map[[2]string]bool{}
	for _, verdict := range report.Verdicts {
		if verdict.Mark() != engine.Passed {
			for _, formula := range openFormulas(verdict) {
				unanswered[[2]string{verdict.Name, formula}] = true
			}
		}
	}
	properties, findings := v.owners(report)
	if findings.props == "" {
		v.checked[findings.path] = append(v.checked[findings.path], coverage.Has)
	}
	v.take(m.faults, func(e entry) bool { return coverage.Has(e.Check) && !unanswered[[2]string{e.Property, e.Formula}] }, properties, findings)
}

// Audit marks what is accepted in an audit.
func (r *Run) Audit(a *engine.Audit) {
	if project.IsStandardInput(a.Ledger) {
		return
	}
	v := r.visit(a.Ledger)
	m := r.marker(v)
	m.audit(a)
	wasRead := map[string]bool{}
	ran := func(id string) bool { return a.Problems == nil && a.Coverage.Has(id) }
	for _, file := range a.Files {
		wasRead[v.relative(file)] = true
	}
	if !project.IsProps(a.Ledger) {
		for file := range wasRead {
			v.checked[file] = append(v.checked[file], ran)
		}
	}
	v.take(m.faults, func(e entry) bool {
		return a.Undecided == nil && ran(e.Check) && (wasRead[e.File] || !project.IsFolder(a.Ledger) || v.isGone(e.File))
	}, owner{command: Audit, path: v.relative(a.Ledger)})
}

// take counts a fault once if two reports have it, as when a script has two properties files.
func (v *visit) take(faults []entry, settled func(entry) bool, owners ...owner) {
	for _, o := range owners {
		v.settled[o] = append(v.settled[o], settled)
		if v.found[o] == nil {
			v.found[o] = map[string][]entry{}
		}
	}
	counts := map[string]int{}
	for _, e := range faults {
		id, found := e.identity(), v.found[e.owner()]
		v.met[id] = true
		if counts[id]++; counts[id] > len(found[id]) {
			found[id] = append(found[id], e)
		}
	}
}

// Finish gives a warning for each entry that is stale, or after an update a note on each file.
// A baseline with an error is left as it is.
func (r *Run) Finish() (news []source.Diagnostic, errs []error) {
	for _, path := range r.Paths {
		// All the scripts of a folder may have been deleted.
		if project.IsFolder(path) {
			r.visit(path)
		}
	}
	slices.SortFunc(r.visits, func(a, b *visit) int { return cmp.Compare(a.folder, b.folder) })
	for _, v := range r.visits {
		if r.Update && v.load() == nil {
			// The other command may have written it in the meantime.
			v.Baseline = open(project.ReadDisk, v.path)
		}
		if err := v.load(); err != nil {
			errs = append(errs, err)
			continue
		}
		kept, stale, added := r.compare(v)
		if !r.Update {
			for _, e := range stale {
				message := fmt.Sprintf("%s is accepted, but is mended, changed or gone: run again with --update-baseline to drop the entry", e)
				news = append(news, source.Diagnostic{Span: e.place, Severity: source.Warning, Code: CodeStale, Message: message})
			}
		} else if v.file == nil && added == nil && len(r.visits) > 1 {
			continue // A folder with settings of its own needs no empty file.
		} else if err := v.write(append(kept, added...)); err != nil {
			errs = append(errs, fmt.Errorf("cannot write %s: %w", v.path, err))
		} else {
			message := fmt.Sprintf("%s: %d added, %d dropped, %d kept", v.path, len(added), len(stale), len(kept))
			news = append(news, source.Diagnostic{Severity: source.Information, Message: message})
		}
	}
	return news, errs
}

func (b *Baseline) write(entries []entry) error {
	old := cmp.Or(b.file, source.NewFile(b.path, ""))
	text, err := format(entries, old.Newline())
	if err != nil || text == old.Text {
		return err
	}
	return project.WriteFile(b.path, text)
}
