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
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
)

// Since compares the files at and below some paths with those of a commit, each under its own settings.
// It gives a listing for each that holds scripts on either side. An error leaves the other files.
func Since(ctx context.Context, e *engine.Engine, commit string, paths []string, options Options) iter.Seq2[*Listing, error] {
	return func(yield func(*Listing, error) bool) {
		seen := map[string]bool{}
		for _, path := range paths {
			ledgers, errs := ledgersAt(ctx, commit, filepath.Clean(path), seen)
			for _, err := range errs {
				if !yield(nil, err) {
					return
				}
			}
			for _, files := range ledgers {
				listings, err := files.compare(ctx, e, commit, options)
				if err != nil && !yield(nil, err) {
					return
				}
				for _, listing := range listings {
					if !yield(listing, nil) {
						return
					}
				}
			}
		}
	}
}

// compare lists each file, and then their folder if there is something to say of its guarantees.
func (files ledger) compare(ctx context.Context, e *engine.Engine, commit string, options Options) (listings []*Listing, err error) {
	for _, sides := range files {
		l, err := list(ctx, e, sides, options, false)
		if err != nil {
			return listings, err
		}
		listings = append(listings, l)
	}
	whole := listings[0]
	if folder := filepath.Dir(files[0][1].Path); len(files) > 1 {
		whole = &Listing{Old: commit + ":" + folder, New: folder, Files: listings}
	}
	whole.compareGuarantees(ctx, e, files, options)
	if whole.Files != nil && (whole.Lost != nil || whole.Undecided != nil) {
		listings = append(listings, whole)
	}
	return listings, ctx.Err()
}

// ledgersAt groups the files at and below a path as an audit does, but for those that were seen.
func ledgersAt(ctx context.Context, commit, path string, seen map[string]bool) (ledgers []ledger, errs []error) {
	r, err := openRevision(ctx, commit, path)
	if err != nil {
		return nil, []error{err}
	}
	defer r.close()
	trees := [2]*tree{{r.read, map[string]project.Config{}}, {project.ReadDisk, map[string]project.Config{}}}
	files, errs := filesOf(ctx, r, trees[1], path)
	found, folders, places := false, [2]project.Folders{{}, {}}, map[string]int{}
	for _, file := range files {
		old, err := trees[0].open(file)
		changed, other := trees[1].open(file)
		if err = errors.Join(err, other); err != nil {
			errs = append(errs, err)
			continue
		} else if old.isEmpty() && changed.isEmpty() {
			continue
		} else if found = true; seen[project.Absolute(file)] {
			continue
		}
		seen[project.Absolute(file)] = true
		if project.MayJoinFolder(file) && folders[0].Join(file, old.Host) && folders[1].Join(file, changed.Host) {
			file = filepath.Dir(file)
		}
		if _, known := places[file]; !known {
			places[file], ledgers = len(ledgers), append(ledgers, nil)
		}
		ledgers[places[file]] = append(ledgers[places[file]], [2]*side{old, changed})
	}
	if !found && errs == nil {
		errs = []error{fmt.Errorf("there is no script in %s, on disk or in %s", path, commit)}
	}
	return ledgers, errs
}

// filesOf gives a file itself, or those of a folder on disk and in the revision.
func filesOf(ctx context.Context, r *revision, disk *tree, path string) (files []string, errs []error) {
	committed, err := r.files(ctx, path)
	if err != nil {
		return nil, []error{err}
	}
	if project.IsFolder(path) {
		var targets []project.Target
		targets, errs = project.Discover([]string{path}, project.Selection{})
		for _, target := range targets {
			files = append(files, target.Read().Main)
		}
	} else if _, err := os.Stat(path); err == nil || slices.Contains(committed, path) {
		if !project.IsHost(path) {
			return nil, []error{fmt.Errorf("%s is not a script, or a file that holds scripts", path)}
		}
		return []string{path}, nil
	}
	for _, file := range committed {
		// Other tools use IR's extension too, so only a properties file brings one in.
		if project.IsHost(file) && (project.KindOf(file) != project.IRFile || slices.Contains(committed, project.PropsOf(file)[0])) && !disk.passesOver(path, file) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), errs
}

// tree is the files on disk or in a revision.
type tree struct {
	read project.Reader
	// configs has the settings of each folder that was asked about.
	configs map[string]project.Config
}

func (t *tree) configAbove(path string) (project.Config, error) {
	config, known := t.configs[filepath.Dir(path)]
	if known {
		return config, nil
	}
	file, err := t.read.ConfigAbove(path)
	if config = project.ParseConfig(file); err == nil {
		t.configs[filepath.Dir(path)] = config
	}
	return config, err
}

// open gives a side with no scripts for a file that is not there.
func (t *tree) open(path string) (*side, error) {
	file, err := t.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return open(Version{Path: path}), nil
	} else if err != nil {
		return nil, err
	}
	config, err := t.configAbove(path)
	return &side{Version{path, file, config.File}, project.HostOf(path, file), config}, err
}

// passesOver reports whether a walk from a folder would leave out a file, if that were there.
func (t *tree) passesOver(folder, file string) bool {
	for path := file; path != folder && path != filepath.Dir(path); path = filepath.Dir(path) {
		config, _ := t.configAbove(path) // An unreadable one is reported with each file.
		if name := filepath.Base(path); strings.HasPrefix(name, ".") || name == "node_modules" || config.Excludes(path) {
			return true
		}
	}
	return false
}
