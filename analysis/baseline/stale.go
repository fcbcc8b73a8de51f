package baseline

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/checks"
)

// CodeStale is that of the warning about an entry whose fault is no longer there.
const CodeStale = "stale-baseline"

func (r *Run) compare(v *visit) (kept, stale, added []entry) {
	for _, e := range v.entries {
		id, found, tests := e.identity(), v.found[e.owner()], v.settled[e.owner()]
		switch {
		case len(found[id]) > 0 && (e.Text == "" || e.Text == found[id][0].Text):
			// From now on the entry knows its script's text.
			kept, found[id] = append(kept, found[id][0]), found[id][1:]
		case len(found[id]) > 0:
			stale = append(stale, e)
		case tests != nil && !slices.ContainsFunc(tests, func(settled func(entry) bool) bool { return !settled(e) }),
			tests == nil && (r.isDeleted(v.Baseline, e) || v.isMended(e)):
			stale = append(stale, e)
		default:
			kept = append(kept, e)
		}
	}
	for _, found := range v.found {
		for _, entries := range found {
			added = append(added, entries...)
		}
	}
	return kept, stale, added
}

// isMended is for an entry of the other command, or of another path. Both commands find the
// same faults in a single script, and each would let its fault come back under the other's entry.
func (v *visit) isMended(e entry) bool {
	isShared := e.Check == engine.CodeUnread || slices.ContainsFunc(checks.All, func(c *checks.Check) bool { return c.ID == e.Check && c.IsAudited() })
	tests := v.checked[e.File]
	return isShared && e.Props == "" && !project.IsProps(e.In) && !v.met[e.identity()] && tests != nil &&
		!slices.ContainsFunc(tests, func(ran func(entry) bool) bool { return !ran(e) })
}

// isDeleted reports whether the run would have checked an entry, had its files still been there, and under this baseline.
func (r *Run) isDeleted(b *Baseline, e entry) bool {
	o := e.owner()
	return e.Command == r.Command && slices.ContainsFunc(r.Paths, func(given string) bool {
		below, err := filepath.Rel(project.Absolute(given), filepath.Join(b.folder, o.path))
		return err == nil && filepath.IsLocal(below) && project.Exists(given)
	}) && (b.hasLost(o.path) || b.isGone(e.File) || b.isGone(o.path) || o.props != "" && b.isGone(o.props))
}

// hasLost is true of a file or folder that a nearer baseline now covers.
func (b *Baseline) hasLost(relative string) bool {
	nearest := nearestTo(filepath.Join(b.folder, relative))
	return nearest != "" && project.Absolute(filepath.Dir(nearest)) != b.folder
}

// isGone is also true of a file that has lost its last script.
func (b *Baseline) isGone(relative string) bool {
	path := filepath.Join(b.folder, relative)
	file, err := project.ReadDisk(path)
	return errors.Is(err, fs.ErrNotExist) || !project.IsProps(path) && project.HostOf(path, file).Foreign
}
