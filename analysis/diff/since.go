package diff

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
)

// Since compares the files at and below the paths of some projects with those of a commit, each under its own settings.
// It gives a listing for each that holds scripts on either side. An error leaves the other files.
func Since(
	ctx context.Context,
	e *engine.Engine,
	projects *project.Projects,
	commit string,
	options Options,
) iter.Seq2[*Listing, error] {
	return func(yield func(*Listing, error) bool) {
		c := change{engine: e, now: projects, options: options, seen: map[string]bool{}}
		for _, path := range projects.Paths() {
			listings, errs := c.under(ctx, commit, filepath.Clean(path))
			for _, err := range errs {
				if !yield(nil, err) {
					return
				}
			}
			for _, listing := range listings {
				if !yield(listing, nil) {
					return
				}
			}
		}
	}
}

// change is the work of Since.
type change struct {
	engine  *engine.Engine
	now     *project.Projects
	options Options
	// seen has the files that an earlier path has listed.
	seen map[string]bool
}

// under lists each file under a path, and then each ledger of several files if there is something to say of its
// guarantees.
func (c change) under(ctx context.Context, commit, path string) (listings []*Listing, errs []error) {
	r, err := openRevision(ctx, commit, path)
	if err != nil {
		return nil, []error{err}
	}
	defer r.close()
	earlier := c.now.Over(r)
	files, errs := c.filesOf(r, path)
	var paths, excluded []string
	found := false
	for _, file := range files {
		old, err := sideAt(earlier, file)
		changed, other := sideAt(c.now, file)
		// The settings of the commit may have kept it from the ledger.
		if earlier.Excludes(path, file) {
			old, excluded = &side{Version: Version{Path: file}}, append(excluded, project.Absolute(file))
		}
		if err = errors.Join(err, other); err != nil {
			errs = append(errs, err)
			continue
		} else if old.isEmpty() && changed.isEmpty() && changed.skipped == nil {
			continue
		} else if found = true; c.seen[project.Absolute(file)] {
			continue
		}
		c.seen[project.Absolute(file)] = true
		if l, err := list(ctx, c.engine, [2]*side{old, changed}, c.options, false); err != nil {
			errs = append(errs, err)
		} else {
			listings, paths = append(listings, l), append(paths, file)
		}
	}
	if !found && errs == nil {
		errs = []error{fmt.Errorf("there is no script in %s, on disk or in %s", path, commit)}
	}
	ledgersThen := func(files []string) []*project.Ledger {
		wasExcluded := func(file string) bool { return slices.Contains(excluded, project.Absolute(file)) }
		return ledgersOf(earlier, slices.DeleteFunc(files, wasExcluded)...)
	}
	return append(listings, c.compareLedgers(ctx, commit, ledgersThen, listings, paths)...), errs
}

// compareLedgers takes the listing of each path. It adds to that of a file which is a whole ledger, and gives those of
// the others.
func (c change) compareLedgers(
	ctx context.Context,
	commit string,
	ledgersThen func(files []string) []*project.Ledger,
	listings []*Listing,
	paths []string,
) (more []*Listing) {
	for _, ledger := range ledgersOf(c.now, paths...) {
		whole := &Listing{Old: commit + ":" + ledger.Name, New: ledger.Name}
		for i, l := range listings {
			if ledger.MayHave(paths[i]) {
				whole.Files = append(whole.Files, l)
			}
		}
		if len(ledger.Paths()) == 1 && len(whole.Files) == 1 && whole.Files[0].New == ledger.Paths()[0] {
			whole = whole.Files[0]
		}
		if !whole.mayBreakGuarantees() {
			continue
		}
		// A file that is new has no ledger in the commit, but those around it have.
		old := ledgersThen(slices.Concat(paths, ledger.Paths()))
		whole.compareGuarantees(ctx, c.engine, old, ledger, c.options)
		if whole.Files != nil && (whole.Lost != nil || whole.Undecided != nil) {
			more = append(more, whole)
		}
	}
	return more
}

// filesOf gives a file itself, or those of a folder on disk and in the revision.
func (c change) filesOf(r *revision, path string) (files []string, errs []error) {
	if !project.IsFolder(path) && !r.isFolder(path) {
		if _, err := os.Stat(path); err != nil && !r.has(path) {
			return nil, nil
		} else if !project.IsHost(path) && project.KindOf(path) != project.OtherFile {
			return nil, []error{fmt.Errorf("%s is not a script, or a file that holds scripts", path)}
		}
		return []string{path}, nil
	}
	if project.IsFolder(path) {
		files, errs = project.Open(c.now.Files, path).HostsUnder(path)
	}
	committed, _ := project.Open(r, path).HostsUnder(path) // A file that cannot be read is reported when it is compared.
	for _, file := range committed {
		if !c.now.Excludes(path, file) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), errs
}

// sideAt gives a side with no scripts for a file that is not there.
func sideAt(projects *project.Projects, path string) (*side, error) {
	file, err := projects.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &side{Version: Version{Path: path}}, nil
	} else if err != nil {
		return nil, err
	}
	config, err := project.Reader(projects.Read).ConfigAbove(path)
	s := openAs(path, Version{path, file, config})
	s.Scripts = projects.WithChanges(path, s.Scripts)
	return s, err
}
