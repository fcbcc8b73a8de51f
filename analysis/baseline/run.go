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
	checked map[string][]func(entry) bool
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
	v := &visit{
		Baseline: open(project.ReadDisk, path), found: map[owner]map[string][]entry{}, met: map[string]bool{},
		settled: map[owner][]func(entry) bool{}, checked: map[string][]func(entry) bool{},
	}
	r.visits = append(r.visits, v)
	return v
}

// Mark notes what is accepted in some results. Calls may overlap.
func (r *Run) Mark(results *engine.Results) {
	if results.Path == "" || project.IsStandardInput(results.Path) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	byFile := map[string]*visit{}
	visit := func(path string) *visit {
		if byFile[path] == nil {
			byFile[path] = r.visit(path)
		}
		return byFile[path]
	}
	m := mark(results, func(path string) *Baseline { return visit(path).Baseline }, r.Update)
	if results.Subject.Inline != nil {
		return
	}
	if results.Ledger == nil {
		visit(results.Path).settleSubject(results)
	} else {
		for _, path := range slices.DeleteFunc(slices.Clone(results.Files), project.IsProps) {
			v := visit(path)
			v.settle(results, owner{command: Audit, path: v.relative(path)})
		}
	}
	for _, v := range r.visits {
		v.take(m.faults[v.Baseline])
	}
}

func (v *visit) settleSubject(results *engine.Results) {
	properties, findings := v.owners(results.Subject)
	v.settle(results, findings)
	unanswered, unchecked := map[[2]string]bool{}, map[string]bool{}
	for _, verdict := range engine.All[*engine.Verdict](results) {
		if verdict.StoppedAt != "" || verdict.IsUnread {
			unchecked[verdict.Name] = true
		} else if verdict.Mark() != engine.Passed {
			for _, formula := range openFormulas(*verdict) {
				unanswered[[2]string{verdict.Name, formula}] = true
			}
		}
	}
	v.settled[properties] = append(v.settled[properties], func(e entry) bool {
		return results.Coverage.Has(e.Check) && !unanswered[[2]string{e.Property, e.Formula}] && !unchecked[e.Property]
	})
}

// settle notes which of an owner's findings would have been found. Those of a script that was not read would not.
func (v *visit) settle(results *engine.Results, o owner) {
	coverage, unread := results.Coverage, map[[2]string]bool{}
	for _, listed := range engine.All[*engine.Listed](results) {
		if listed.Status == project.Unread && listed.Texts != nil {
			unread[[2]string{v.relative(listed.Span.File.Path), listed.Texts[0].Name}] = true
		}
	}
	ran := func(e entry) bool {
		return coverage.Has(e.Check) && (e.Check == engine.CodeUnread || !unread[[2]string{e.File, e.Script}])
	}
	if v.settled[o] = append(v.settled[o], ran); o.props == "" {
		v.checked[o.path] = append(v.checked[o.path], ran)
	}
}

// take counts a fault once if two results have it, as when a script has two properties files.
func (v *visit) take(faults []entry) {
	counts := map[string]int{}
	for _, e := range faults {
		id, o := e.identity(), e.owner()
		if v.met[id] = true; v.found[o] == nil {
			v.found[o] = map[string][]entry{}
		}
		if counts[id]++; counts[id] > len(v.found[o][id]) {
			v.found[o][id] = append(v.found[o][id], e)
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
