package project

import (
	"cmp"
	"slices"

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

	folder string
}

// Import is a script that a properties file names.
type Import struct {
	Path string
	// File is nil if Unreadable says why.
	File, Config *source.File
	Unreadable   string
	// IsWhole brings in each script of a file with no chart, under its own name and with no `script` line.
	IsWhole bool
}

// Imported is false for a declaration that has an error already.
func (s Subject) Imported(declaration *props.Import) (Import, bool) {
	i := slices.IndexFunc(s.Imports, func(i Import) bool { return i.Path == ImportPath(s.folder, declaration) })
	if i < 0 || declaration.Broken {
		return Import{}, false
	}
	return s.Imports[i], true
}

// SameTexts compares subjects that have no inline properties.
func (s Subject) SameTexts(other Subject) bool {
	same := func(a, b *source.File) bool {
		return a == b || a != nil && b != nil && a.Path == b.Path && a.Text == b.Text
	}
	return same(s.Script, other.Script) && same(s.Props, other.Props) && same(s.Config, other.Config) && s.Unreadable == other.Unreadable &&
		slices.EqualFunc(s.Imports, other.Imports, func(a, b Import) bool {
			return same(a.File, b.File) && same(a.Config, b.Config) && a.Unreadable == b.Unreadable
		})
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

// Edited gives the subject after edits to its files.
func (s Subject) Edited(edits []source.Edit) Subject {
	s.Imports, s.Inline = slices.Clone(s.Imports), slices.Clone(s.Inline)
	files := []**source.File{&s.Script, &s.Props}
	configs := []**source.File{&s.Config}
	for i := range s.Imports {
		files, configs = append(files, &s.Imports[i].File), append(configs, &s.Imports[i].Config)
	}
	for _, config := range configs {
		// One file may have been read for each script, or not exist yet.
		for _, edit := range edits {
			if edited := edit.Span.File; KindOf(edited.Path) == ConfigFile && (*config == nil || Absolute((*config).Path) == Absolute(edited.Path)) {
				*config = edited.Apply(edits)
			}
		}
	}
	for i := range s.Inline {
		files = append(files, &s.Inline[i])
	}
	for _, file := range files {
		if *file == nil {
			continue
		}
		// The edits may be of another subject's reading of the file.
		for _, edit := range edits {
			if edited := edit.Span.File; edited.Text == (*file).Text && Absolute(edited.Path) == Absolute((*file).Path) {
				*file = source.NewFile((*file).Path, edited.Apply(edits).Text)
				break
			}
		}
	}
	return s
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
