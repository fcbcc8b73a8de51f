// Package analysis pairs scripts with their properties, schedules and caches
// their proofs, and decides what to say about them. It is the one API behind
// the command line and the language server.
package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

const (
	scriptExtension = ".num"
	propsExtension  = ".props"
	// maxFileSize is far above what the parsers accept. It only keeps a huge
	// file out of memory.
	maxFileSize = 64 << 20
)

// Subject is the texts that one report is about.
type Subject struct {
	// Script is a script or a schema. It is nil if it could not be read or if
	// Props names all its scripts itself. Props is nil if there is no such file.
	Script, Props *source.File
	// Imports are the files that Props brings in with `script`.
	Imports []Import
	// Inline holds one property each, given outside any file.
	Inline []*source.File
	// Unreadable says why a file is missing from the subject.
	Unreadable string
}

// Import is a script that a properties file names.
type Import struct {
	Path string
	// File is nil if Unreadable says why.
	File       *source.File
	Unreadable string
}

// Handles reports whether a path is named like a script, a schema or a properties file.
func Handles(path string) bool { return isProps(path) || isScript(path) || schema.IsPath(path) }

func isScript(path string) bool {
	return strings.EqualFold(filepath.Ext(path), scriptExtension) || ir.IsPath(path)
}

func isProps(path string) bool { return filepath.Ext(path) == propsExtension }

// scriptOf gives the script that a properties file is about, or a script itself.
func scriptOf(path string) string {
	if !isProps(path) {
		return path
	}
	stem := strings.TrimSuffix(path, propsExtension)
	if isScript(stem) || schema.IsPath(stem) {
		return stem
	}
	return stem + scriptExtension
}

// propsOf gives the paths where a script's properties may be.
func propsOf(script string) []string {
	paths := []string{script + propsExtension, strings.TrimSuffix(script, scriptExtension) + propsExtension}
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return scriptOf(path) != script })
}

// isMSBuild recognises the XML files that share our extension.
func isMSBuild(file *source.File) bool {
	return isProps(file.Path) && strings.HasPrefix(strings.TrimLeft(file.Text, source.ByteOrderMark+" \t\r\n"), "<")
}

// reader gives the current text at a path.
type reader func(path string) (*source.File, error)

func readDisk(path string) (*source.File, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("it is larger than %d MB", maxFileSize>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return source.NewFile(path, string(text)), nil
}

func cannotRead(path string, err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Sprintf("cannot read %s: %v", path, err)
}

// propsBeside gives the properties files of a script that exist, readable or not.
func (read reader) propsBeside(script string) []string {
	return slices.DeleteFunc(propsOf(script), func(path string) bool {
		file, err := read(path)
		return errors.Is(err, fs.ErrNotExist) || err == nil && isMSBuild(file)
	})
}

// subject reads a script and, unless its path is empty, a properties file.
func (read reader) subject(scriptPath, propsPath string) Subject {
	var subject Subject
	var err error
	if propsPath != "" {
		if subject.Props, err = read(propsPath); err != nil {
			subject.Unreadable = cannotRead(propsPath, err)
		}
	}
	subject.Imports = read.imports(subject.Props)
	subject.Script, err = read(scriptPath)
	switch {
	case slices.ContainsFunc(subject.Imports, func(i Import) bool { return absolute(i.Path) == absolute(scriptPath) }),
		errors.Is(err, fs.ErrNotExist) && len(subject.Imports) > 0 && scriptPath == strings.TrimSuffix(propsPath, propsExtension)+scriptExtension:
		subject.Script = nil
	case errors.Is(err, fs.ErrNotExist) && subject.Props != nil:
		subject.Unreadable = fmt.Sprintf("this file is about no script: there is no %s beside it", filepath.Base(scriptPath))
	case err != nil:
		subject.Unreadable = cannotRead(scriptPath, err)
	}
	return subject
}

func declaredScripts(properties *source.File) []*props.Import {
	// Most files are spared a second parse.
	if properties == nil || !strings.Contains(properties.Text, "script") {
		return nil
	}
	file, _ := props.Parse(properties)
	return file.Scripts
}

func (read reader) imports(properties *source.File) (imports []Import) {
	for _, declaration := range declaredScripts(properties) {
		imported := Import{Path: importPath(declaration)}
		if slices.ContainsFunc(imports, func(i Import) bool { return i.Path == imported.Path }) {
			continue
		}
		var err error
		if !isScript(imported.Path) {
			imported.Unreadable = fmt.Sprintf("%q is not a script (.num or .ir)", declaration.Path)
		} else if imported.File, err = read(imported.Path); err != nil {
			imported.Unreadable = cannotRead(imported.Path, err)
		}
		imports = append(imports, imported)
	}
	return imports
}

func importPath(declaration *props.Import) string {
	if filepath.IsAbs(declaration.Path) {
		return filepath.Clean(declaration.Path)
	}
	return filepath.Join(filepath.Dir(declaration.File.Path), declaration.Path)
}

// imported is false for a declaration that has an error already.
func (s Subject) imported(declaration *props.Import) (Import, bool) {
	i := slices.IndexFunc(s.Imports, func(i Import) bool { return i.Path == importPath(declaration) })
	if i < 0 || declaration.Broken {
		return Import{}, false
	}
	return s.Imports[i], true
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// subjects reads a script with each of its properties files, or else alone.
func (read reader) subjects(script string) []Subject {
	var subjects []Subject
	for _, path := range read.propsBeside(script) {
		subjects = append(subjects, read.subject(script, path))
	}
	if subjects == nil {
		return []Subject{read.subject(script, "")}
	}
	return subjects
}

// sameTexts compares subjects that have no inline properties.
func (s Subject) sameTexts(other Subject) bool {
	same := func(a, b *source.File) bool {
		return a == b || a != nil && b != nil && a.Path == b.Path && a.Text == b.Text
	}
	return same(s.Script, other.Script) && same(s.Props, other.Props) && s.Unreadable == other.Unreadable &&
		slices.EqualFunc(s.Imports, other.Imports, func(a, b Import) bool { return same(a.File, b.File) && a.Unreadable == b.Unreadable })
}

// scriptFiles lists the files that hold scripts, the main one last.
func (s Subject) scriptFiles() []*source.File {
	var files []*source.File
	for _, imported := range s.Imports {
		files = append(files, imported.File)
	}
	return slices.DeleteFunc(append(files, s.Script), func(file *source.File) bool { return file == nil })
}

// paths lists the subject's files: those brought in, the properties, and the main one.
func (s Subject) paths() (paths []string) {
	for _, imported := range s.Imports {
		if imported.File != nil {
			paths = append(paths, imported.Path)
		}
	}
	for _, file := range []*source.File{s.Props, s.Script} {
		if file != nil {
			paths = append(paths, file.Path)
		}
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

// edited gives the subject after edits to its files.
func (s Subject) edited(edits []source.Edit) Subject {
	files := []**source.File{&s.Script, &s.Props}
	s.Imports = slices.Clone(s.Imports)
	for i := range s.Imports {
		files = append(files, &s.Imports[i].File)
	}
	for _, file := range files {
		if *file != nil {
			*file = (*file).Apply(edits)
		}
	}
	s.Inline = slices.Clone(s.Inline)
	for i, file := range s.Inline {
		s.Inline[i] = file.Apply(edits)
	}
	return s
}

// top is where to say what concerns the whole subject.
func (s Subject) top() source.Span {
	switch {
	case s.Props != nil:
		return s.Props.Line(0)
	case s.Script != nil:
		return s.Script.Line(0)
	}
	return source.Span{}
}
