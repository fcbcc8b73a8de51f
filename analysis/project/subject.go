package project

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

// Subject is the texts that one report is about.
type Subject struct {
	// Script is a script or a schema. It is nil if it could not be read or if
	// Props names all its scripts itself. Props is nil if there is no such file.
	Script, Props *source.File
	// Config is the nearest settings file above Script, or nil. Many subjects share one, so Paths leaves it out.
	Config *source.File
	// Imports are the files that Props brings in with `script`.
	Imports []Import
	// Inline holds one property each, given outside any file.
	Inline []*source.File
	// Inferred says that Props has the guarantees of other scripts. They may name what these do not, and one history settles each.
	Inferred bool
	// Unreadable says why a file is missing from the subject.
	Unreadable string
	// Main is the path that Script was asked for by. An editor may have the file open under another.
	Main string
	// IsExample says that its scripts reach no ledger, so that one which cannot be read is no fault.
	IsExample bool
	// Ledger has the scripts that must keep its invariants. With none, no invariant is valid.
	Ledger *Ledger

	folder string
	// holder may have the scripts of Script already.
	holder *Holder
}

// Import is a script that a properties file names.
type Import struct {
	Path string
	// File is nil if Unreadable says why.
	File, Config *source.File
	Unreadable   string

	// holder gives the scripts of File, which several declarations may pick from.
	holder func() *Holder
}

// withFile gives the import with other texts.
func (i Import) withFile(file, config *source.File) Import {
	if file != i.File || config != i.Config || i.holder == nil {
		i.File, i.Config = file, config
		i.holder = sync.OnceValue(func() *Holder { return newHolder(i.Path, file, config, HostOf(i.Path, file)) })
	}
	return i
}

// Pick gives the script that a declaration brings in, or else errors. The ledger may be nil.
func (i Import) Pick(declaration *props.Import, ledger *Ledger) (*Entry, []source.Diagnostic) {
	h := i.withFile(i.File, i.Config).holder()
	path, name := splitImport(declaration)
	refuse := func(message string) (*Entry, []source.Diagnostic) {
		return nil, []source.Diagnostic{source.Errorf(declaration.PathSpan, "unreadable", "%s", message)}
	}
	var names []string
	picked := h.Picked(declaration)
	for _, each := range ledger.entriesOf(h) {
		switch {
		case each.Texts == nil:
		case each.Name != picked:
			names = append(names, each.Name)
		case each.Status == Skipped:
			return refuse(fmt.Sprintf("`%s` is marked numprove:skip", each.Name))
		case h.IsPartial() || each.Status == Unread && each.Texts[0].Unread == nil:
			// A fault anywhere in a schema may have cost it its chart.
			return nil, h.Problems
		default:
			return each, nil
		}
	}
	switch {
	case h.Foreign:
		return refuse(NoScript(path))
	case names == nil:
		return nil, h.Problems
	case name == "":
		return refuse(fmt.Sprintf("%s holds several scripts: name one, as in %q", path, path+"#"+names[0]))
	}
	return refuse(Unknown("script", name, names))
}

// Imported is false for a declaration that has an error already.
func (s Subject) Imported(declaration *props.Import) (Import, bool) {
	i := slices.IndexFunc(s.Imports, func(i Import) bool { return i.Path == ImportPath(s.folder, declaration) })
	if i < 0 || declaration.Broken {
		return Import{}, false
	}
	return s.Imports[i], true
}

// HasInvariants reports whether the subject needs its Ledger.
func (s Subject) HasInvariants() bool { return hasInvariants(s.Props) }

// Host gives the main file, with an entry for each of its scripts.
func (s Subject) Host() (Host, []*Entry) {
	if h := s.mainHolder(); h != nil {
		return h.Host, s.Ledger.entriesOf(h)
	}
	return Host{Foreign: s.Script != nil && KindOf(s.Main) != ConfigFile}, nil
}

// mainHolder is nil if there is no main file, or no script in it.
func (s Subject) mainHolder() *Holder {
	h := s.holder
	if s.Script == nil || KindOf(s.Main) == ConfigFile {
		return nil
	} else if h == nil || !sameFile(h.File, s.Script) {
		h = newHolder(s.Main, s.Script, s.Config, HostOf(s.Main, s.Script))
	}
	if h.Foreign {
		return nil
	}
	return h
}

func sameFile(a, b *source.File) bool {
	return a == b || a != nil && b != nil && a.Path == b.Path && a.Text == b.Text
}

// SameTexts compares subjects that have no inline properties.
func (s Subject) SameTexts(other Subject) bool {
	sameImport := func(a, b Import) bool {
		return sameFile(a.File, b.File) && sameFile(a.Config, b.Config) && a.Unreadable == b.Unreadable
	}
	return sameFile(s.Script, other.Script) && sameFile(s.Props, other.Props) && sameFile(s.Config, other.Config) &&
		s.Unreadable == other.Unreadable && s.IsExample == other.IsExample &&
		slices.EqualFunc(s.Imports, other.Imports, sameImport) && s.Ledger.SameTexts(other.Ledger)
}

func (s Subject) files() (files []*source.File) {
	for _, imported := range s.Imports {
		files = append(files, imported.File)
	}
	return slices.DeleteFunc(append(files, s.Props, s.Script), func(file *source.File) bool { return file == nil })
}

// Paths lists the subject's files: those brought in, the properties, and the main one.
func (s Subject) Paths() (paths []string) {
	for _, file := range s.files() {
		paths = append(paths, file.Path)
	}
	return paths
}

// Path is that of the script or schema, or else of the properties.
func (s Subject) Path() string {
	if file := cmp.Or(s.Script, s.Props); file != nil {
		return file.Path
	}
	return ""
}

// Edited gives the subject after edits to its files, or to those of its ledger.
func (s Subject) Edited(edits []source.Edit) Subject {
	s.Imports, s.Inline = slices.Clone(s.Imports), slices.Clone(s.Inline)
	for _, edit := range edits {
		// The properties file may not exist yet.
		if file := edit.Span.File; s.Props == nil && IsProps(file.Path) && Absolute(MainOf(file.Path)) == Absolute(s.Path()) {
			s.Props = file
		}
	}
	s.Script, s.Props, s.Config = editedFile(s.Script, edits), editedFile(s.Props, edits), editedConfig(s.Config, edits)
	for i, each := range s.Imports {
		s.Imports[i] = each.withFile(editedFile(each.File, edits), editedConfig(each.Config, edits))
	}
	for i, each := range s.Inline {
		s.Inline[i] = editedFile(each, edits)
	}
	if s.Ledger = s.Ledger.Edited(edits); s.Ledger != nil && len(s.Ledger.members) > 0 {
		s.holder = s.Ledger.members[0]
	}
	return s
}

// editedFile takes edits that may be of another reading of the file, which may be nil.
func editedFile(file *source.File, edits []source.Edit) *source.File {
	for _, edit := range edits {
		if edited := edit.Span.File; file != nil && edited.Text == file.Text && Absolute(edited.Path) == Absolute(file.Path) {
			return source.NewFile(file.Path, edited.Apply(edits).Text)
		}
	}
	return file
}

// editedConfig takes nil for settings that do not exist yet.
func editedConfig(config *source.File, edits []source.Edit) *source.File {
	for _, edit := range edits {
		if config == nil && KindOf(edit.Span.File.Path) == ConfigFile {
			config = edit.Span.File
		}
	}
	return editedFile(config, edits)
}

// Top is where to say what concerns the whole subject.
func (s Subject) Top() source.Span {
	switch {
	case s.Props != nil:
		return s.Props.Line(0)
	case s.Script != nil:
		return s.Script.Line(0)
	}
	return source.Span{}
}
