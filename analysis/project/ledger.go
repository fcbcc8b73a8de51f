package project

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/numprove/numprove/source"
)

// Ledger is the scripts that move the same money. Only this package makes one, so every front end sees the same.
type Ledger struct {
	// Name is the path of its schema, its file or its folder, or what the settings call it.
	Name string
	// IsExample marks the scripts of a document or a test. Each stands alone, and gets no guarantees.
	IsExample bool
	// Subjects are its files, each with its properties, which an audit reads for their assumptions.
	Subjects []Subject

	// members are its files. The scripts of strays that are not read may belong to it too.
	members, strays, excluded []*Holder
	changes                   changes
	// importers are the properties files that bring some of its scripts in.
	importers []string
	// anchor tells a schema's ledger, or one that the settings name, in any version of the project.
	root, anchor string

	listing   sync.Once
	inventory []*Entry
}

// Alone gives the ledger of a subject's own scripts, for texts that are in no project.
func Alone(subject Subject) *Ledger {
	l := joined(subject, nil)
	subject.Ledger = joined(subject, nil)
	l.Name, l.Subjects = cmp.Or(subject.Path(), subject.Main), []Subject{subject}
	return l
}

// joined gives one ledger with all the scripts of several, and those of a subject as it has them.
func joined(subject Subject, ledgers []*Ledger) *Ledger {
	all, seen := &Ledger{root: filepath.Dir(subject.Main), changes: changes{}}, map[string]bool{}
	add := func(list *[]*Holder, holders ...*Holder) {
		for _, h := range holders {
			if h != nil && !seen[h.absolute] {
				*list, seen[h.absolute] = append(*list, h), true
			}
		}
	}
	add(&all.members, subject.mainHolder())
	for _, l := range ledgers {
		add(&all.members, l.members...)
	}
	for _, l := range ledgers {
		all.root = l.root
		maps.Copy(all.changes, l.changes)
		add(&all.strays, l.strays...)
		add(&all.excluded, l.excluded...)
	}
	return all
}

// With gives the ledger as a subject of some properties that are about all its scripts, and in no file.
func (l *Ledger) With(properties *source.File) Subject {
	return Subject{Props: properties, Ledger: l, Inferred: true}
}

// Is reports whether two are one ledger, perhaps as two requests found it.
func (l *Ledger) Is(other *Ledger) bool {
	return l == other || l.Name == other.Name && l.IsExample == other.IsExample && slices.Equal(l.Paths(), other.Paths())
}

// IsBlank reports whether the ledger's files have no script to check, and no error to report.
func (l *Ledger) IsBlank() bool {
	return !l.IsExample && !slices.ContainsFunc(l.Subjects, func(s Subject) bool { return s.Props != nil }) &&
		!slices.ContainsFunc(l.members, func(h *Holder) bool {
			return h.Problems != nil || slices.ContainsFunc(h.Scripts, func(s Script) bool { return s.File != nil })
		})
}

// Has reports whether a file is one of the ledger's.
func (l *Ledger) Has(path string) bool {
	return l.has(realPath(path))
}

func (l *Ledger) has(absolute string) bool {
	return slices.ContainsFunc(l.members, func(h *Holder) bool { return h.absolute == absolute })
}

// MayHave is also true of a file with a script that was not read, and may belong to the ledger.
func (l *Ledger) MayHave(path string) bool {
	return l.Has(path) || slices.ContainsFunc(l.strays, func(h *Holder) bool { return h.Is(path) })
}

// Paths lists the ledger's files.
func (l *Ledger) Paths() (paths []string) {
	for _, h := range l.members {
		paths = append(paths, h.Path)
	}
	return paths
}

// IsClosed reports whether the ledger has a schema, and so lists every way in which its money moves.
func (l *Ledger) IsClosed() bool {
	return slices.ContainsFunc(l.members, func(h *Holder) bool { return h.IsLedger })
}

// Follows reports whether the ledger is, or has some of, what another was in an earlier version of the project.
func (l *Ledger) Follows(earlier *Ledger) bool {
	if l.anchor != "" && earlier.anchor != "" {
		return l.anchor == earlier.anchor
	}
	var owned [2][]account
	for i, each := range []*Ledger{l, earlier} {
		for _, h := range each.members {
			owned[i] = append(owned[i], h.scan().accounts...)
		}
	}
	shares := slices.ContainsFunc(earlier.Paths(), l.Has)
	sharing(owned[:], 1, func(_, other int) { shares = shares || other == 1 })
	return shares
}

// SameTexts takes nil for no ledger.
func (l *Ledger) SameTexts(other *Ledger) bool {
	if l == nil || other == nil || l == other {
		return l == other
	}
	same := func(a, b *Holder) bool { return sameFile(a.File, b.File) && sameFile(a.Config, b.Config) }
	return l.Name == other.Name && l.IsExample == other.IsExample && slices.EqualFunc(l.members, other.members, same) &&
		slices.EqualFunc(l.strays, other.strays, same) && slices.EqualFunc(l.excluded, other.excluded, same) &&
		maps.Equal(l.changes, other.changes) && slices.EqualFunc(l.Subjects, other.Subjects, Subject.SameTexts)
}

// Edited gives the ledger after edits that bring in no new account. It takes nil for no ledger.
func (l *Ledger) Edited(edits []source.Edit) *Ledger {
	if l == nil {
		return nil
	}
	edited := &Ledger{
		Name: l.Name, IsExample: l.IsExample, strays: l.strays, excluded: l.excluded,
		changes: l.changes, root: l.root, anchor: l.anchor,
	}
	for _, h := range l.members {
		file, config := editedFile(h.File, edits), editedConfig(h.Config, edits)
		if file != h.File {
			h = newHolder(h.Path, file, config, HostOf(h.Path, file))
		} else if config != h.Config {
			h = newHolder(h.Path, file, config, h.Host)
		}
		edited.members = append(edited.members, h)
	}
	for _, subject := range l.Subjects {
		edited.Subjects = append(edited.Subjects, subject.Edited(edits))
	}
	return edited
}
