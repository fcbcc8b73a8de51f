package workspace

import (
	"errors"
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/service"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

// ErrStale says that the text changed before there was an answer.
var ErrStale = errors.New("the text has changed")

// Snapshot is one version of a document and of all other files. A request reads none but through it.
type Snapshot struct {
	Path    string
	File    *source.File
	engine  *engine.Engine
	folders []string
	survey  *survey
	family
	// all has the runs of the families that share a file with this one.
	all []*run
}

// Version is nil for a file that is not open.
func (s *Snapshot) Version(path string) *int32 {
	if open, ok := s.files.documents[path]; ok {
		return &open.version
	}
	return nil
}

// service answers from the snapshot's files.
func (s *Snapshot) service() service.Service {
	return service.Service{Engine: s.engine, Projects: project.Open(s.files, s.folders...)}
}

// progress says what there is to publish about the family. It is not ready until all its runs are loaded.
func (s *Snapshot) progress() (now publication, ready bool) {
	now = publication{event: s.event, done: true, audited: true}
	for _, r := range s.runs {
		if !r.isLoaded() {
			return publication{}, false
		}
		finished, isAll := r.audited()
		now.done, now.audited = now.done && r.isDone(), now.audited && isAll
		for _, a := range finished {
			now.audits = append(now.audits, a.auditRun)
		}
		if report := r.check.Peek(); !report.Foreign || report.Props != nil {
			own := report.Paths()
			now.paths = append(slices.DeleteFunc(now.paths, func(path string) bool { return slices.Contains(own, path) }), own...)
		}
	}
	now.audited = now.audited && now.done
	return now, true
}

// state merges what all the runs say about a file.
func (s *Snapshot) state(path string) FileState {
	state := FileState{Path: path, Version: s.Version(path), Versions: map[string]*int32{path: s.Version(path)}, Done: true, Audited: true}
	var scripts []string
	for _, r := range involving(s.all, path) {
		if !r.isLoaded() {
			state.Done, state.Audited = false, false
			continue
		}
		audits, isAudited := r.audited()
		state.Done = state.Done && r.isDone()
		state.Audited = state.Audited && state.Done && isAudited
		if report := r.check.Peek(); report.Foreign && report.Props == nil {
			continue
		}
		results := r.results()
		diagnostics := results.Diagnostics()
		for _, a := range audits {
			for _, f := range a.ledgerFindings() {
				diagnostics = append(diagnostics, f.Diagnostic())
			}
			// Only the ledger knows what other files do to a script.
			for _, listed := range engine.All[*engine.Listed](a.marked()) {
				isSaid := func(d source.Diagnostic) bool { return d.Code == engine.CodeUnread && d.Span.Touches(listed.Span) }
				if listed.IsGap() && !slices.ContainsFunc(diagnostics, isSaid) {
					diagnostics = append(diagnostics, listed.Diagnostics()...)
				}
			}
		}
		state.Diagnostics = source.Merged(state.Diagnostics, within(path, diagnostics))
		if properties := r.subject.Props; properties == nil || properties.Path != path {
			continue
		}
		// Through links, one file may be about several scripts, or about one by two paths.
		if !slices.Contains(scripts, results.Path) {
			scripts, state.Verdicts = append(scripts, results.Path), append(state.Verdicts, engine.All[*engine.Verdict](results)...)
		}
		for _, read := range results.Files {
			state.Versions[read] = s.Version(read)
		}
	}
	return state
}

func involving(runs []*run, path string) []*run {
	return slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return !slices.Contains(r.subject.Paths(), path) })
}

func within(path string, diagnostics []source.Diagnostic) []source.Diagnostic {
	return slices.DeleteFunc(slices.Clone(diagnostics), func(d source.Diagnostic) bool {
		return d.Span.File == nil || d.Span.File.Path != path
	})
}

// Format gives the edits that lay the document out. It has none unless it is
// a properties file without syntax errors.
func (s *Snapshot) Format() []source.Edit {
	if !project.IsProps(s.File.Path) {
		return nil
	}
	edits, _ := props.Format(s.File) // The errors are published already.
	return edits
}
