package diff

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/source"
)

// Version is a file as it is, or as it was.
type Version struct {
	// Path says what kind of file it is. Reports name it by that of File.
	Path string
	// File is nil if there is none, and Config if no settings apply.
	File, Config *source.File
}

// Outcome is a *Comparison or a *Listing.
type Outcome interface {
	Grade() engine.Grade
	Label() string
	Summary() string
}

// OnDisk reads two files. Both get the settings of the new one, since the old may be a copy from anywhere.
func OnDisk(paths [2]string) (versions [2]Version, err error) {
	config, err := project.Reader(project.ReadDisk).ConfigAbove(paths[1])
	if err != nil {
		return versions, err
	}
	for i, path := range paths {
		file, err := project.ReadDisk(path)
		if err != nil {
			return versions, err
		} else if project.IsProps(path) || project.KindOf(path) == project.ConfigFile {
			return versions, fmt.Errorf("%s is not a script, or a file that holds scripts", path)
		}
		versions[i] = Version{path, file, config}
		// A name that says nothing, such as a pipe's, goes by the other.
		if other := (Version{Path: paths[1-i]}); !project.IsHost(path) && !other.isLone() {
			versions[i].Path = other.Path
		}
	}
	return versions, nil
}

// Versions compares two scripts, or lists those of two files that must hold some.
func Versions(ctx context.Context, e *engine.Engine, projects *project.Projects, versions [2]Version, options Options) (Outcome, error) {
	old, changed := versions[0], versions[1]
	if old.isLone() != changed.isLone() {
		return nil, fmt.Errorf("of %s and %s only one is a lone script: compare two scripts, or two files that hold scripts", old.File.Path, changed.File.Path)
	}
	// Scripts that are named after their files must still pair up.
	old.Path = strings.TrimSuffix(changed.Path, filepath.Ext(changed.Path)) + filepath.Ext(old.Path)
	sides := [2]*side{open(old), open(changed)}
	if old.isLone() && sides[0].isOneText() && sides[1].isOneText() {
		return Scripts(ctx, e, versions, options)
	} else if sides[0].isEmpty() && sides[1].isEmpty() {
		return nil, fmt.Errorf("there is no script in %s or in %s", old.File.Path, changed.File.Path)
	}
	l, err := list(ctx, e, sides, options, true)
	if err != nil {
		return nil, err
	} else if old.isLone() || !l.mayBreakGuarantees() {
		return l, nil
	}
	// Each version stands where the new one is, and the other is not there.
	var ledgers [2][]*project.Ledger
	for i, each := range []Version{old, changed} {
		replaced := map[string]*source.File{old.File.Path: nil, changed.File.Path: nil, old.Path: nil, changed.Path: nil}
		replaced[each.Path] = each.File
		ledgers[i] = ledgersOf(projects.Replacing(replaced), each.Path)
	}
	for _, ledger := range ledgers[1] {
		l.compareGuarantees(ctx, e, ledgers[0], ledger, options)
	}
	return l, ctx.Err()
}

// isLone takes a file of no known kind for a script.
func (v Version) isLone() bool { return project.IsScript(v.Path) || !project.IsHost(v.Path) }

// name is empty for a file that is not there.
func (v Version) name() string {
	if v.File == nil {
		return ""
	}
	return v.File.Path
}

// side is a version with its scripts.
type side struct {
	Version
	project.Host
	config project.Config
	// skipped names the scripts that never reach the ledger. They are not among the others.
	skipped []string
}

func open(v Version) *side { return openAs(project.AsScript(v.Path), v) }

func openAs(path string, v Version) *side {
	s := &side{Version: v, Host: project.HostOf(path, v.File), config: project.ParseConfig(v.Config)}
	for _, each := range s.Scripts {
		if each.Skipped {
			s.skipped = append(s.skipped, each.Name)
		}
	}
	s.Scripts = slices.DeleteFunc(s.Scripts, func(each project.Script) bool { return each.Skipped })
	return s
}

func (s *side) isOneText() bool { return len(s.Scripts) == 1 && s.Scripts[0].Unread == nil }

func (s *side) isEmpty() bool { return len(s.Scripts) == 0 && !s.hasErrors() }

func (s *side) hasErrors() bool { return source.HasErrors(s.Problems) }

// placed is a script of a side.
type placed struct {
	project.Script
	in *side
}

func (p placed) title() string {
	if p.Variant.Count == 0 {
		return p.Name
	}
	return p.Name + ", " + p.Variant.When
}

func (p placed) path() string {
	if p.in == nil {
		return ""
	}
	return p.in.name()
}

// load gives no program after errors, be they the script's own or its host's within it.
func (p placed) load(choice program.Choice) (*program.Program, []source.Diagnostic) {
	if p.File == nil {
		return nil, nil
	}
	for _, problem := range source.Errors(p.in.Problems) {
		if problem.Span.Outer().Touches(p.File.Span(0, len(p.File.Text)).Outer()) {
			return nil, nil
		}
	}
	loaded, problems := p.Load()
	if loaded == nil {
		return nil, problems
	}
	runtimes, refusals := loaded.Choose(choice)
	if runtimes == nil {
		return nil, refusals
	}
	return loaded.On(runtimes, p.in.Chart), nil
}
