package project

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/numprove/numprove/script/host"
	"github.com/numprove/numprove/source"
)

// Projects finds the scripts and the ledgers in some files, as they are at one moment. It walks a
// project only when asked for a ledger. It is safe for concurrent use.
type Projects struct {
	Files
	// paths are what the user gave. A folder among them is a project, where nothing above it says otherwise.
	paths, folders []string

	// grouping is held while a project is walked, and mu only for the maps below it.
	grouping sync.Mutex
	mu       sync.Mutex
	// These go by absolute paths. A file with no script has a nil holder.
	holders, earlier map[string]*Holder
	byFolder         map[string]*home
	byRoot           map[string]*project
}

// project is the files that may share a ledger.
type project struct {
	root string
	// isShallow leaves out the subfolders.
	isShallow bool
	config    Config

	walked  *contents
	ledgers map[string][]*Ledger
}

// contents is what a walk found in a project.
type contents struct {
	holders, excluded []*Holder
	properties        []string
	changes           changes
}

// Open takes the files and folders that the user gave.
func Open(files Files, paths ...string) *Projects {
	return &Projects{
		Files:    files,
		paths:    paths,
		folders:  slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !IsFolder(path) }),
		holders:  map[string]*Holder{},
		byFolder: map[string]*home{},
		byRoot:   map[string]*project{},
	}
}

// Paths gives what the user gave.
func (p *Projects) Paths() []string { return p.paths }

// After spares a second parse of each file that an earlier moment had too. It must come before any other use.
func (p *Projects) After(earlier *Projects) *Projects {
	if earlier != nil {
		earlier.mu.Lock()
		defer earlier.mu.Unlock()
		p.earlier = maps.Clone(earlier.holders)
	}
	return p
}

// holder gives nil for a file with no script.
func (p *Projects) holder(path string) *Holder {
	return p.holderAt(place{path: path, absolute: Absolute(path)}, p.Read)
}

// holderMet is holder for a file that a walk has come to, and that most likely has none.
func (p *Projects) holderMet(at place) *Holder {
	return p.holderAt(at, func(path string) (*source.File, error) { return p.Glance(path, Look{Matches: MayHoldScripts}) })
}

func (p *Projects) holderAt(at place, get Reader) *Holder {
	p.mu.Lock()
	h, isKnown := p.holders[at.absolute]
	earlier := p.earlier[at.absolute]
	p.mu.Unlock()
	if !isKnown {
		switch file, err := get(at.path); {
		case errors.Is(err, fs.ErrNotExist) || err == nil && file == nil:
		case err != nil:
			h = unreadableHolder(at.path, err)
		case earlier != nil && sameFile(earlier.File, file) && sameFile(earlier.Config, p.homeOf(at.path).settings):
			h = earlier
		default:
			h = newHolder(at.path, file, p.homeOf(at.path).settings, HostOf(at.path, file))
		}
		p.mu.Lock()
		// Ledgers know their files by these pointers, so the first to be made stays.
		h = cmp.Or(p.holders[at.absolute], h)
		p.holders[at.absolute] = h
		p.mu.Unlock()
	}
	if h == nil || h.Foreign {
		return nil
	}
	return h
}

// Subject reads a script with a properties file, or with "" alone.
func (p *Projects) Subject(script, properties string) Subject {
	subject := Reader(p.Read).subject(script, properties)
	subject.IsExample = !isStandardInput(script) && p.projectOf(script).isExample(script)
	p.mu.Lock()
	defer p.mu.Unlock()
	subject.holder = p.holders[Absolute(script)]
	return subject
}

// Subjects reads a script with each of its properties files, or else alone.
func (p *Projects) Subjects(script string) (subjects []Subject) {
	for _, path := range Reader(p.Read).PropsBeside(script) {
		subjects = append(subjects, p.Subject(script, path))
	}
	if subjects == nil {
		return []Subject{p.Subject(script, "")}
	}
	return subjects
}

// HoldsScripts reports whether a subject has any script to audit.
func (p *Projects) HoldsScripts(subject Subject) bool {
	return subject.Imports != nil || KindOf(subject.Main) != ConfigFile && p.holder(subject.Main) != nil
}

// isApart reports whether a file's scripts reach no ledger: they are examples or IR, or in no file.
func (p *Projects) isApart(path string) bool {
	return isStandardInput(path) || strings.HasPrefix(path, unsaved) || KindOf(path) == IRFile ||
		p.projectOf(path).isExample(path)
}

func (own *project) isExample(path string) bool {
	return (isDocument(path) || isTest(own.root, path)) && !own.config.singlesOut(path)
}

// contentsOf walks a project once. A folder that the user gave is walked even if it is hidden, ignored or excluded.
func (p *Projects) contentsOf(own *project) *contents {
	if own.walked != nil {
		return own.walked
	}
	found, seen := &contents{}, map[string]bool{}
	var code []string
	isOwn := func(folder string) bool { return p.projectOf(filepath.Join(folder, ConfigName)) == own }
	// A link is followed once, and only out of the project: what is inside is met anyway.
	followed := []string{realPath(own.root)}
	walk := walker{Projects: p, seesHidden: true, enters: func(folder string, isLink bool) bool {
		if own.isShallow || !isLink {
			return !own.isShallow && isOwn(folder)
		}
		target := realPath(folder)
		isMet := slices.ContainsFunc(followed, func(other string) bool { return IsBelow(other, target) || IsBelow(target, other) })
		if !isMet {
			followed = append(followed, target)
		}
		return !isMet
	}}
	walk.visit = func(at place, err error) {
		if seen[at.absolute] {
			return
		}
		seen[at.absolute] = true
		var h *Holder
		at.path = spelled(at)
		switch path := at.path; {
		case err != nil:
			h = unreadableHolder(path, err)
		case IsProps(path) && !at.isExcluded:
			found.properties = append(found.properties, path)
		case mayHoldByName(path):
			if h = p.holderMet(at); host.IsCode(path) && !at.isExcluded {
				code = append(code, path)
			}
		}
		if h != nil && at.isExcluded {
			found.excluded = append(found.excluded, h)
		} else if h != nil {
			found.holders = append(found.holders, h)
		}
	}
	for _, folder := range p.folders {
		if isOwn(folder) && Absolute(folder) != Absolute(own.root) {
			walk.start(folder)
		}
	}
	walk.start(own.root)
	live := slices.DeleteFunc(slices.Clone(found.holders), func(h *Holder) bool { return own.isExample(h.Path) })
	found.changes = p.changesTo(live, code)
	own.walked = found
	return found
}

// spelled takes out the detour of a walk that started above the working folder and has come back to it.
func spelled(at place) string {
	if strings.HasPrefix(at.path, "..") {
		if direct, err := filepath.Rel(Absolute("."), at.absolute); err == nil && len(direct) < len(at.path) {
			return direct
		}
	}
	return at.path
}
